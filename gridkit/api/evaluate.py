"""`gridkit.evaluate`: the values of a given policy, exactly, by sweeps, or from samples."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, overload

import numpy as np

from gridkit.api.policies import read_policy
from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Floats
from gridkit.base.errors import InputError, note
from gridkit.base.progress import stage
from gridkit.base.validation import whole_number
from gridkit.base.wording import counted
from gridkit.contracts.kinds import Learner
from gridkit.experiments.estimation import estimate, study
from gridkit.experiments.learner_specs import LearnerSpec, read_specs
from gridkit.mdp.world import World
from gridkit.planning.chains import solve_chain
from gridkit.planning.problem import Problem
from gridkit.planning.textbook import sweep_policy
from gridkit.registry.installed import installed
from gridkit.results.evaluation import Evaluation
from gridkit.results.study import Study
from gridkit.training.engine import Engine
from gridkit.worlds.loading import load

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
@stage("evaluating")
@checks_arguments
def evaluate(
    world: World | Any,
    policy: Any = "uniform",
    method: Method | Sequence[Method] = "exact",
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    behaviour: Any = None,
    sweeps: int | None = None,
    seed: int = 0,
    seeds: int | None = None,
    jobs: int | None = None,
    trace: int = 0,
    engine: Engine = "auto",
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Evaluation | Study:
    """The values of a policy: `uniform`, `optimal`, arrows, a file, a result, or an array.

    `method` is `exact` or an estimator, which takes `episodes` or `steps`, `alpha` and `starts`.
    With `seeds`, estimators are run that many times, to measure their bias and variance.
    Some also take `features`, and `behaviour`: another policy to take the samples by.
    """
    world = load(world).with_gamma(gamma)
    problem = Problem.plain(world.table, world.gamma)
    chances, name = read_policy(world, policy, epsilon)
    given = {"behaviour": behaviour, **(options or {}), **more_options}
    given = {name: value for name, value in given.items() if value is not None}
    sampling = not (isinstance(method, str) and method == "exact")
    methods = read_specs(method, predicts=True) if sampling else []
    if sampling and sweeps is not None:
        _check_sweeps(methods[0], {**given, **methods[0].own, "seeds": seeds, "trace": trace})
    if not sampling and (given or seeds or trace):
        unused = next(iter(given), "seeds" if seeds else "trace")
        raise InputError(f"{unused} is for estimators", "Add, for example, --method td0.")
    if seeds is not None and trace:
        raise InputError("trace shows the updates of one run", "Leave out --seeds.")
    sweeps = None if sweeps is None else whole_number("sweeps", sweeps, 0, sys.maxsize)
    if jobs is not None and seeds is None:
        raise InputError("jobs shares seeds out among cores", "Add --seeds 100.")
    if len(methods) > 1 and seeds is None:
        raise InputError("several estimators are compared over seeds", "Add --seeds 100.")

    given, followed = _following(world, chances, given, methods)
    name += followed and f", sampled by {followed}"
    methods = [m._replace(own=_following(world, chances, m.own, [m])[0]) for m in methods]

    exact, horizon = solve_chain(problem, chances)
    q = problem.backup(exact)
    backed_up = (np.where(chances > 0, q, 0) * chances).sum(axis=1)
    known = world, chances, name
    truth = exact, problem.residual(exact, backed_up) * horizon
    if sweeps is not None and not sampling:
        return Evaluation(*known, sweep_policy(problem, chances, sweeps), *truth, sweeps)
    _check_bounded(world, exact)
    if not sampling:
        return Evaluation(*known, exact, *truth)
    if seeds is not None:
        return study(*known, exact, methods, given, engine, seeds, jobs)
    sampled = estimate(world, chances, exact, methods[0], given, engine, seed, trace, sweeps)
    return Evaluation(*known, sampled.values, *truth, sweeps, sampled)


def _following(
    world: World, chances: Floats, given: dict[str, Any], methods: Sequence[LearnerSpec]
) -> tuple[dict[str, Any], str]:
    """The options, with any behaviour policy as [live, action] chances; and its name."""
    if "behaviour" not in given:
        return given, ""
    for method in methods:
        if not method.learner.off_policy:
            able = [other.name for other, _ in installed().offers(Learner) if other.off_policy]
            problem = f"{method.learner.name} can only estimate the policy that it follows"
            raise InputError(problem, f"These take a behaviour policy: {', '.join(able)}.")
    followed, name = read_policy(world, given["behaviour"])
    if (missed := (chances > 0) & (followed == 0)).any():
        state, action = np.argwhere(missed)[0]
        pair = f"'{world.actions[action]}' at {world.where(state)}"
        fix = "It must give a chance to all that the policy does, as uniform would."
        raise InputError(f"the behaviour policy never takes {pair}, but the policy does", fix)
    return given | {"behaviour": followed}, name


def _check_sweeps(method: LearnerSpec, given: Mapping[str, Any]) -> None:
    if not method.learner.fixed_point:
        raise InputError("sweeps use the model and estimators use samples; ask for one of them")
    for name in "steps", "episodes", "seeds", "trace":
        if given.get(name):
            raise InputError(f"{name} has no effect with sweeps, which take no samples")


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
