"""Estimating a policy's values from samples: once, or over many seeds to see bias and variance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from gridkit.arrays import Floats, Ints
from gridkit.errors import InputError
from gridkit.experiments.entrants import Entrant
from gridkit.progress import Progress
from gridkit.training.job import Engine, Job
from gridkit.training.session import Session
from gridkit.training.settings import Settings
from gridkit.training.trace import Trace
from gridkit.training.tracing import record_trace
from gridkit.validation import whole_number
from gridkit.view import Chart, Series, Table, View, Viewable
from gridkit.wording import counted, number
from gridkit.world import World

CHECKPOINTS = 50
STUDY_EPISODES = 100
MAX_SEEDS = 1_000_000


class Estimate(NamedTuple):
    values: Floats
    visits: Ints
    settings: Settings
    starts: str
    seed: int
    steps: int
    episodes: int
    cut_share: float
    chart: Chart
    trace: Trace
    interrupted: bool

    def facts(self) -> list[str]:
        spent = f"{counted(self.steps, 'step')}, {counted(self.episodes, 'episode')}"
        spent += ", interrupted" if self.interrupted else ""
        return [f"seed {self.seed}, {spent}, starts {self.starts}, {self.settings.describe()}"]


class Errors(NamedTuple):
    """One estimator's errors at each checkpoint, over seeds and averaged over states."""

    label: str
    settings: Settings
    spent: Floats
    bias: Floats
    """The root mean square, over states, of the mean error."""
    variance: Floats
    rms: Floats
    """Its square is the bias squared plus the variance."""


@dataclass(frozen=True, eq=False)
class Study(Viewable):
    """The bias, variance and RMS error of estimators as they gather samples."""

    world: World
    policy_name: str
    seeds: int
    errors: list[Errors]

    def to_dict(self) -> dict[str, Any]:
        methods = [
            {"method": errors.label, _unit(errors.settings): errors.spent.tolist()}
            | {name: getattr(errors, name).tolist() for name in ("bias", "variance", "rms")}
            for errors in self.errors
        ]
        world = self.world
        return {
            "gamma": world.gamma,
            "actions": world.actions,
            "seeds": self.seeds,
            "methods": methods,
        }

    def view(self) -> View:
        unit = _unit(self.errors[0].settings)
        charts = [
            Chart(
                title, unit, name, [Series(e.label, e.spent, getattr(e, name)) for e in self.errors]
            )
            for title, name in (("Bias", "bias"), ("Variance", "variance"), ("RMS error", "rms"))
        ]
        rows = [
            [e.label, e.settings.alpha, *(f"{x[-1]:.3g}" for x in (e.bias, e.variance, e.rms))]
            for e in self.errors
        ]
        best = min(self.errors, key=lambda errors: errors.rms[-1])
        budget = f"{int(best.spent[-1]):,} {unit}"
        return View(
            self.world.title or self.world.name,
            [self.world.describe(), f"policy {self.policy_name}, {counted(self.seeds, 'seed')}"],
            [f"After {budget}, {best.label} has the lowest RMS error: {number(best.rms[-1])}."],
            charts=charts,
            table=Table(["method", "alpha", "bias", "variance", "RMS error"], rows),
        )


def estimate(
    world: World,
    chances: Floats,
    exact: Floats,
    method: Entrant,
    given: Mapping[str, Any],
    engine: Engine,
    seed: int,
    trace: int,
) -> Estimate:
    job, starts = _prepare(world, chances, method, given, engine)
    session = Session(job, seed)
    with session.watched():
        traced = record_trace(session, trace)
        points = [(session.spent, np.sqrt(np.mean(error**2))) for error in _errors(session, exact)]
    cut_share = float(session.history().cuts.sum() / max(session.episodes, 1))
    spent, rms = np.array(points).T
    chart = Chart("RMS error", _unit(job.settings), "rms", [Series(job.settings.algo, spent, rms)])
    visits, counts = session.agent.visits.sum(axis=1), (session.steps, session.episodes, cut_share)
    return Estimate(
        session.agent.v,
        visits,
        job.settings,
        starts,
        seed,
        *counts,
        chart,
        traced,
        session.interrupted,
    )


def study(
    world: World,
    chances: Floats,
    policy_name: str,
    exact: Floats,
    methods: Sequence[Entrant],
    given: Mapping[str, Any],
    engine: Engine,
    seeds: int,
) -> Study:
    seeds = whole_number("seeds", seeds, 2, MAX_SEEDS)
    given = given if "steps" in given else {"episodes": STUDY_EPISODES, **given}
    jobs = [_prepare(world, chances, method, given, engine)[0] for method in methods]
    if len({_unit(job.settings) for job in jobs}) > 1:
        raise InputError("give every estimator a number of episodes, or every one of steps")
    found = []
    with Progress("estimating", seeds * len(jobs)) as progress:
        for done, (method, job) in enumerate(zip(methods, jobs, strict=True)):
            total: Any = 0.0
            squares = np.zeros(1)
            for seed in range(seeds):
                session = Session(job, seed)
                errors = np.array(list(_errors(session, exact)))
                total, squares = total + errors, squares + np.mean(errors**2, axis=1)
                progress.update(done * seeds + seed + 1)
            bias_squared = np.mean((total / seeds) ** 2, axis=1)
            variance = np.maximum(squares / seeds - bias_squared, 0)
            measures = np.sqrt(bias_squared), variance, np.sqrt(squares / seeds)
            found.append(
                Errors(method.label, job.settings, _marks(session).astype(float), *measures)
            )
    return Study(world, policy_name, seeds, found)


def _prepare(
    world: World, chances: Floats, method: Entrant, given: Mapping[str, Any], engine: Engine
) -> tuple[Job, str]:
    """Episodes begin on the map's starts, unless the policy would then miss some states."""
    model, given = world.table, {**given, **method.own}
    covers = model.reachable_through(model.slot_chances(chances) > 0).all()
    starts = given.pop("starts", "map" if covers else "anywhere")
    if starts not in ("map", "anywhere"):
        raise InputError(f"starts must be map or anywhere, not {starts!r}")
    if starts == "anywhere":
        even = np.full(model.live, 1 / model.live)
        world = replace(
            world, model=replace(model, starts=np.arange(model.live), start_chance=even)
        )
    return Job(world, method.learner, given, engine=engine, policy=chances), starts


def _unit(settings: Settings) -> str:
    return f"{settings.unit}s"


def _marks(session: Session) -> Ints:
    return np.unique(np.linspace(0, session.total, CHECKPOINTS + 1).astype(int))[1:]


def _errors(session: Session, exact: Floats) -> Iterator[Floats]:
    """Run to the end, and at each checkpoint give the error in every state with a finite value."""
    states = np.flatnonzero(np.isfinite(exact[: session.job.world.live]))
    for mark in _marks(session).tolist():
        session.run_to(mark)
        session.check_table()
        yield session.agent.v[states] - exact[states]
