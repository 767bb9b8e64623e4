"""`gridkit.sweep`: maps x learners x options x seeds, kept as they finish."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gridkit.base.arguments import checks_arguments
from gridkit.base.errors import GridkitError, note
from gridkit.base.files import PathLike
from gridkit.base.progress import stage
from gridkit.base.wording import counted
from gridkit.contracts.view import View
from gridkit.experiments.design import Experiment, Setting
from gridkit.experiments.experiment import read_experiment
from gridkit.experiments.grid import Grid
from gridkit.experiments.learner_specs import spelled
from gridkit.experiments.outcomes import Run
from gridkit.experiments.report import KEY, describe_divergence
from gridkit.experiments.selected import Selected, choose
from gridkit.experiments.sensitivity import sensitivity_charts
from gridkit.experiments.store import Store, keys_of, open_store
from gridkit.experiments.workers import check_jobs, run_workload
from gridkit.experiments.workload import Workload
from gridkit.grading.metric_specs import Metrics
from gridkit.results.storage.tidy import export_csv
from gridkit.training.engine import Engine

SHOWN_SETTINGS, SHOWN_FAILURES = 60, 5
SELECTED_FILES = "selected_results.csv", "selected_summary.csv"


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Grid):
    reused: int
    """How many of the runs were already in the folder."""
    selected: Selected | None = None
    """With `select`: each learner's best setting, on the fresh seeds."""

    @property
    def failures(self) -> list[tuple[Setting, Run]]:
        return super().failures + (self.selected.failures if self.selected else [])

    def to_dict(self) -> dict[str, Any]:
        counts = {"reused": self.reused, "failed": len(self.failures)}
        chosen = {"selected": self.selected.to_dict()} if self.selected else {}
        return counts | super().to_dict() | chosen

    def to_latex(self) -> str:
        return self.selected.to_latex() if self.selected else super().to_latex()

    def view(self) -> View:
        title, seeds, axes, settings = self.experiment[:4]
        fixed = {name: values[0] for name, values in axes.items() if len(values) == 1}
        given = [f"{name} {spelled(value)}" for name, value in fixed.items() if name != "gamma"]
        facts, shown = [", ".join(given)] if given else [], self.selected or self
        charts = [*shown.metric_charts(), *sensitivity_charts(self.experiment, self.runs)]
        size = f"{counted(len(settings), 'setting')} x {counted(len(seeds), 'seed')}"
        lines = [f"{counted(len(settings) * len(seeds), 'run')}: {size}."]
        if failed := len(self.failures):
            lines.append(f"Left out: {counted(failed, 'run')} that failed; see results.csv.")
        lines += self.selected.findings() if self.selected else describe_divergence(self._summaries)
        lines.append(KEY)
        if len(axes) - len(fixed) > 1:
            lines.append("Each chart by an option averages over the other options.")
        if self.selected:
            lines.append("The charts by an option show the tuning seeds.")
        if len(shown.runs) > SHOWN_SETTINGS:
            some = f"{SHOWN_SETTINGS} of {len(shown.runs):,} settings"
            lines.append(f"The table has the first {some}; summary.csv has them all.")
        table = shown.table(SHOWN_SETTINGS)
        return View(title, facts, lines, charts=charts, table=table)

    def __repr__(self) -> str:
        return f"<Sweep {self.experiment.title}: {counted(sum(map(len, self.runs)), 'run')}>"


@stage("sweeping")
@checks_arguments
def sweep(
    experiment: PathLike | Mapping[str, Any],
    folder: PathLike,
    *,
    metrics: Metrics = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    engine: Engine = "auto",
) -> Sweep:
    """Run an experiment file, or a dict of its keys, into results.csv in `folder`.

    Runs that the folder already holds are not made again. A run that fails is listed in
    `failures`, and is tried again next time. `scheduler` is the address of a Dask cluster.
    `metrics` are added to the experiment's own.
    """
    check_jobs(jobs, scheduler)
    planned, folder = read_experiment(experiment, engine, metrics), Path(folder)
    with open_store(folder) as store:
        runs, reused = _complete(planned, store, jobs, scheduler)
        selected = None
        if planned.selection:
            chosen = choose(Grid(planned, runs))
            fresh, more = _complete(chosen, store, jobs, scheduler)
            selected, reused = Selected(chosen, fresh), reused + more
        done = Sweep(planned, runs, reused, selected)
        for setting, run in done.failures[:SHOWN_FAILURES]:
            values = [f"{name} {spelled(v)}" for name, v in setting.values.items() if v is not None]
            which = ", ".join([setting.map, setting.algo, *values, f"seed {run.seed}"])
            note(f"a run failed ({which}): {run.error}")
        export_csv(done, folder / "results.csv")
        export_csv(done, folder / "summary.csv")
        for name in SELECTED_FILES:
            if selected:
                export_csv(selected, folder / name)
            else:  # an earlier sweep's choice would pass for this one's
                (folder / name).unlink(missing_ok=True)
        done.render(path=folder / "sensitivity.png")
    return done


def _complete(
    planned: Experiment, store: Store, jobs: int | None, scheduler: str | None
) -> tuple[list[list[Run]], int]:
    """The runs by setting and seed, and how many of them the folder had."""
    setups = [setting.setup for setting in planned.settings]
    keys = keys_of(setups)
    # Two settings can come to the same thing, as when one map has two names.
    distinct = dict(zip(keys, setups, strict=True))
    found = {key: {run.seed: run for run in store.read(key)} for key in distinct}
    reused = sum(seed in found[key] for key in keys for seed in planned.seeds)
    if reused:
        note(f"{reused:,} of {counted(len(keys) * len(planned.seeds), 'run')} already done")
    missing = [[seed for seed in planned.seeds if seed not in own] for own in found.values()]
    workload = Workload(list(distinct.values()), missing, detailed=False, scheduler=scheduler)
    filed = list(distinct)
    try:
        with closing(run_workload(workload, "sweeping", jobs)) as finished:
            for task, batch in finished:
                key, runs = filed[task.setting], list(batch.to_file())
                if sound := [run for run in runs if not run.error]:
                    store.write(key, sound)
                found[key] |= {run.seed: run for run in runs}
    except (GridkitError, KeyboardInterrupt):
        note("finished runs are kept, and the same command resumes")
        raise
    return [[found[key][seed] for seed in planned.seeds] for key in keys], reused
