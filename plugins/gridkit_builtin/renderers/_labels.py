"""Numbers and tiles in words, the same in the terminal and in figures."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gridkit.plugin import HEADINGS, Floats, Layout, Tile, View, World

MOST_KEYS = 14
# Ranges stop here, so that their widths do not overflow.
HUGE = 1e300
# For a tile whose own symbol cannot be shown.
STAND_INS = {"floor": ".", "wall": "#", "start": "S", "goal": "G", "trap": "X", "special": "~"}


def finite_range(numbers: Floats) -> tuple[float, float]:
    finite = numbers[np.isfinite(numbers)]
    low, high = np.clip([finite.min(), finite.max()], -HUGE, HUGE) if finite.size else (0, 0)
    return float(low), float(high)


def value_format(values: Floats, decimals: int | None) -> Callable[[float], str]:
    """One format for a whole table: three figures for its largest value, or fewer if exact."""
    finite = values[np.isfinite(values)]
    largest = np.abs(finite).max(initial=0)
    if decimals is not None:
        spec = f"z.{decimals}f"
    elif largest >= 1e6 or 0 < largest < 1e-3:
        spec = "z.1e"
    elif (np.abs(finite - finite.round()) < 1e-6).all():
        spec = "z.0f"
    else:
        magnitude = math.floor(math.log10(largest * (1 - 1e-9)))
        places = max(2 - magnitude, 0)
        while places > 1 and (np.abs(finite - finite.round(places - 1)) < 1e-9).all():
            places -= 1
        spec = f"z.{places}f"
    return lambda value: format(value, spec)


def short(number: float) -> str:
    """A number for an axis: 0.123, 45.6, 7890, 12.3k, 4M."""
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if max(size, 1e4) <= abs(number) < 1000 * size:
            return f"{number / size:.4g}{suffix}"
    return f"{number:z.0f}" if 100 <= abs(number) < 1e4 else f"{number:z.3g}"


def told_apart(low: float, high: float) -> tuple[str, str]:
    """The ends of an axis: `short`, or with as many more digits as it takes."""
    longer = ((f"{low:z.{digits}g}", f"{high:z.{digits}g}") for digits in range(4, 18))
    plain = short(low), short(high)
    return next((pair for pair in (plain, *longer) if pair[0] != pair[1]), plain)


def keyed_tiles(layout: Layout) -> list[tuple[Tile, str]]:
    """The tiles that a legend explains, with their names. A number cell explains itself."""
    named = [
        (tile, tile.label or tile.role)
        for tile in dict.fromkeys(layout.tiles)
        if tile.label or not (tile.role in ("floor", "special") or tile.symbol[1:2].isdigit())
    ]
    order = "start", "goal", "trap", "special", "floor", "wall"
    return sorted(named, key=lambda entry: order.index(entry[0].role))[:MOST_KEYS]


def acts_by_itself(world: World, tile: Tile, state: int) -> bool:
    """Whether this is a jump or an exit, where an arrow would suggest a choice."""
    if world.model is None or tile.role in ("floor", "start") or world.model.allowed is not None:
        return False
    successors = world.model.successor[state]
    return bool(successors[0] != state and (successors == successors[0]).all())


def mixes_actions(view: View) -> bool:
    """A policy with no path, such as the uniform one, takes all its best actions alike."""
    return view.probabilities is not None or (view.best is not None and not len(view.path))


def mixes_evenly(view: View) -> bool:
    """Whether each state's actions are either never taken or as likely as any."""
    chances = view.probabilities
    assert chances is not None
    return bool(((chances == 0) | (chances == chances.max(axis=1, keepdims=True))).all())


def is_aimed(world: World) -> bool:
    """Whether actions can be drawn as arrows. Beside "forward", "left" is a turn."""
    return all(name in HEADINGS for name in world.actions)


def action_amounts(world: World) -> list[str] | None:
    """If every action is an amount, such as "stake 5", their numbers."""
    words = [name.rpartition(" ")[2] for name in world.actions]
    numeric = all(word.removeprefix("-").isdecimal() for word in words)
    return words if numeric and len(set(words)) == len(words) else None


def action_marks(world: World) -> list[str]:
    """What stands for each action where arrows cannot: its name if all are short, or a number."""
    if all(0 < len(name) <= 3 for name in world.actions):
        return list(world.actions)
    return action_amounts(world) or [str(k) for k in range(len(world.actions))]


def action_keys(view: View, world: World, states: np.ndarray) -> list[str]:
    """The meaning of each number that stands for an action taken in these states."""
    if view.policy is None or is_aimed(world):
        return []
    used = view.policy[states] if view.probabilities is None else np.arange(len(world.actions))
    marks = action_marks(world)
    taken = np.flatnonzero(np.bincount(used[used >= 0]))[
        : 1 if action_amounts(world) else MOST_KEYS
    ]
    return [f"{marks[k]} = {world.actions[k]}" for k in taken if marks[k] != world.actions[k]]


def is_study(view: View) -> bool:
    """A study's subject is its charts or its table. Its world only comes along."""
    return view.values is None and view.policy is None and bool(view.charts or view.table)


def is_numeric(column: Sequence[str]) -> bool:
    """Whether a table's column is mostly numbers, which are aligned to the right."""
    amounts = (t.lstrip("+-")[:1].isdigit() or t.startswith(("never", "all ")) for t in column)
    return 2 * sum(amounts) >= len(column)
