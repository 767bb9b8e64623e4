"""A lower bound on the states of a map that remembers, so that a vast one is refused unlisted.

It grows a tree of plain cells from the start. The agent can walk any part of that tree and come
back, so it chooses freely how far along each branch it uses the cells that are remembered, and how
far it pushes each box beside the tree down a lane of its own. Each such choice, with a cell to
stand on, is a state.
"""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gridkit.base.arrays import Bools, Ints
from gridkit.mdp.states import Cell
from gridkit.worlds.maps.dynamics import outcome_slots
from gridkit.worlds.maps.keys import MapKeys, TileKeys
from gridkit.worlds.maps.tiles import Tiling

MOST_CELLS = 20_000
"""In the tree. A smaller tree still gives a bound."""
LANES = 1, 4, 16
"""The lengths to try. Long lanes give each box more places, but may cut the tree off."""


class Ground(NamedTuple):
    """[row, column] each."""

    plain: Bools
    remembered: Bools
    """The state shows that the agent has been here."""
    once: Bools
    box: Bools
    target: Bools


def fewest_states(keys: MapKeys, tiling: Tiling, start: int, fences: Ints | None = None) -> int:
    ground, root = _ground(keys, tiling, fences), divmod(start, tiling.grid.shape[1])
    if keys.horizon or ground.once[root] or not ground.plain[root]:
        return 1
    headings = {heading for (heading, _) in outcome_slots(keys)[0] if not all(heading)}
    two_way = sorted((down, right) for down, right in headings if (-down, -right) in headings)
    lanes = LANES if ground.box.any() else LANES[:1]
    return max(_on_a_tree(ground, root, two_way, lane) for lane in lanes)


def _ground(keys: MapKeys, tiling: Tiling, fences: Ints | None) -> Ground:
    def cells(by_tile: list[bool]) -> Bools:
        return np.array(by_tile)[tiling.grid]

    tiles = tiling.tiles
    once, box, target = (cells([getattr(t, job) for t in tiles]) for job in Ground._fields[2:])
    changed = [_flags(t.sets) | _flags(t.clears) | _flags(t.toggles) for t in tiles]
    plain = cells(list(map(_is_plain, tiles))) & ~(box & (once | cells(list(map(bool, changed)))))
    plain &= np.array(keys.wind or 0) == 0
    plain &= fences is None or fences == 0
    # `done` must stay false. The tree leaves one `once` cell alone, and puts no box on a target.
    needed = _all_of(keys.done or "collected")
    if "collected" not in needed and not ("placed" in needed and (box & ~target).any()):
        flags = [name for name in needed if name != "placed"]
        plain &= cells([bool(flags) and flags[0] not in names for names in changed])
    changers: Counter[str] = Counter()
    for names, count in zip(changed, np.bincount(tiling.grid[plain]).tolist(), strict=False):
        changers.update(dict.fromkeys(names, count))
    raised = ((_flags(t.sets) - _flags(t.clears)) ^ _flags(t.toggles) for t in tiles)
    own_flag = cells([any(changers[name] == 1 for name in names) for names in raised])
    return Ground(plain, once | own_flag, once, box, target)


def _on_a_tree(ground: Ground, root: Cell, headings: list[Cell], longest_lane: int) -> int:
    plain, (_, remembered, once, box, target) = ground.plain.copy(), ground

    def unclaimed(cell: Cell) -> bool:
        return 0 <= cell[0] < len(plain) and 0 <= cell[1] < plain.shape[1] and bool(plain[cell])

    def lane(cell: Cell, down: int, right: int) -> Iterator[Cell]:
        while unclaimed(cell := (cell[0] + down, cell[1] + right)):
            if box[cell] or target[cell] or remembered[cell]:
                return
            yield cell

    waiting, parent, modes = deque([root]), {}, {root: 1}
    later: deque[Cell] = deque()  # remembered cells multiply most as leaves, so they grow last
    plain[root], spare = False, int(once.sum()) - 1
    while (waiting or later) and len(modes) < MOST_CELLS:
        cell = (waiting or later).popleft()
        for down, right in headings:
            ahead = cell[0] + down, cell[1] + right
            if not unclaimed(ahead) or (once[ahead] and spare <= 0):
                continue
            if not box[ahead]:
                (later if remembered[ahead] else waiting).append(ahead)
                parent[ahead], modes[ahead], plain[ahead] = cell, 1, False
                spare -= int(once[ahead])
            elif places := list(islice(lane(ahead, down, right), longest_lane)):
                for place in ahead, *places:
                    plain[place] = False
                modes[cell] *= 1 + len(places)
    # From the leaves up: the modes of each cell's branch, and its states with the agent inside it.
    states = modes.copy()
    for cell, above in reversed(parent.items()):
        ways = modes[cell] + int(remembered[cell])
        states[above] = states[above] * ways + modes[above] * states[cell]
        modes[above] *= ways
    return states[root]


def _is_plain(tile: TileKeys) -> bool:
    """Whether it can always be entered, and left again."""
    ways_out = tile.when, tile.needs, tile.send_to, tile.jump, tile.exit
    return not (tile.wall or tile.terminal) and all(way is None for way in ways_out)


def _flags(names: str | list[str]) -> set[str]:
    return {names} if isinstance(names, str) else set(names)


def _all_of(condition: str) -> list[str]:
    """The names in a condition such as `a and b`, and none if it has any other form."""
    words = condition.split()
    return words[::2] if set(words[1::2]) <= {"and"} and "(" not in condition else []
