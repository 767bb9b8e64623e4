"""The exact solution of a world."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gridkit.arrays import Bools, Floats, Ints
from gridkit.errors import InputError, note, suggest
from gridkit.grading.route import Route, find_route
from gridkit.maps import load
from gridkit.planning import textbook
from gridkit.planning.optimum import (
    Optimum,
    by_policy_iteration,
    certified,
    find_optimum,
    mark_unbounded,
)
from gridkit.planning.problem import Problem
from gridkit.planning.undiscounted import Limits, find_limits, no_limits
from gridkit.tables import Tables, for_all_states
from gridkit.validation import whole_number
from gridkit.view import View
from gridkit.wording import counted, number
from gridkit.world import World

METHODS = ("fast", "value-iteration", "policy-iteration", "truncated-policy-iteration")


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Tables):
    world: World
    optimum: Optimum
    method: str = "fast"
    sweeps: int | None = None
    """Synchronous sweeps made, for the methods that count them."""

    @cached_property
    def state_values(self) -> Floats:
        return self.optimum.problem.true(self.optimum.values)

    @cached_property
    def state_q(self) -> Floats:
        q = self.optimum.problem.true(self.optimum.q)
        q[: self.world.live][self.optimum.limits.paying] = np.inf
        return q

    @cached_property
    def state_policy(self) -> Ints:
        return for_all_states(self.world, self.optimum.policy, -1)

    @cached_property
    def state_best(self) -> Bools:
        return for_all_states(self.world, self.optimum.best, False)

    @property
    def start_value(self) -> float:
        return float(self.world.table.at_start(self.state_values))

    @property
    def error_bound(self) -> float:
        """No value is further than this from the true optimum."""
        return self.optimum.error_bound

    @property
    def converged(self) -> bool:
        return self.optimum.converged

    @cached_property
    def route(self) -> Route:
        return find_route(self.world.table, self.optimum.policy)

    def surprise(self) -> str:
        """Words for a best policy that does not go to a goal it could reach."""
        model, route = self.world.table, self.route
        if route.outcome == "goal" or model.goal_distance[route.states[0]] < 0:
            return ""
        place = route.last_place(self.world)
        if route.outcome == "end":
            return (
                f"The best policy skips the goal: ending at {place} is worth at least as much as "
                "the walk. To change that, change the rewards or gamma."
            )
        return (
            f"The best policy never goes to the goal: looping at {place} is worth at least as much."
        )

    def _details(self) -> dict[str, Any]:
        names = "start_value", "method", "sweeps", "converged", "error_bound"
        return {name: getattr(self, name) for name in names}

    def view(self) -> View:
        method = self.method
        if self.sweeps is not None:
            method += f", {counted(self.sweeps, 'sweep')}"
        elif method == "policy-iteration":
            method += f", {counted(self.optimum.rounds, 'round')}"
        value = f"value {number(self.start_value)} from the start"
        if self.converged:
            verdict = [f"Solved: {value}, to within {self.error_bound:.1e}."]
            verdict += filter(None, [self.route.describe(self.world), self.surprise()])
        else:
            change = f"the next sweep would change a value by {self.optimum.residual:.3g}"
            verdict = [f"Not converged: {value} so far; {change}."]
        return View(
            self.world.title or self.world.name,
            [self.world.describe(), f"method {method}"],
            verdict,
            self.world,
            self.state_values,
            self.state_q,
            self.state_policy,
            self.state_best,
            self.route.states,
        )

    def __repr__(self) -> str:
        return f"<Solution of {self.world.name}: {number(self.start_value)} from the start>"


def solve(
    world: World | Any,
    method: str = "fast",
    *,
    gamma: float | None = None,
    sweeps: int | None = None,
    evaluation_sweeps: int = 5,
) -> Solution:
    """The optimal values and policy, or the values after `sweeps` synchronous sweeps from zero.

    `evaluation_sweeps` is how many sweeps truncated policy iteration gives each policy.
    """
    world = load(world).with_gamma(gamma)
    method = method.replace("_", "-")
    if method not in METHODS:
        raise InputError(f"there is no method called '{method}'", suggest(method, METHODS))
    sweeps = None if sweeps is None else whole_number("sweeps", sweeps, 0)
    evaluation_sweeps = whole_number("evaluation_sweeps", evaluation_sweeps, 1)
    note_if_unreachable(world)
    per_policy = {"policy-iteration": 10**9, "truncated-policy-iteration": evaluation_sweeps}
    if sweeps is not None:
        problem = Problem.plain(world.table, world.gamma)
        values = np.zeros(world.states)
        textbook.sweep_to_optimum(problem, values, per_policy.get(method, 1), sweeps)
        method = "value-iteration" if method == "fast" else method
        return Solution(world, Optimum(problem, no_limits(problem), values), method, sweeps)
    if method == "fast":
        return exact_solution(world)
    problem, limits = _posed(world)
    if method == "policy-iteration":
        optimum = by_policy_iteration(problem, limits, np.zeros(world.live, int))
        return Solution(world, optimum, method)
    values = mark_unbounded(np.zeros(world.states), limits)
    sweeps = textbook.sweep_to_optimum(problem, values, per_policy.get(method, 1), None)
    return Solution(world, certified(Optimum(problem, limits, values)), method, sweeps)


_optima: WeakKeyDictionary[World, Optimum] = WeakKeyDictionary()


def exact_solution(world: World) -> Solution:
    """The solution by the fast method, found once for each world."""
    if world not in _optima:
        _optima[world] = find_optimum(*_posed(world))
    return Solution(world, _optima[world])


def note_if_unreachable(world: World) -> None:
    model = world.model
    if model and world.has_goal and (cut_off := model.goal_distance[model.starts] < 0).any():
        start = world.where(model.starts[np.argmax(cut_off)])
        note(f"the goal cannot be reached from the start at {start}")


def _posed(world: World) -> tuple[Problem, Limits]:
    """The problem, once it is known to have a finite answer at every start."""
    model = world.table
    problem = Problem.precise(model, world.gamma)
    limits = find_limits(problem)
    for unbounded, cause in (
        (limits.paying, f"a loop through {world.where(max(limits.cause, 0))} pays for ever"),
        (limits.doomed, "costs never stop, because there is no sure way to an end"),
    ):
        if (starts := model.starts[unbounded[model.starts]]).size:
            problem_text = (
                f"at gamma 1 the value of the start {world.where(starts[0])} is unbounded"
            )
            raise InputError(f"{problem_text}: {cause}", "Use a gamma below 1, or change the map.")
        if unbounded.any():
            first = world.where(int(np.argmax(unbounded)))
            note(f"{counted(unbounded.sum(), 'value')} unbounded, first at {first}: {cause}")
    return problem, limits
