"""A policy's value from the start of a large world, found from the states near the start."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.grading.throughout import Throughout
from gridkit.mdp.model import Model
from gridkit.planning.chains import solve_chain
from gridkit.planning.elimination import Eliminator
from gridkit.planning.linear import BRIEF_STATES, Moves, factorise
from gridkit.planning.optimum import Optimum
from gridkit.planning.problem import EPSILON, TIE, Problem

CLOSE = 1e-6
"""The bounds on a value must be within this share of it, which is enough for a curve."""
FIRST_REGION = 250
NEARLY_ALL = 0.9
LARGE_STATES = 10_000
"""A smaller world may as well be solved whole."""

_worst: WeakKeyDictionary[Problem, float] = WeakKeyDictionary()


def regions(starts: int, states: int, least: int = 0, growth: int = 2) -> Iterator[int]:
    """Ever more states to try, up to all of them. None at all, in a world that is not large."""
    if states > LARGE_STATES:
        size = max(FIRST_REGION * starts, least)
        while size * growth < states:
            yield size
            size *= growth
        yield states


def worst_value(problem: Problem) -> float:
    """No policy is worth less, in any state: it is the worst step, taken until it ends."""
    if problem not in _worst:
        model = problem.model
        stopping = 1 - problem.gamma * model.expect(model.successor < model.live).clip(max=1)
        _worst[problem] = min(0.0, float((problem.expected_reward / stopping).min()))
    return _worst[problem]


class Nearby:
    """For one thread."""

    def __init__(self, optimum: Optimum) -> None:
        self.optimum, self.problem, self.model = optimum, optimum.problem, optimum.problem.model
        self._place = np.full(self.model.states, -1, np.int32)

    def grade(self, states: Ints, actions: Ints) -> tuple[float, bool] | None:
        """The value from the start and whether it is optimal, if these states can tell."""
        if (values := self.start_values(states, actions, CLOSE)) is None:
            return None
        return self._mean(values) + self.problem.offset, self._are_optimal(values)

    def _mean(self, values: Floats | float) -> float:
        return float((values * self.model.start_probability).sum())

    def _are_optimal(self, values: Floats) -> bool:
        return bool((values >= self.optimum.enough[self.model.starts]).all())

    def start_values(self, states: Ints, actions: Ints, close: float) -> Floats | None:
        """[start], too high by at most the share `close`; or None if these states cannot tell.

        They begin with the starts. Beyond them, a policy does no better than the best one, and no
        worse than the worst.
        """
        model, problem, gamma = self.model, self.problem, self.problem.gamma
        chances = model.probability[states if len(model.probability) > 1 else 0, actions]
        successor, reward = model.successor[states], problem.expected_reward[states, actions]
        self._place[states] = np.arange(len(states))
        ahead = self._place[successor]
        self._place[states] = -1
        leaving = (ahead < 0) & (successor < model.live) & (chances > 0)
        blurred = TIE * (1 - gamma) < EPSILON  # rounding alone would blur any bounds
        if not leaving.any():
            if len(states) > NEARLY_ALL * model.live and not blurred and self._throughout:
                found, error = self._throughout.values(states, actions)
                values = self._settled(found[model.starts] + error, 2 * error, close)
                if values is not None:
                    return values
            values = self._closed(states, ahead, chances, reward)
            return None if self._are_optimal(values) and self.optimum.arrival else values
        if blurred:
            return None
        moves = _moves(ahead, gamma * chances, gamma)
        solve = factorise(moves) if len(states) < BRIEF_STATES else Eliminator().factorise(moves)
        if solve is None:
            return None
        best, onward = self.optimum.values[successor], gamma * chances * leaving
        spread = onward * (best - worst_value(problem))
        sides = np.column_stack([reward + (onward * best).sum(axis=1), spread.sum(axis=1)])
        most, doubt = solve(sides)[: len(model.starts)].T
        return self._settled(most, doubt, close)

    def _settled(self, most: Floats, doubt: Floats | float, close: float) -> Floats | None:
        """`most`, if it is close enough, and it is sure whether the policy is optimal."""
        sure = self._mean(doubt) <= close * abs(self._mean(most) + self.problem.offset)
        proven = self._are_optimal(most - doubt) and not self.optimum.arrival
        return most if sure and (proven or not self._are_optimal(most)) else None

    @cached_property
    def _throughout(self) -> Throughout | None:
        return Throughout.of(self.problem)

    def _closed(self, states: Ints, ahead: Ints, chances: Floats, reward: Floats) -> Floats:
        """[start], where the policy never leaves these states but to end."""
        model, count = self.model, len(self.model.starts)
        successor = np.where(ahead < 0, len(states), ahead).astype(np.int32)
        tables = successor, model.reward[states], model.success[states], chances[:, None]
        part = Model(len(states) + 1, *tables, np.arange(count), model.start_probability)
        problem = Problem(part, self.problem.gamma, reward[:, None])
        return solve_chain(problem, np.ones((len(states), 1))).values[:count]


def _moves(ahead: Ints, chances: Floats, gamma: float) -> Moves:
    """From [row, slot] places, which are -1 outside the region, and discounted chances."""
    rows, slots = np.nonzero(
        (ahead >= 0) & (ahead != np.arange(len(ahead))[:, None]) & (chances > 0)
    )
    leak = 1 - gamma + (chances * (ahead < 0)).sum(axis=1)
    return Moves(rows, ahead[rows, slots], chances[rows, slots], leak)
