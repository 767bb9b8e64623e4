"""The one table of outcomes that sampling, planning, grading and Gymnasium all read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridkit import graph
from gridkit.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Model:
    """A finite MDP in which each state has a few outcome slots, and an action weighs the slots.

    States from 0 to `live - 1` have actions. The rest, up to `states - 1`, are terminal.
    """

    states: int
    successor: Ints
    """[live, slot], int32: the state that the outcome leads to."""
    reward: Floats
    """[live, slot]: what the outcome pays."""
    success: Bools
    """[live, slot]: whether the outcome counts as reaching a goal."""
    chance: Floats
    """[live, action, slot], or [1, action, slot] when all states share the same chances."""
    starts: Ints
    start_chance: Floats

    @property
    def live(self) -> int:
        return len(self.successor)

    @property
    def actions(self) -> int:
        return int(self.chance.shape[1])

    @cached_property
    def deterministic(self) -> bool:
        """Whether action k always takes slot k."""
        square = self.chance.shape[2] == self.actions
        return square and bool((self.chance == np.eye(self.actions)).all())

    @cached_property
    def possible(self) -> Bools:
        """[live, slot]: whether any action can lead to the outcome."""
        return np.broadcast_to(self.chance.any(axis=1), self.successor.shape)

    @cached_property
    def has_free_steps(self) -> bool:
        """Whether some step neither pays, costs nor ends the episode."""
        return bool(((self.reward == 0) & (self.successor < self.live)).any())

    @cached_property
    def thresholds(self) -> Floats:
        """Like `chance`. A draw from 0 up to 1 picks the first slot whose threshold exceeds it."""
        return _thresholds(self.chance)

    @cached_property
    def start_thresholds(self) -> Floats:
        """The same for `starts`."""
        return _thresholds(self.start_chance)

    @cached_property
    def goal_search(self) -> graph.Search:
        """States in order of their distance to a goal."""
        sources = np.zeros(self.states, bool)
        scoring = np.flatnonzero(self.success)
        rows, slots = np.divmod(scoring, self.success.shape[1])
        sources[rows[self.possible[rows, slots]]] = True
        return graph.search_backward(self.successor, self.possible, sources)

    @cached_property
    def goal_distance(self) -> Ints:
        """[live]: the fewest steps in which a goal can be reached, or -1 if it cannot."""
        depth = self.goal_search.depth[: self.live]
        return depth + (depth >= 0)

    @cached_property
    def reachable(self) -> Bools:
        """[live]: the states that some episode from a start can visit."""
        return self.reachable_through(self.possible)

    def reachable_through(self, slots: Bools) -> Bools:
        sources = np.zeros(self.states, bool)
        sources[self.starts] = True
        return graph.search_forward(self.successor, slots, sources).depth[: self.live] >= 0

    def expect(self, by_slot: Floats | Bools | Ints) -> Floats:
        """[live, slot] to [live, action]: the mean over each action's outcomes."""
        numbers = np.asarray(by_slot, float)
        if self.deterministic:
            return numbers
        if len(self.chance) == 1:
            return np.asarray(numbers @ self.chance[0].T)
        return np.asarray(np.einsum("sam,sm->sa", self.chance, numbers))

    def slot_chances(self, weights: Floats | Bools) -> Floats:
        """[live, action] to [live, slot]: how likely each outcome is when actions are mixed."""
        if len(self.chance) == 1:
            return np.asarray(weights @ self.chance[0])
        return np.asarray(np.einsum("sam,sa->sm", self.chance, weights))

    def at_start(self, values: Floats) -> Any:
        """[..., state] to [...]: the mean over the starts. BLAS would round batches differently."""
        mean = (values.take(self.starts, axis=-1) * self.start_chance).sum(axis=-1)
        return mean if values.ndim > 1 else float(mean)


def _thresholds(chances: Floats) -> Floats:
    totals = np.cumsum(chances, axis=-1)
    return np.ascontiguousarray(totals / totals[..., -1:])
