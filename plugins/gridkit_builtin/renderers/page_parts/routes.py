"""The policy's path and the replayed episodes, as cells and scenes."""

from typing import Any

import numpy as np

from gridkit.plugin import HEADINGS, Floats, Ints, Replay, World
from gridkit_builtin.renderers._labels import is_aimed
from gridkit_builtin.renderers.page_parts.cells import Cells
from gridkit_builtin.renderers.page_parts.packing import pack, rounded

REPLAY_STEPS = 2000


def route(states: Ints, cells: Cells) -> dict[str, Any]:
    """It stops short of the first mode that the page has no room for."""
    scenes, placed = cells.scenes, cells.layout.cell_of[states] >= 0
    lost = np.flatnonzero(placed & (scenes.of_mode[states] < 0))
    states = states[: max(1, lost[0])] if len(lost) else states
    return {
        "cells": pack(cells.route(states)),
        "modes": pack(scenes.of_mode[states]),
        "scenes": pack(scenes.of_time[states]),
    }


def replay(episode: Replay, cells: Cells) -> dict[str, Any]:
    states = np.asarray(episode.states[: REPLAY_STEPS + 1], int)
    world = cells.phases[min(episode.phase, len(cells.phases) - 1)]
    actions, rewards, slots = steps_of(episode, states, world)
    return route(states, cells) | {
        "episode": int(episode.episode),
        "length": int(episode.length),
        "reward": float(episode.reward),
        "phase": int(episode.phase),
        "actions": pack(actions),
        "rewards": pack(rounded(rewards)),
        "via": pack(cells.shown_at(sent_from(states, slots, world))),
    }


def steps_of(episode: Replay, states: Ints, world: World) -> tuple[Ints, Floats, Ints]:
    """Each step's action, least and greatest reward, and outcome slot: -1 or NaN if unknown."""
    count, model = len(states) - 1, world.model
    if model is None or not count:
        return np.full(count, -1), np.full((count, 2), np.nan), np.full(count, -1)
    here = states[:-1]
    chances = model.probability if len(model.probability) == 1 else model.probability[here]
    arrives = model.successor[here] == states[1:, np.newaxis]
    fits = (chances > 0) & arrives[:, np.newaxis]
    paid = model.reward[here]
    if model.noise is not None:
        paid = np.where(model.noise[here] == 0, paid, np.nan)
    # A bump and a fall both end on the start, but the return may leave only one of them.
    for end in _reward_range(paid, fits).T:
        if count == episode.length and np.isclose(end.sum(), episode.reward, rtol=1e-9):
            fits &= (paid == end[:, np.newaxis])[:, np.newaxis]
    return _the_only(fits.any(axis=2)), _reward_range(paid, fits), _the_only(fits.any(axis=1))


def _reward_range(paid: Floats, fits: np.ndarray) -> Floats:
    possible = np.where(fits.any(axis=1), paid, np.nan)
    return np.column_stack([np.fmin.reduce(possible, axis=1), np.fmax.reduce(possible, axis=1)])


def _the_only(fits: np.ndarray) -> Ints:
    return np.asarray(np.where(fits.sum(axis=1) == 1, fits.argmax(axis=1), -1))


def sent_from(states: Ints, slots: Ints, world: World) -> Ints:
    """[step]: the cell, such as a cliff, that was stepped on and sent the agent away; or -1."""
    layout, model = world.layout, world.model
    if not (layout and model and is_aimed(world)) or model.successor.shape[1] != len(world.actions):
        return np.full(len(slots), -1)
    headings = np.array([HEADINGS[name] for name in world.actions])[slots]
    row, column = np.divmod(layout.cell_of[states[:-1]], layout.shape[1])
    wind = np.array(layout.wind)[column] if layout.wind else 0
    aimed = row + headings[:, 0] - wind, column + headings[:, 1]
    places = np.ravel_multi_index(aimed, layout.shape, mode="clip")
    stood_on = layout.cell_of if layout.absent is None else layout.cell_of[~layout.absent]
    acts = np.array([tile.role in ("trap", "special") for tile in layout.tiles])
    sends = ~np.isin(places, stood_on) & acts[layout.tile_index.flat[places]]
    moved = states[1:] != states[:-1]
    paid_more = model.reward[states[:-1], slots] != np.median(model.reward[states[:-1]], axis=1)
    return np.asarray(np.where(sends & (slots >= 0) & (moved | paid_more), places, -1))
