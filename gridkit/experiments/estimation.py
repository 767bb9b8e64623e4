"""Estimating a policy's values from samples: once, or over many seeds to see bias and variance."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.base.errors import InputError
from gridkit.base.validation import whole_number
from gridkit.experiments.course import Course
from gridkit.experiments.learner_specs import LearnerSpec
from gridkit.experiments.looks import Looks
from gridkit.experiments.outcomes import VALUES, Batch
from gridkit.experiments.runs import Setup
from gridkit.experiments.workers import check_jobs, in_seed_order
from gridkit.experiments.workload import Workload
from gridkit.mdp.world import World
from gridkit.results.sampled_values import SampledValues
from gridkit.results.study import Errors, Study
from gridkit.training.checkpoints import checkpoints, spread
from gridkit.training.engine import Engine
from gridkit.training.job import Job
from gridkit.training.session import Session
from gridkit.training.settings import Settings
from gridkit.training.tracing import record_trace

CHECKPOINTS = 50
STUDY_EPISODES = 100
MAX_SEEDS = 1_000_000


def estimate(
    world: World,
    chances: Floats,
    exact: Floats,
    method: LearnerSpec,
    given: Mapping[str, Any],
    engine: Engine,
    seed: int,
    trace: int,
    sweeps: int | None = None,
) -> SampledValues:
    """With `sweeps`, a linear estimator makes that many expected updates, and takes no samples."""
    job, _, starts = _prepare(world, chances, method, given, engine)
    session, course = Session(job, seed), Course(job, exact)
    course.look(session)
    with session.watched():
        traced = record_trace(session, trace)
        if sweeps is None:
            for _ in checkpoints([session], spread(session.total, CHECKPOINTS)):
                course.look(session)
        else:
            course.sweep(spread(sweeps, CHECKPOINTS))
    cut_share = float(session.history().cuts.sum() / max(session.episodes, 1))
    visits, counts = session.agent.visits.sum(axis=1), (session.steps, session.episodes, cut_share)
    return SampledValues(
        world.for_all_states(course.values, 0),
        visits,
        job.settings,
        starts,
        seed,
        *counts,
        course.charts(_unit(job.settings) if sweeps is None else "sweeps"),
        traced,
        session.interrupted,
        course.weights[-1] if course.weights else None,
        course.fit,
        course.diverged,
    )


def study(
    world: World,
    chances: Floats,
    policy_name: str,
    exact: Floats,
    methods: Sequence[LearnerSpec],
    given: Mapping[str, Any],
    engine: Engine,
    seeds: int,
    jobs: int | None = None,
) -> Study:
    check_jobs(jobs)
    seeds = whole_number("seeds", seeds, 2, MAX_SEEDS)
    given = given if "steps" in given else {"episodes": STUDY_EPISODES, **given}
    prepared = [_prepare(world, chances, method, given, engine) for method in methods]
    setups = [Setup.of(job, own, Looks(points=CHECKPOINTS)) for job, own, _ in prepared]
    if len({setup.settings.unit for setup in setups}) > 1:
        raise InputError("give every estimator a number of episodes, or every one of steps")
    tallies = [_Tally(setup, _with_values(world, exact), exact) for setup in setups]
    workload = Workload(setups, [range(seeds)] * len(setups), detailed=True)
    labels = [method.label for method in methods]
    with closing(in_seed_order(workload, labels, "estimating", jobs)) as finished:
        for task, batch in finished:
            tallies[task.setting].add(batch)
    return Study(world, policy_name, seeds, list(map(_Tally.errors, tallies, labels)))


class _Tally:
    """One estimator's errors, summed over its runs in turn."""

    def __init__(self, setup: Setup, states: Ints, exact: Floats) -> None:
        self.settings, self.states, self.exact = setup.settings, states, exact[states]
        self.total: Any = 0.0
        self.squares: Any = 0.0
        self.runs = self.diverged = 0

    @np.errstate(all="ignore")
    def add(self, batch: Batch) -> None:
        for run, values in zip(batch.runs, batch.curves[VALUES], strict=True):
            errors = values.take(self.states, axis=1) - self.exact
            self.total += errors
            self.squares += np.mean(errors**2, axis=1)
            self.runs, self.diverged = self.runs + 1, self.diverged + bool(run.diverged)

    @np.errstate(all="ignore")
    def errors(self, label: str) -> Errors:
        """They are infinite from the moment that any run diverges."""
        bias_squared = np.mean((self.total / self.runs) ** 2, axis=1)
        squared = self.squares / self.runs
        found = np.sqrt(bias_squared), np.maximum(squared - bias_squared, 0), np.sqrt(squared)
        bias, variance, rms = (np.where(np.isnan(part), np.inf, part) for part in found)
        spent = np.array(spread(self.settings.budget, CHECKPOINTS), float)
        return Errors(label, self.settings, spent, bias, variance, rms, self.diverged)


def _prepare(
    world: World,
    chances: Floats,
    method: LearnerSpec,
    given: Mapping[str, Any],
    engine: Engine,
) -> tuple[Job, dict[str, Any], str]:
    """Episodes begin on the map's starts, unless the policy would then miss some states."""
    model, given = (
        world.table,
        {name: value for name, value in given.items() if not method.overrides(name)} | method.own,
    )
    world = world.phases[0].world if world.changes else world  # whose values are the exact ones
    followed = given.get("behaviour", chances)
    covers = model.reachable_through(model.slot_probabilities(followed) > 0).all()
    starts = given.pop("starts", "map" if covers else "anywhere")
    if not (isinstance(starts, str) and starts in ("map", "anywhere")):
        raise InputError(f"starts must be map or anywhere, not {starts!r}")
    if starts == "anywhere":
        even = np.full(model.live, 1 / model.live)
        world = replace(
            world, model=replace(model, starts=np.arange(model.live), start_probability=even)
        )
    return Job(world, method.learner, given, engine=engine, policy=chances), given, starts


def _unit(settings: Settings) -> str:
    return f"{settings.unit}s"


def _with_values(world: World, exact: Floats) -> Ints:
    """The states that have a finite value."""
    return np.flatnonzero(np.isfinite(exact[: world.live]))
