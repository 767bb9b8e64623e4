"""A world: a model, its discount and step cap, and the cells it is drawn on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from gridkit.base.arguments import check_argument, checks_arguments
from gridkit.base.arrays import Floats
from gridkit.base.display import Viewable, rendering
from gridkit.base.errors import InputError
from gridkit.base.validation import fraction, whole_number
from gridkit.base.wording import counted, quoted
from gridkit.mdp.layout import Layout
from gridkit.mdp.model import Model
from gridkit.mdp.states import CELL, Coordinate, StateSpace

HEADINGS = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "stay": (0, 0),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
}
ARROWS = dict(zip(HEADINGS, "↑→↓←○↗↘↙↖", strict=True))
# The diagonals are the digits in those corners of a number pad.
ASCII_ARROWS = dict(zip(HEADINGS, "^>v<o9317", strict=True))


class Simulator(Protocol):
    """An environment that has no table, so it can only be stepped."""

    def reset(self) -> int:
        """Begin an episode, and return its first state."""

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        """The next state (`live` at an ending), the reward, success, and whether it is cut."""


class Phase(NamedTuple):
    """A world that takes over after so many steps of a run, or else after so many episodes."""

    after: int | None
    after_episodes: int | None
    world: "World"


@dataclass(frozen=True, eq=False, repr=False)
class World(Viewable):
    """What `gridkit.load` returns, and what every other function takes."""

    name: str
    actions: tuple[str, ...]
    gamma: float
    max_steps: int
    live: int
    """How many states have actions. They are numbered first; terminal states follow."""
    model: Model | None
    layout: Layout | None = None
    title: str = ""
    description: str = ""
    document: dict[str, Any] | None = None
    """The merged keys of the map that it came from. The other fields may have changed since."""
    simulator: Callable[[int], Simulator] | None = None
    """Makes a seeded simulator, for a world that has no model."""
    own_space: StateSpace | None = None
    """None if a state is just a cell or, without cells, just a number."""
    features: Floats | None = None
    """[state, feature], if the world brings its own. They are 0 in terminal states."""
    changes: tuple[Phase, ...] = ()
    """The phases after the first, which is this world."""

    @cached_property
    def space(self) -> StateSpace:
        """The coordinates of every state. An ending that has no cell is at row and column -1."""
        if self.own_space:
            return self.own_space
        if self.layout is None:
            return StateSpace.of([Coordinate("state")], [np.arange(self.states)])
        cells = self.layout.cell_of
        rows, columns = np.divmod(cells, self.layout.shape[1])
        return StateSpace.of(CELL, [rows, np.where(cells < 0, -1, columns)])

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        """Every phase, from the one after 0 steps; or none, if the world never changes.

        Their worlds do not change, and all have the same states and actions.
        """
        return self.changes and (Phase(0, None, replace(self, changes=())), *self.changes)

    @property
    def horizon(self) -> int | None:
        """The most steps that an episode can take, if the time is part of the state."""
        clocks = [c.name for c in self.space.coordinates if c.kind == "time"]
        if not clocks:
            return None
        return int(self.space[clocks[0]][: self.live][self.table.reachable].max()) + 1

    @property
    def states(self) -> int:
        return self.model.states if self.model else self.live + 1

    @property
    def table(self) -> Model:
        """The model, for work that cannot be done without it."""
        if self.model is None:
            raise InputError(f"{self.name} has no transition table, and this needs one")
        return self.model

    @property
    def has_goal(self) -> bool:
        """Whether a goal is drawn on the map or stated by `done`, within reach or not."""
        drawn = self.layout is not None and any(tile.role == "goal" for tile in self.layout.tiles)
        return drawn or "done" in (self.document or ())

    def with_gamma(self, gamma: float | None) -> "World":
        if gamma is None or (gamma := fraction("gamma", gamma)) == self.gamma:
            return self
        document = self.document and {**self.document, "gamma": gamma}
        return self.with_fields(gamma=gamma, document=document)

    def numbered_from(self, first: int) -> "World":
        """The same world, with its rows and columns numbered from `first` for people."""
        if type(first) is not int or first not in (0, 1):
            raise InputError(f"number_from must be 0 or 1, not {quoted(first)}")
        if self.layout is None:
            raise InputError(f"{self.name} has no cells to number", "Leave out number_from.")
        return replace(
            self,
            layout=replace(self.layout, number_from=first),
            document=self.document and {**self.document, "number_from": first},
            changes=tuple(p._replace(world=p.world.numbered_from(first)) for p in self.changes),
        )

    def with_fields(self, **fields: Any) -> "World":
        """Like `dataclasses.replace`, in every phase."""
        shared = {name: value for name, value in fields.items() if name != "document"}
        changes = tuple(p._replace(world=replace(p.world, **shared)) for p in self.changes)
        return replace(self, **fields, changes=changes)

    @checks_arguments
    def on_grid(self, by_state: np.ndarray, empty: Any = np.nan, mode: int | str = 0) -> np.ndarray:
        """Lay out one mode's data as [row, column, ...]. Without cells, there is one long row."""
        shown = self.layout and (self.layout.mode(mode) if mode else self.layout)
        # The terminal states may be left off, if none of them is drawn.
        rows = len(by_state) if by_state.ndim else 0
        if rows not in (self.states, self.live) or (shown and shown.state_at.max() >= rows):
            problem = f"by_state must have a row for each of {counted(self.states, 'state')}"
            raise InputError(f"{problem}, but its shape is {by_state.shape}")
        if shown is None:
            return by_state[np.newaxis, : self.live]
        states = shown.state_at
        standable = (states >= 0).reshape(states.shape + (1,) * (by_state.ndim - 1))
        try:
            return np.where(standable, by_state[states], empty)
        except (TypeError, ValueError, OverflowError):
            problem = f"empty is {quoted(empty)}, which does not fit an array of {by_state.dtype}"
            raise InputError(problem, "Give as empty what a cell with no state holds.") from None

    def for_all_states(self, live: np.ndarray, terminal: Any) -> np.ndarray:
        """Extend an array over live states with one value for the terminal ones."""
        extra = np.full((self.states - self.live, *live.shape[1:]), terminal, live.dtype)
        return np.concatenate([live, extra])

    def where(self, state: int) -> str:
        """A state as messages name it."""
        if not (isinstance(state, int | np.integer) and 0 <= state < self.states):
            check_argument("state", state, int)
            state = whole_number("state", state, 0, self.states - 1)
        layout = self.layout
        cell = layout and layout.cell(state)
        if state >= self.live and not cell:
            return "the end"
        if self.own_space:
            return self.own_space.label(state, layout.number_from if layout else 0)
        return layout.cell_name(cell) if layout and cell else f"state {state}"

    def describe(self) -> str:
        size = "{}x{}, ".format(*self.layout.shape) if self.layout else ""
        states, actions = counted(self.live, "state"), counted(len(self.actions), "action")
        return f"{size}{states}, {actions}, gamma {self.gamma:.12g}"

    def to_dict(self) -> dict[str, Any]:
        names = "title", "description", "gamma", "actions", "max_steps"
        whole = {"map": self.name, "states": self.live} | {n: getattr(self, n) for n in names}
        if self.layout:
            symbols = np.array([tile.symbol for tile in self.layout.tiles], object)
            whole["cells"] = symbols[self.layout.tile_index].tolist()
        whole["coordinates"] = list(self.space.names)
        if self.changes:
            whole["phases"] = [{"after": p[0], "after_episodes": p[1]} for p in self.phases]
        return whole

    def view(self) -> Any:
        return rendering().world_view(self)

    def __repr__(self) -> str:
        return f"<World {self.name}: {self.describe()}>"
