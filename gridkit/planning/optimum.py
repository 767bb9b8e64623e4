"""The optimal values of a problem, with a bound on their error and the policy that earns them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.planning import hidden
from gridkit.planning.chains import solve_chain
from gridkit.planning.heading import toward_an_end
from gridkit.planning.improvement import CLEARLY, Improved, advantages
from gridkit.planning.problem import (
    EPSILON,
    QUIT,
    TIE,
    TOLERANCE,
    UNDERFLOW,
    Problem,
    one_hot,
    row_max,
)
from gridkit.planning.undiscounted import Limits

# Over this many steps, rounding adds up to too little for a closer bound to be worth finding.
FEW_STEPS = 1e5


@dataclass(frozen=True, eq=False)
class Optimum:
    """A solver's values, and all that follows from them. Values are less the problem's offset."""

    problem: Problem
    limits: Limits
    values: Floats
    improved: Improved | None = None
    """Where policy iteration stopped, if the values come from it."""

    @cached_property
    def q(self) -> Floats:
        return self.problem.backup(self.values)

    @cached_property
    def start_value(self) -> float:
        return float(self.problem.model.at_start(self.problem.true(self.values)))

    @cached_property
    def best(self) -> Bools:
        best = self.problem.ties(self.values, self.q)
        best[self.limits.paying] = False
        return best

    @cached_property
    def enough(self) -> Floats:
        """[live]: the least value that counts as optimal, allowing for rounding."""
        return self.values[: self.problem.model.live] - 10 * TIE * (self.magnitude + UNDERFLOW)

    @cached_property
    def magnitude(self) -> Floats:
        return self.problem.magnitude(self.values, self.best.argmax(axis=1))

    @cached_property
    def policy(self) -> Ints:
        """One best action per state, or -1 if it is unbounded. It earns the values."""
        problem = self.problem
        if problem.gamma == 1:
            return self._undiscounted_policy()
        earning = self._earning()
        policy: Ints = earning.argmax(axis=1)
        if hidden.may_hide_goal(problem) and hidden.hides_goal(problem, self.values, earning):
            return hidden.lead_to_goal(problem, policy, earning)
        return policy

    def _earning(self) -> Bools:
        """The best actions that lose no more in a step than the error bound allows for.

        A tie is not enough: a loss of one part in a billion adds up, over a billion steps.
        """
        if self.improved and np.isfinite(self.values).all():
            advantage, doubt = advantages(self.problem, self.improved.evaluated)
            close = advantage >= -doubt
        else:
            close = self.q >= (self.values[: len(self.q)] - self.residual)[:, None]
        close &= self.best
        if (lacking := ~row_max(close)).any():
            close[lacking] = self.best[lacking]
        return close

    def _undiscounted_policy(self) -> Ints:
        problem, limits, model = self.problem, self.limits, self.problem.model
        # No loop can be among the best actions, if there is none or if each plainly costs.
        costly = problem.toll[0] > 10 * TIE * self.size + 2 * self.residual
        if not self.improved and (costly or model.longest_episode):
            earning = self._earning()
            return np.where(row_max(earning), earning.argmax(axis=1), -1)
        own = self.values[: model.live]
        idle = limits.resting & (own <= CLEARLY * EPSILON * self.magnitude)
        if self.improved and not model.deterministic:
            # Only idle states choose again, and only among ways to earn nothing.
            busy = np.pad(~idle, (0, model.states - model.live))
            nothing = (problem.expected_reward == 0) & (model.expect_next(busy) == 0)
            policy = self.improved.policy
            if idle.any():
                policy = np.where(idle, toward_an_end(model, nothing & limits.safe, idle), policy)
        else:
            policy = toward_an_end(model, self._earning() & limits.safe, idle)
        staying = np.where(idle, limits.free.argmax(axis=1), self.best.argmax(axis=1))
        return np.where(row_max(self.best), np.where(policy == QUIT, staying, policy), -1)

    @cached_property
    def arrival(self) -> tuple[Problem, Floats] | None:
        """Where values cannot tell a loop from the way to the goal: a measure that can, and the
        best policy's score by it."""
        problem = self.problem
        if not hidden.may_hide_goal(problem):
            return None
        alike = self.q >= (row_max(self.q) - 100 * TIE * (self.magnitude + UNDERFLOW))[:, None]
        if not hidden.hides_goal(problem, self.values, alike):
            return None
        measure = hidden.arrival(problem)
        return measure, hidden.best_arrival(measure, self.policy)

    @cached_property
    def residual(self) -> float:
        finite = np.isfinite(self.values[: self.problem.model.live])
        if not (finite | self.limits.paying | self.limits.doomed).all():
            return np.inf
        return self.problem.residual(self.values, row_max(self.q))

    @cached_property
    def error_bound(self) -> float:
        """The Bellman residual, times the number of steps over which it can add up."""
        problem = self.problem
        if np.isinf(self.residual):
            return np.inf
        steps = horizon(problem, self.values, self.residual)
        bound = self.residual * steps if np.isfinite(steps) else np.inf
        rounding = 4 * EPSILON * abs(problem.offset)  # adding it back rounds again
        if self.improved and bound > TOLERANCE:
            error = CLEARLY * self.improved.evaluated.error + 4 * EPSILON * self.size
            return float(min(bound, error) + rounding)
        if np.isinf(steps) and problem.toll[0] <= 0:
            weights = one_hot(self.policy, problem.model.actions).astype(float)
            return self.residual * solve_chain(problem, weights).horizon
        return float(bound + rounding)

    @cached_property
    def size(self) -> float:
        return float(np.abs(self.values).max(where=np.isfinite(self.values), initial=0))

    @cached_property
    def converged(self) -> bool:
        """Within the tolerance, or as near to it as float64 allows for values this large."""
        return bool(self.error_bound <= TOLERANCE or self.residual <= 1e-12 * self.size)


def horizon(problem: Problem, values: Floats, residual: float = 0.0) -> float:
    """A bound on the discounted steps that good policies take, or inf if none is known."""
    steps = 1 / (1 - problem.gamma) if problem.gamma < 1 else np.inf
    if steps <= FEW_STEPS:
        return steps
    # If every step that goes on has a cost, a policy can afford only so many of them.
    cost, prize = problem.toll
    if cost > residual:
        least = values.min(where=np.isfinite(values), initial=0)
        steps = min(steps, max(1, (prize - least) / (cost - residual)))
    return float(min(steps, problem.model.longest_episode or np.inf))
