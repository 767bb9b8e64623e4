"""The contract of a planner: the exact optimum, on maps where each usual slip would show."""

import json
import shlex
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.base.errors import InputError, PluginError, suggest
from gridkit.base.wording import number
from gridkit.contracts.options import build, fields
from gridkit.contracts.plan import Plan
from gridkit.contracts.planner import Planner
from gridkit.mdp.model import Model
from gridkit.mdp.world import World
from gridkit.registry.specs import label, own_options
from gridkit.rounds.planning import Planning
from gridkit.testing.trial import CheckFailed
from gridkit.worlds.maps.building import parse

FIVE_ACTIONS = ["up", "right", "down", "left", "stay"]
ENDLESS = {"tiles.G.terminal": False, "tiles.G.reward": 20, "rewards.bump": -3}
COSTLY = {"rewards.step": -20, "tiles.G.reward": -1}
MAPS: dict[str, tuple[str, dict[str, Any]]] = {
    "a plain map": ("S . X . / . # G . / . . . .", {"gamma": 0.8}),
    "a slippery map": ("S . . G / . # . X / . . . .", {"gamma": 0.85, "slip": 0.3}),
    "a map with only costs": ("S . . / . # . / G # .", {"gamma": 0.75} | COSTLY),
    "a map without an end": (
        "S . . / . G . / . . .",
        {"gamma": 0.7, "actions": FIVE_ACTIONS} | ENDLESS,
    ),
    "a map without discount": (". S . / . . G / . X .", {"gamma": 1, "slip": 0.1} | COSTLY),
}
PATIENCE, COMPARED_ROUNDS = 100, 4
MOST_LINES = 1_000_000
ALIKE = 0.01
"""As a share of the largest value. An evaluation loop's own threshold leaves less than this."""


def tests(
    planner: Planner, other: Planner | None, options: Mapping[str, Any]
) -> dict[str, Callable[[], str]]:
    """Each of the options goes to whichever of the two planners has it."""
    mine, theirs = (_those_it_has(each, options) if each else {} for each in (planner, other))
    known = {**fields(planner.options), **fields(other.options if other else None)}
    for name in own_options(planner.options, options).keys() - {*mine, *theirs}:
        raise InputError(f"{planner.name} has no option '{name}'", suggest(name, known))
    listed = {"finds the optimum": partial(optimal, planner, mine)}
    if other:
        listed[f"same rounds as {other.name}"] = partial(same_rounds, planner, mine, other, theirs)
    else:
        listed["same values compiled"] = partial(same_compiled, planner, mine)
    return dict(listed)


def _those_it_has(planner: Planner, options: Mapping[str, Any]) -> dict[str, Any]:
    declared = fields(planner.options)
    given = {k: v for k, v in own_options(planner.options, options).items() if k in declared}
    build(planner.options, given, planner.name)
    return given


@cache
def _world(setting: str) -> World:
    return parse(*MAPS[setting])


def _watched(world: World, planner: Planner, given: Mapping[str, Any]) -> Planning:
    rules = {name: getattr(planner, name) for name in ("improve", "evaluate")}
    bounded: Any = {name: partial(_within_bounds, rule) for name, rule in rules.items() if rule}
    return Planning(world, planner._replace(**bounded), given, engine="interpreted")


def _within_bounds(rule: Callable[[Plan], Any], plan: Plan) -> Any:
    """Counting the lines that it runs stops an endless loop, alike on any machine."""
    lines, file = 0, getattr(getattr(rule, "__code__", None), "co_filename", None)

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        if frame.f_code.co_filename != file:
            return None
        if (lines := lines + 1) > MOST_LINES:
            place = f"{frame.f_code.co_name}(), in {Path(frame.f_code.co_filename).name}"
            raise PluginError(f"round {plan.round} never ends: a loop goes on and on at {place}.")
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return rule(plan)
    finally:
        sys.settrace(before)


