"""Where states are drawn: the cells of a map, and how the map stands in each mode."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridkit.base.arrays import Bools, Ints
from gridkit.base.errors import InputError, suggest
from gridkit.mdp.states import Cell, StateSpace, cell_name, number_rows

FENCE_RIGHT, FENCE_BELOW = 1, 2
LABELS_SEARCHED = 10_000


class Tile(NamedTuple):
    """One kind of cell, as renderers need it."""

    symbol: str
    role: str
    """floor, wall, start, goal, trap (it ends the episode or sends back at a loss) or special."""
    label: str = ""
    color: str = ""


class Mode(NamedTuple):
    """The map as it stands while only the agent's cell and the time change."""

    number: int
    label: str
    tile_index: Ints
    """[row, column]: each cell's place in the layout's `tiles`."""
    state_at: Ints
    """[row, column]: the state on each cell (the earliest, if time counts), or -1."""
    boxes: list[Cell]


@dataclass(frozen=True, eq=False)
class Layout:
    """Many states may share a cell. They then differ in their mode, or in the time."""

    tiles: tuple[Tile, ...]
    tile_index: Ints
    """[row, column]: each cell's place in `tiles`, as the picture has it."""
    cell_of: Ints
    """[state]: row * columns + column, or -1 for an ending with no cell, as after an `exit`."""
    wind: tuple[int, ...] = ()
    fences: Ints | None = None
    """[row, column]: the sum of FENCE_RIGHT and FENCE_BELOW, where the cell has them."""
    marks: tuple[str, ...] = ()
    """If any tile has one, each tile's: "", "target", or "door", whose role is wall while shut."""
    space: StateSpace | None = None
    """None if a state is just a cell."""
    looks: Ints | None = None
    """[look, tile]: the tile that it stands as. The last look is that of used `once` cells."""
    look_of: Ints | None = None
    """[state]"""
    absent: Bools | None = None
    """[state]: those that belong only to the world's other phases."""
    start: int = 0
    """A state in the starting mode."""
    number_from: int = 0
    """What words and rulers call the first row and column. Indices always count from 0."""

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.tile_index.shape
        return rows, columns

    @cached_property
    def state_at(self) -> Ints:
        """[row, column]: the state on each cell in the starting mode, or -1 where there is none."""
        return self._states_like(self.start)

    def cell(self, state: int) -> Cell | None:
        index = int(self.cell_of[state])
        return divmod(index, self.shape[1]) if index >= 0 else None

    def cell_name(self, cell: Cell) -> str:
        return cell_name(cell, self.number_from)

    @property
    def targets(self) -> list[Cell]:
        is_target = np.isin(self.tile_index, [k for k, m in enumerate(self.marks) if m == "target"])
        return [(row, column) for row, column in np.argwhere(is_target).tolist()]

    @property
    def mode_of(self) -> Ints:
        """[state]: modes are numbered as they are first met, from the starting mode's 0."""
        return self._modes[0]

    @property
    def modes(self) -> int:
        """How many there are, with those in which the episode is over."""
        return len(self._modes[1])

    def mode_label(self, mode: int) -> str:
        return self.space.mode_label(self._modes[1][mode], self.number_from) if self.space else ""

    def mode(self, mode: int | str = 0) -> Mode:
        """By its number or its label."""
        if isinstance(mode, str):
            labels = list(map(self.mode_label, range(min(self.modes, LABELS_SEARCHED))))
            if mode not in labels:
                raise InputError(f"there is no mode called '{mode}'", suggest(mode, labels[:20]))
            mode = labels.index(mode)
        if not (0 <= mode < self.modes and mode % 1 == 0):
            raise InputError(f"mode must be from 0 to {self.modes - 1:,}, not {mode}")
        state, index = int(self._modes[1][int(mode)]), self.tile_index
        if self.space and self.looks is not None and self.look_of is not None:
            index = self.looks[self.look_of[state]][index]
            for once, used in self.space.values_of(state, "once"):
                if used:
                    index[once.cell] = self.looks[-1][self.tile_index[once.cell]]
        boxes = self.space.boxes(state) if self.space else []
        return Mode(int(mode), self.mode_label(mode), index, self._states_like(state), boxes)

    @cached_property
    def _mode_columns(self) -> list[Ints]:
        if (space := self.space) is None:
            return []
        return [space.columns[space.names.index(name)] for name in space.mode_names]

    @cached_property
    def _modes(self) -> tuple[Ints, Ints]:
        """Each state's mode, and a state in each mode."""
        drawn = self.cell_of >= 0 if self.absent is None else (self.cell_of >= 0) & ~self.absent
        states = np.append(self.start, np.flatnonzero(drawn))
        numbers, firsts = number_rows([c.take(states) for c in self._mode_columns], len(states))
        mode_of = np.zeros(len(drawn), np.int32)
        mode_of[states] = numbers
        return mode_of, states[firsts]

    def _states_like(self, state: int) -> Ints:
        alike = np.ones(len(self.cell_of), bool) if self.absent is None else ~self.absent
        for column in self._mode_columns:
            alike &= column == column[state]
        latest_first = np.flatnonzero(alike)[::-1]
        states = np.full(self.tile_index.size + 1, -1)
        states[self.cell_of[latest_first]] = latest_first
        return states[:-1].reshape(self.shape)
