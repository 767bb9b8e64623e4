"""The values of one policy after another, for policies that wander all over a large world."""

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.planning.elimination import Eliminator
from gridkit.planning.linear import Links, numbered, shared_slots
from gridkit.planning.problem import EPSILON, Problem, available, chosen


class Throughout:
    """One order of elimination serves them all, and only what has changed is redone.

    gamma must be below 1. The values do not depend on which policies came before.
    """

    def __init__(self, problem: Problem, links: Links) -> None:
        self.problem, self._links, self._eliminator = problem, links, Eliminator()
        self._elsewhere = available(problem.model).argmax(axis=1)

    @classmethod
    def of(cls, problem: Problem) -> "Throughout | None":
        """None where the actions have too few outcomes in common to share an order."""
        model, states = problem.model, np.arange(problem.model.live)
        if (usable := shared_slots(model, states)) is None:
            return None
        return cls(problem, Links(model, states, numbered(states, model.states), usable))

    def values(self, states: Ints, actions: Ints) -> tuple[Floats, float]:
        """[live], for a policy that never leaves these states, and how far off they may be."""
        model, gamma = self.problem.model, self.problem.gamma
        policy = self._elsewhere.copy()
        policy[states] = actions
        moves = self._links.moves(gamma, model.chances_under(policy, np.arange(model.live)))
        # Dropped for every state at every step, this chance would still add up only to rounding.
        negligible = EPSILON * (1 - gamma) / model.live
        solve = self._eliminator.factorise(moves, negligible)
        values = solve(chosen(self.problem.expected_reward, policy))
        return values, 2 * EPSILON * float(np.abs(values).max())
