"""`gridkit.compare`: several learners on one world, over many seeds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.progress import stage
from gridkit.base.wording import counted, number
from gridkit.contracts.kinds import RewardScheme
from gridkit.contracts.options import canonical
from gridkit.contracts.view import View
from gridkit.experiments.curves import Curves, CurvesByName
from gridkit.experiments.findings import Difference, describe_contest, find_differences
from gridkit.experiments.learner_specs import Algo, read_specs, refuse_unused
from gridkit.experiments.looks import CHECKPOINTS, Looks
from gridkit.experiments.measures import Measure, measures_with
from gridkit.experiments.outcomes import Run, column_of, final_world
from gridkit.experiments.record import Record, charts_of
from gridkit.experiments.report import KEY, Report, describe_divergence, summary_table
from gridkit.experiments.runs import SEEDS, Setup, on_equal_terms, read_seeds
from gridkit.experiments.summary import Summary
from gridkit.experiments.workers import check_jobs, in_seed_order
from gridkit.experiments.workload import Workload
from gridkit.grading.metric_specs import Metrics
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum, note_if_unreachable
from gridkit.training.engine import Engine
from gridkit.training.settings import Preset
from gridkit.worlds.loading import load


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Report):
    world: World
    seeds: Sequence[int]
    records: Mapping[str, Record]
    looks: Looks

    @property
    def runs(self) -> dict[str, list[Run]]:
        """By learner, in the order of the seeds."""
        return {label: record.runs for label, record in self.records.items()}

    @cached_property
    def measures(self) -> list[Measure]:
        return measures_with(self.looks.metrics)

    @cached_property
    def summary(self) -> dict[str, Summary]:
        return {k: Summary(runs, self.measures, self.world) for k, runs in self.runs.items()}

    @cached_property
    def differences(self) -> list[Difference]:
        return list(find_differences(self.runs, self.measures))

    @cached_property
    def curves(self) -> CurvesByName:
        """By learner, seed and point: metrics and `gap`; with `points`, `return` and `length`."""
        labels, own = list(self.records), list(self.records.values())
        curves = {
            name: Curves.of(labels, [r.x[name] for r in own], [r.by_seed[name] for r in own])
            for name in own[0].by_seed
        }
        return CurvesByName(curves, {spec.label: column_of(spec) for spec in self.looks.metrics})

    @property
    def optimal_value(self) -> float | None:
        world = final_world(self.world, [run for runs in self.runs.values() for run in runs])
        return exact_optimum(world).start_value if world and world.model else None

    def rows(self) -> Iterator[dict[str, Any]]:
        for label, runs in self.runs.items():
            yield from ({"algo": label} | run.row(self.looks.metrics) for run in runs)

    def summaries(self) -> Iterator[tuple[dict[str, Any], Summary]]:
        return (({"algo": label}, summary) for label, summary in self.summary.items())

    def to_dict(self) -> dict[str, Any]:
        return {
            "map": self.world.name,
            "gamma": self.world.gamma,
            "optimal_value": self.optimal_value,
            "settings": {label: r.setup.settings._asdict() for label, r in self.records.items()},
            "differences": [difference._asdict() for difference in self.differences],
            "curves": {
                spec.label: {k: _listed(r, column_of(spec)) for k, r in self.records.items()}
                for spec in self.looks.metrics
            },
        } | super().to_dict()

    def view(self) -> View:
        facts = [f"{self.world.describe()}, {counted(len(self.seeds), 'seed')}"]
        for label, record in self.records.items():
            budget = counted(record.setup.settings.budget, record.setup.settings.unit)
            parts = (
                budget,
                record.setup.settings.describe(),
                record.setup.settings.describe_preset(),
            )
            facts.append(f"{label}: {', '.join(filter(None, parts))}")
        title = f"{self.world.title or self.world.name}: {', '.join(self.records)}"
        table = summary_table(self.summaries())
        charts = list(charts_of(self.records))
        return View(title, facts, list(self._verdict()), charts=charts, table=table)

    def _verdict(self) -> Iterator[str]:
        yield from describe_contest(self.runs, self.differences, self.measures)
        yield from describe_divergence(self.summary.values())
        if (
            len({(r.setup.settings.budget, r.setup.settings.unit) for r in self.records.values()})
            > 1
        ):
            yield "The learners were given different budgets, so this is not an equal contest."
        if any(np.isinf(record.gaps).any() for record in self.records.values()):
            yield "An endless policy ranks last, is left out of means, and has no gap to draw."
        best = self.optimal_value
        if self.world.model is None:
            yield "No exact verdict: this environment has no transition table."
        elif best is None:
            yield "The runs ended in different phases, and each is graded against its own."
        else:
            yield f"The optimal value is {number(best)}."
        yield KEY

    def __repr__(self) -> str:
        seeds = counted(len(self.seeds), "seed")
        return f"<Comparison of {', '.join(self.records)} on {self.world.name}, {seeds}>"


def _listed(record: Record, name: str) -> dict[str, Any]:
    line = record.means[name].series("")
    parts = {
        f"{record.setup.settings.unit}s": line.x,
        "mean": line.y,
        "low": line.low,
        "high": line.high,
    }
    return {key: np.asarray(part).tolist() for key, part in parts.items()}


@stage("comparing")
@checks_arguments
def compare(
    world: World | Any,
    algos: Algo | Iterable[Algo],
    *,
    seeds: int | Sequence[int] = SEEDS,
    episodes: int | None = None,
    steps: int | None = None,
    gamma: float | None = None,
    alpha: float | str | None = None,
    epsilon: float | str | None = None,
    preset: Preset | None = None,
    reward: str | RewardScheme | None = None,
    options: Mapping[str, Any] | None = None,
    metrics: Metrics = None,
    checkpoints: int = CHECKPOINTS,
    points: int | None = None,
    jobs: int | None = None,
    engine: Engine = "auto",
    **more_options: Any,
) -> Comparison:
    """Run each learner with seeds 0 to `seeds` - 1, exactly as `gridkit.run` would.

    The preset is `book` by default, and all learners get one budget.
    An option goes to the learners that have it. One learner's own are written
    `"qlearning:alpha=0.5"` or `("qlearning", {"alpha": 0.5})`. `jobs` is the number of cores;
    by default, a comparison that is large enough uses all cores.
    Each of `metrics` adds a column and a curve. `points` is how many every curve has.
    """
    check_jobs(jobs)
    specs = read_specs(algos)
    seeds = read_seeds(seeds, len(specs))
    looks = Looks.checked(checkpoints, points, metrics)
    looks.check_room(len(seeds) * len(specs))
    world = load(world).with_gamma(gamma)
    common = {"episodes": episodes, "steps": steps, "alpha": alpha, "epsilon": epsilon}
    typed = {**common, "preset": preset, "reward": reward, **(options or {}), **more_options}
    given = {canonical(name): value for name, value in typed.items() if value is not None}
    refuse_unused(given, specs, [given.get("reward")])
    note_if_unreachable(world)
    setups = [Setup.checked(world, e.learner, e.given(given), engine, looks) for e in specs]
    setups = on_equal_terms(setups)
    records = {e.label: Record(setup, len(seeds)) for e, setup in zip(specs, setups, strict=True)}
    workload = Workload(setups, [seeds] * len(setups), detailed=True)
    with closing(in_seed_order(workload, list(records), "comparing", jobs)) as finished:
        for task, batch in finished:
            records[specs[task.setting].label].add(batch)
    return Comparison(setups[0].world, seeds, records, looks)
