"""One setting of an experiment, and running it with any seeds."""

import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.base.errors import GridkitError, InputError
from gridkit.contracts.budgets import BUDGETS
from gridkit.contracts.kinds import Learner, Plugin, RewardScheme
from gridkit.experiments.learner_specs import find_scheme
from gridkit.experiments.looks import Looks
from gridkit.experiments.outcomes import Batch, Run
from gridkit.experiments.watching import EstimatorWatch, LearnerWatch, Watch
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum
from gridkit.training.checkpoints import seeds_at_once
from gridkit.training.engine import Engine
from gridkit.training.job import Job
from gridkit.training.session import Session
from gridkit.training.settings import Settings

SEEDS, MAX_RUNS = 20, 1_000_000


class Setup(NamedTuple):
    """Everything but the seed, checked and ready to send to a worker."""

    world: World
    learner: Learner
    scheme: RewardScheme | None
    given: dict[str, Any]
    engine: Engine
    checkpoints: Looks
    settings: Settings
    likely_steps: int
    """A rough guess for one run, to decide what is worth compiling or sharing out."""
    policy: Floats | None = None
    """For an estimator to follow."""

    @classmethod
    def checked(
        cls, world: World, learner: Learner, given: dict[str, Any], engine: Engine, looks: Looks
    ) -> "Setup":
        given = {"preset": "book", **given}
        scheme = find_scheme(given.pop("reward", None))
        job = Job.trusted(world, learner, given, scheme, engine)
        if job.world.model:
            exact_optimum(job.world)  # a world with no finite answer is refused before training
        return cls.of(job, given, looks)

    @classmethod
    def of(cls, job: Job, given: dict[str, Any], looks: Looks) -> "Setup":
        settings = job.settings
        steps = settings.steps or settings.budget * min(settings.max_steps, 4 * job.task.distance)
        plugins = job.learner, job.scheme
        return cls(job.world, *plugins, given, job.engine, looks, settings, steps, job.policy)

    @property
    def plugins(self) -> list[Plugin | None]:
        return [self.learner, self.scheme, *(spec.metric for spec in self.checkpoints.metrics)]

    def with_plugins(self, plugins: Sequence[Any]) -> "Setup":
        """With stand-ins for `plugins`, or a worker's own copies of them."""
        learner, scheme, *metrics = plugins
        looks = self.checkpoints
        specs = [spec._replace(metric=m) for spec, m in zip(looks.metrics, metrics, strict=True)]
        looks = looks._replace(metrics=tuple(specs))
        return self._replace(learner=learner, scheme=scheme, checkpoints=looks)

    @property
    def numbers(self) -> int:
        """About how many numbers the curves of one run hold."""
        looks, budget = self.checkpoints, self.settings.budget
        if self.policy is not None:
            return len(looks.reading_marks(budget)) * self.world.live
        return len(looks.bin_ends(budget)) * (2 + len(looks.metrics)) + looks.checkpoints


def read_seeds(seeds: int | Sequence[int], settings: int) -> Sequence[int]:
    """A count or a list of seeds, of which each of `settings` settings gets all."""
    if not isinstance(seeds, int | np.integer | Sequence | np.ndarray) or isinstance(seeds, bool):
        raise InputError(f"seeds must be a count or a list of seeds, not {seeds!r}")
    count = int(seeds) if isinstance(seeds, int | np.integer) else len(seeds)
    if count < 1:
        raise InputError("there must be at least one seed")
    if count * settings > MAX_RUNS:
        problem = f"{count * settings:,} runs are more than the limit of {MAX_RUNS:,}"
        raise InputError(problem, "Use fewer seeds, or split the experiment.")
    if isinstance(seeds, int | np.integer):
        return range(count)
    whole = all(isinstance(seed, int | np.integer) and 0 <= seed < 2**63 for seed in seeds)
    if not whole or len(set(seeds)) < count:
        raise InputError("seeds must be different whole numbers from 0 to 2^63 - 1")
    return [int(seed) for seed in seeds]


class Runner:
    """Runs one setting with any seeds. `steps_ahead` is what the whole experiment will take."""

    def __init__(self, setup: Setup, steps_ahead: int, detailed: bool) -> None:
        self.setup, self.detailed = setup, detailed
        metrics = [spec.for_training() for spec in setup.checkpoints.metrics]
        wanted = setup.learner, setup.given, setup.scheme, setup.engine, setup.policy
        self.job = Job(setup.world, *wanted, paired=True, metrics=metrics)
        self.job.executor.steps_ahead = steps_ahead

    @cached_property
    def at_once(self) -> int:
        try:
            return seeds_at_once(self.job)
        except GridkitError:  # each run will report it for itself
            return 1

    def run(self, seeds: Sequence[int]) -> Batch:
        size, began, looks = self.at_once, time.perf_counter(), self.setup.checkpoints
        watch: Watch = (
            EstimatorWatch(self.job, looks)
            if self.job.learner.predicts
            else LearnerWatch(self.job, looks, self.detailed)
        )
        failed: list[Run] = []
        for first in range(0, len(seeds), size):
            failed += self._try(seeds[first : first + size], watch)
        runs, curves = watch.batch()[:2]
        return Batch(runs + failed, curves, time.perf_counter() - began)

    def _try(self, seeds: Sequence[int], watch: Watch) -> list[Run]:
        """The runs that fail."""
        try:
            watch.train([Session(self.job, seed) for seed in seeds])
        except (GridkitError, MemoryError) as error:
            if len(seeds) > 1:  # only one of them may be at fault
                return [run for seed in seeds for run in self._try([seed], watch)]
            problem = getattr(error, "problem", "there is not enough memory for this run")
            return [Run(seeds[0], error=problem)]
        return []


def on_equal_terms(setups: Sequence[Setup]) -> list[Setup]:
    """Setups of one world, in which all that were given no budget get the largest of theirs.

    If any found that an environment's table does not last, all of them step the environment.
    """
    world = next((setup.world for setup in setups if not setup.world.model), setups[0].world)
    unset = [setup for setup in setups if not setup.given.keys() & BUDGETS]
    steps = max((setup.settings.budget for setup in unset), default=0)

    def levelled(setup: Setup) -> Setup:
        budget = {"steps": steps} if any(setup is other for other in unset) else {}
        if setup.world is world and setup.settings.budget == budget.get(
            "steps", setup.settings.budget
        ):
            return setup
        given = setup.given | budget | {"reward": setup.scheme}
        return Setup.checked(world, setup.learner, given, setup.engine, setup.checkpoints)

    return list(map(levelled, setups))