def optimal(planner: Planner, given: Mapping[str, Any]) -> str:
    for setting in MAPS:
        try:
            planning = _watched(_world(setting), planner, given)
            planning.patience = PATIENCE
            planning.run()
        except PluginError as error:
            raise CheckFailed(f"On {setting}, {error}") from error
        outcome, (headline, *why) = planning.verdict()
        if outcome not in ("right", "rough"):
            found = headline.partition(": ")[2] or "it is too slow to reach the optimum."
            lines = [" ".join([f"On {setting}, {found}", *why[:1]]), *why[1:]]
            lines.append(f"To see it: {_command(setting, planner, given)}")
            raise CheckFailed("\n".join(lines))
    return f"it reaches the exact values on {len(MAPS)} maps"


def _command(setting: str, planner: Planner, given: Mapping[str, Any]) -> str:
    picture, keys = MAPS[setting]
    words = ["gridkit", "solve", "--text", picture, "--method", label(planner.name, given)]
    for key, value in keys.items():
        words += ["--set", f"{key}={json.dumps(value)}"]
    rule = planner.improve
    if isinstance(rule, FunctionType) and rule.__module__.startswith("gridkit_file_"):
        words += ["--plugin", Path(rule.__code__.co_filename).name]
    return shlex.join([*words, "--trace"])


def _separate_states() -> World:
    """No state leads to another, so sweeps in place and in any order agree with synchronous ones.

    The first action ends the episode for nothing, so zeros are the first policy's true values.
    """
    stays = np.array([0, 0.2, 0.8, 1])
    pays = np.array([[0, 30, 20, 9], [0, 40, 12, 10], [0, 8, 16, 2], [0, 50, 4, 11]], float)
    chances = np.hstack([np.diag(stays), np.diag(1 - stays)])[None]
    successor = np.where(np.arange(8) < 4, np.arange(4)[:, None], 4).astype(np.int32)
    table = successor, np.tile(pays, 2), np.zeros((4, 8), bool), chances
    model = Model(5, *table, np.arange(4), np.full(4, 0.25))
    return World("separate states", ("a", "b", "c", "d"), 0.9, 100, 4, model)


def _rounds(planner: Planner, given: Mapping[str, Any]) -> list[Floats]:
    """Its values, leaving out rounds that change none. So it may evaluate first, or improve."""
    planning = _watched(_separate_states(), planner, given)
    seen, margin = [planning.values], ALIKE * planning.truth.max()
    while not planning.over and len(seen) <= COMPARED_ROUNDS:
        planning.step()
        if not np.abs(planning.values - seen[-1]).max() <= margin:
            seen.append(planning.values)
    return seen + seen[-1:] * (COMPARED_ROUNDS + 1 - len(seen))


def same_rounds(
    planner: Planner, given: Mapping[str, Any], other: Planner, theirs: Mapping[str, Any]
) -> str:
    found, wanted = _rounds(planner, given), _rounds(other, theirs)
    for k, (own, right) in enumerate(zip(found, wanted, strict=True)):
        if not (gaps := np.abs(own - right)).max() <= ALIKE * np.abs(wanted[-1]).max():
            state = int(gaps.argmax())
            amount = "more" if own[state] > right[state] else "less"
            raise CheckFailed(
                f"It does {amount} in a round than {other.name}: round {k} gives a state the value "
                f"{number(own[state])}, not {number(right[state])}.\n"
                f"In {other.name}, {other.summary}. gridkit repeats the rounds."
            )
    return f"its first {COMPARED_ROUNDS} rounds give the same values"


def same_compiled(planner: Planner, given: Mapping[str, Any]) -> str:
    world = _world("a slippery map")
    plain = _watched(world, planner, given)
    plain.run(COMPARED_ROUNDS)
    fast = Planning(world, planner, given, engine="compiled")
    fast.run(COMPARED_ROUNDS)
    if not any(rule.kernel for rule in fast.rules):
        failure = next((rule.failure for rule in fast.rules if rule.failure), "")
        return f"not compiled: {failure or 'it works on whole tables'}"
    if not np.allclose(plain.values, fast.values, equal_nan=True):
        raise CheckFailed("Its loops give other values once they are compiled.")
    return f"interpreted and compiled agree over {COMPARED_ROUNDS} rounds"
