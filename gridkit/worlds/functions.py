"""`gridkit.from_function`: a world from a function that says what can follow a state."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Floats
from gridkit.base.blame import describe_failure
from gridkit.base.errors import InputError
from gridkit.mdp.listing import Rules, Stopped, TooManyStates, list_states, past_limit
from gridkit.mdp.states import COLUMN, ROW, TIME, Coordinate
from gridkit.mdp.timing import SHORTER_HORIZON
from gridkit.mdp.world import World
from gridkit.worlds.assembly import action_names, assemble, checked_keys, start_chances
from gridkit.worlds.backdrop import draw_on
from gridkit.worlds.maps.keys import MapKeys
from gridkit.worlds.stepper import Step, Success, find_fault, make_expand, state_fault

MAX_COORDINATES = 100


@checks_arguments
def from_function(
    step: Step,
    start: Any,
    actions: int | Sequence[Any],
    gamma: float | None = 1.0,
    horizon: int | None = None,
    *,
    coordinates: Sequence[str] | None = None,
    success: Success | None = None,
    features: Callable[[Any], Any] | None = None,
    picture: Any = None,
    tiles: Mapping[str, Any] | None = None,
    name: str = "world",
    title: str = "",
    description: str = "",
    max_steps: int | None = None,
    max_states: int | None = None,
) -> World:
    """The world of all the states that can be reached from `start`.

    A state is a tuple of whole numbers, or one whole number. `step(state, action)` takes a place
    in `actions`, and returns a list of `(chance, next_state, reward, ended)`, which is empty if
    the action is not allowed there. A fifth item is the standard deviation of the reward.

    `start` is a state, a list of equally likely ones, or a dict of their chances. `coordinates`
    names the numbers of a state. With "row" and "column" among them, the world is drawn on cells:
    those of `picture`, whose symbols are a map's, with `tiles` as in a map. `success(next_state)`
    says whether arriving there reaches a goal, and `features(state)` gives a vector of numbers.
    """
    texts = {"title": title, "description": description}
    limits = {"horizon": horizon, "max_steps": max_steps, "max_states": max_states}
    keys, names = checked_keys(gamma=gamma, **texts, **limits), action_names(actions)
    starts, chances = _starts(start, name, keys.max_states)
    length = len(starts[0]) if isinstance(starts[0], tuple) else None
    about = _coordinates(coordinates, length or 1, bool(keys.horizon))

    def as_state(words: Sequence[int]) -> Any:
        return tuple(words) if length else words[0]

    rules = Rules(make_expand(step, success, length), len(names), len(names))
    first = np.array(starts, np.int32).reshape(len(starts), -1)
    try:
        listing = list_states(rules, first, chances, keys.horizon, keys.max_states)
    except TooManyStates as stop:
        raise _too_many(stop, name, keys, about, names) from None
    except Stopped as stop:
        fault = find_fault(step, success, as_state(stop.state), names)
        fault = (
            fault or f"in state {as_state(stop.state)}, it gives different answers when asked again"
        )
        raise InputError(f"the step function of {name}: {fault}") from stop.__cause__
    space = listing.space(about, list(listing.words.T))
    world = assemble(name, names, listing.model, space, keys, scored=success is not None)
    if features:
        states = list(map(as_state, listing.words[: world.live].tolist()))
        world = replace(world, features=world.for_all_states(_features(features, states), 0))
    return draw_on(world, picture, tiles)


def _starts(start: Any, name: str, limit: int) -> tuple[list[Any], Floats]:
    if isinstance(start, np.ndarray) and start.size != 1:
        fix = "Give a tuple for one state, or a list for several."
        raise InputError("start is an array, which could be one state or several", fix)
    if isinstance(start, range) and start[limit:]:
        raise InputError(f"{past_limit(name, limit)}: it has more starts", "Raise max_states.")
    if not isinstance(start, Mapping):
        listed = start if isinstance(start, list | set | range) else [start]
        weights = [(tuple(s) if isinstance(s, list) else s, 1 / len(listed)) for s in listed]
    else:
        weights = list(start.items())
    if not weights or (isinstance(weights[0][0], tuple) and not weights[0][0]):
        raise InputError("start is empty", "Give a state, such as (0, 0).")
    merged: dict[Any, float] = {}
    for (state, _), chance in zip(weights, start_chances([w for _, w in weights]), strict=True):
        if fault := state_fault(state, weights[0][0]):
            raise InputError(f"a start {fault}")
        if chance:
            merged[state] = merged.get(state, 0) + chance
    return list(merged), np.array(list(merged.values()))


def _coordinates(names: Sequence[str] | None, length: int, timed: bool) -> list[Coordinate]:
    if length > MAX_COORDINATES:
        raise InputError(f"a state has more than the limit of {MAX_COORDINATES} numbers")
    if names is None:
        unnamed = [Coordinate(f"x{k}", "unnamed") for k in range(length)]
        return unnamed if length > 1 else [Coordinate("state")]
    names = [names] if isinstance(names, str) else list(map(str, names))
    if len(set(names)) != length or len(names) != length:
        raise InputError(f"coordinates must be {length} different names, one for each number")
    if timed and TIME in names:
        raise InputError(f"the horizon adds a coordinate called '{TIME}', so rename yours")
    cell = {ROW, COLUMN} if {ROW, COLUMN} <= set(names) else set()
    return [Coordinate(name, "cell" if name in cell else "number") for name in names]


def _too_many(
    stop: TooManyStates, name: str, keys: MapKeys, about: list[Coordinate], actions: Sequence[str]
) -> InputError:
    problem = stop.problem(name, keys.max_states)
    if stop.fewest > len(stop.found) + 1:  # they were not found, but foreseen
        return InputError(f"{problem}: it has a horizon of {keys.horizon:,}", SHORTER_HORIZON)
    spans = [(int(column.min()), int(column.max())) for column in stop.found.T]
    widest = sorted(zip(spans, about, strict=True), key=lambda pair: pair[0][0] - pair[0][1])
    ranges = ", ".join(f"{c.name} runs from {low:,} to {high:,}" for (low, high), c in widest[:4])
    state = stop.state if len(stop.state) > 1 else stop.state[0]
    problem += f": {ranges}, and in state {state}"
    problem += f" the action '{actions[stop.action]}' still leads on"
    return InputError(problem, "If a number grows without bound, cap it. Or raise max_states.")


def _features(features: Callable[[Any], Any], states: list[Any]) -> Floats:
    rows: list[Floats] = []
    for state in states:
        try:
            rows.append(np.array(features(state), float).ravel())
        except Exception as error:
            problem = f"features failed in state {state}: {describe_failure(error)}"
            raise InputError(problem) from error
        if not (0 < len(rows[-1]) == len(rows[0]) and np.isfinite(rows[-1]).all()):
            problem = (
                f"the features of state {state} are not {len(rows[0]) or 'some'} finite numbers"
            )
            raise InputError(problem)
    return np.array(rows)
