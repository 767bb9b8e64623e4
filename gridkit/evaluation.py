"""`gridkit.evaluate`: the values of a given policy, exactly, by sweeps, or from samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from gridkit.arrays import Bools, Floats, Ints
from gridkit.errors import InputError, note
from gridkit.estimation import Estimate, Study, estimate, study
from gridkit.experiments.entrants import read_entrants
from gridkit.grading.route import find_route
from gridkit.maps import load
from gridkit.planning.chains import solve_chain
from gridkit.planning.problem import Problem, row_max
from gridkit.planning.textbook import sweep_policy
from gridkit.plugins.contracts import Learner
from gridkit.policies import read_policy
from gridkit.tables import Tables, for_all_states
from gridkit.training.job import Engine
from gridkit.validation import whole_number
from gridkit.view import View
from gridkit.wording import counted, number
from gridkit.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Tables):
    world: World
    chances: Floats
    """[live, action]: the policy."""
    policy_name: str
    found: Floats
    """[state]: the values by the method asked for."""
    exact: Floats
    error_bound: float
    """On `exact`."""
    sweeps: int | None = None
    estimate: Estimate | None = None

    @property
    def state_values(self) -> Floats:
        return self.found

    @cached_property
    def state_q(self) -> Floats:
        """One step of the model, then the values found."""
        problem = Problem.plain(self.world.table, self.world.gamma)
        return problem.true(problem.backup(self.found))

    @cached_property
    def state_best(self) -> Bools:
        return for_all_states(self.world, self.chances == row_max(self.chances)[:, None], False)

    @cached_property
    def state_policy(self) -> Ints:
        return for_all_states(self.world, self.chances.argmax(axis=1), -1)

    @property
    def start_value(self) -> float:
        return float(self.world.table.at_start(self.found))

    @cached_property
    def errors(self) -> Floats:
        """Found less exact, in each state that has a finite value."""
        finite = np.isfinite(self.exact[: self.world.live])
        return self.found[: self.world.live][finite] - self.exact[: self.world.live][finite]

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2))) if len(self.errors) else np.nan

    @property
    def max_error(self) -> float:
        return float(np.abs(self.errors).max()) if len(self.errors) else np.nan

    @property
    def method(self) -> str:
        if self.estimate:
            return self.estimate.settings.algo
        return "exact" if self.sweeps is None else "sweeps"

    def _details(self) -> dict[str, Any]:
        names = "start_value", "method", "sweeps", "rms_error", "max_error", "error_bound"
        whole = {name: getattr(self, name) for name in names}
        if sampled := self.estimate:
            whole |= {"seed": sampled.seed, "steps": sampled.steps, "episodes": sampled.episodes}
            whole["interrupted"] = sampled.interrupted
            whole["exact_values"] = self.world.on_grid(self.exact).tolist()
            if sampled.trace.events:
                whole["trace"] = sampled.trace.to_list(self.world)
        return whole

    def view(self) -> View:
        world, sampled = self.world, self.estimate
        facts = [world.describe(), f"policy {self.policy_name}, method {self.method}"]
        value = f"value {number(self.start_value)} from the start"
        if self.method == "exact":
            verdict = [f"Evaluated: {value}, to within {self.error_bound:.1e}."]
        else:
            how = "Estimated" if sampled else f"After {counted(self.sweeps or 0, 'sweep')}"
            verdict = [
                f"{how}: {value}; the exact one is {number(world.table.at_start(self.exact))}.",
                f"Error: RMS {number(self.rms_error)}, largest {number(self.max_error)}.",
            ]
        if not sampled and self.max_error > 1e-6:
            verdict[-1] += " Not converged."
        if sampled and min(world.gamma**sampled.settings.max_steps, sampled.cut_share) > 0.01:
            cap = sampled.settings.max_steps
            verdict.append(
                f"{sampled.cut_share:.0%} of episodes were cut at {cap:,} steps, so their returns "
                f"lean on estimates. Try --set max_steps={100 * cap}."
            )
        path: list[int] = []
        if (row_max(self.chances) > 0.5).all():
            route = find_route(world.table, self.state_policy[: world.live])
            path = route.states
            verdict.append(route.describe(world))
        tables = self.state_values, self.state_q, self.state_policy, self.state_best
        view = View(world.title or world.name, facts, verdict, world, *tables, path)
        if sampled is None:
            return view
        facts += sampled.facts()
        return view._replace(
            exact_values=self.exact,
            visits=sampled.visits,
            unvisited=for_all_states(world, sampled.visits[: world.live] == 0, False),
            charts=[sampled.chart],
        )

    def __repr__(self) -> str:
        return f"<Evaluation on {self.world.name}: {number(self.start_value)} from the start>"


Method = str | Learner


@overload
def evaluate(
    world: Any, policy: Any = ..., method: Method = ..., *, seeds: None = ..., **settings: Any
) -> Evaluation: ...
@overload
def evaluate(
    world: Any,
    policy: Any = ...,
    method: Method | Sequence[Method] = ...,
    *,
    seeds: int,
    **settings: Any,
) -> Study: ...
def evaluate(
    world: World | Any,
    policy: Any = "uniform",
    method: Method | Sequence[Method] = "exact",
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    sweeps: int | None = None,
    seed: int = 0,
    seeds: int | None = None,
    trace: int = 0,
    engine: Engine = "auto",
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Evaluation | Study:
    """The values of a policy: `uniform`, `optimal`, arrows, a file, a result, or an array.

    `method` is `exact` or an estimator, which takes `episodes` or `steps`, `alpha` and `starts`.
    With `seeds`, estimators are run that many times, to measure their bias and variance.
    """
    world = load(world).with_gamma(gamma)
    problem = Problem.plain(world.table, world.gamma)
    chances, name = read_policy(world, policy, epsilon)
    given = {k: v for k, v in {**(options or {}), **more_options}.items() if v is not None}
    sampling = method != "exact"
    methods = read_entrants(method) if sampling else []
    if sampling and sweeps is not None:
        raise InputError("sweeps use the model and estimators use samples; ask for one of them")
    if not sampling and (given or seeds or trace):
        unused = next(iter(given), "seeds" if seeds else "trace")
        raise InputError(f"{unused} is for estimators", "Add, for example, --method td0.")
    sweeps = None if sweeps is None else whole_number("sweeps", sweeps, 0)
    if len(methods) > 1 and seeds is None:
        raise InputError("several estimators are compared over seeds", "Add --seeds 100.")

    exact, horizon = solve_chain(problem, chances)
    q = problem.backup(exact)
    backed_up = (np.where(chances > 0, q, 0) * chances).sum(axis=1)
    known = world, chances, name
    truth = exact, problem.residual(exact, backed_up) * horizon
    if sweeps is not None:
        return Evaluation(*known, sweep_policy(problem, chances, sweeps), *truth, sweeps)
    _check_bounded(world, exact)
    if not sampling:
        return Evaluation(*known, exact, *truth)
    if seeds is not None:
        return study(*known, exact, methods, given, engine, seeds)
    sampled = estimate(world, chances, exact, methods[0], given, engine, seed, trace)
    return Evaluation(*known, sampled.values, *truth, estimate=sampled)


def _check_bounded(world: World, values: Floats) -> None:
    unbounded, starts = ~np.isfinite(values), world.table.starts
    cause = "the policy can loop there for ever while rewards add up"
    if unbounded[starts].any():
        start = world.where(starts[np.argmax(unbounded[starts])])
        problem = f"at gamma 1 the value of the start {start} is unbounded: {cause}"
        raise InputError(problem, "The goal is not reached. Use a gamma below 1, or --sweeps K.")
    if unbounded.any():
        first = world.where(int(np.argmax(unbounded)))
        note(f"{counted(unbounded.sum(), 'value')} unbounded, first at {first}: {cause}")
