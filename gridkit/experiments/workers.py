"""Where batches are run: in this process, among local workers, or on a cluster."""

import time
from collections.abc import Sequence
from contextlib import closing

from gridkit.base.errors import GridkitError, InputError, note
from gridkit.base.progress import Progress
from gridkit.experiments.outcomes import Batch
from gridkit.experiments.pools import on_processes, on_threads
from gridkit.experiments.runs import Runner
from gridkit.experiments.workload import BATCH_SECONDS, Finished, WorkItem, Workload

MAX_JOBS = 1024
# Rough costs, which decide only where work is done.
RUN_SECONDS, STEP_SECONDS, STATE_SECONDS = 5e-4, 1e-8, 1e-6
WORTH_WORKERS_SECONDS = 2.0
# Work that looked small goes to workers after all once it has taken this long.
PATIENCE_SECONDS = 4.0
THREAD_STEPS = 200_000


def run_workload(workload: Workload, label: str, jobs: int | None) -> Finished:
    """Batches as they finish, in no fixed order."""
    if not workload.runs:
        return
    if workload.scheduler:
        from gridkit.experiments.cluster import on_cluster

        finished = on_cluster(workload, workload.scheduler)
    else:
        finished = _on_this_machine(workload, jobs)
    done, said, started = 0, set[str](), set[str]()
    with Progress(label, workload.runs) as progress, closing(finished):
        progress.update(0)
        for task, batch in finished:
            pace = len(batch.runs) / max(batch.seconds, 1e-4)
            workload.sizes[task.setting] = 2 * max(
                1, min(int(pace * BATCH_SECONDS / 2), 4 * len(task.seeds))
            )
            for message in set(batch.notes) - said:
                said.add(message)
                note(message)
            yield task, batch
            if (algo := workload.setups[task.setting].learner.name) not in started:
                started.add(algo)
                progress.restart_clock()  # a first batch includes compiling
            progress.update(done := done + len(batch.runs))


def in_seed_order(
    workload: Workload, names: Sequence[str], label: str, jobs: int | None
) -> Finished:
    """Each setting's batches in turn, so that sums do not depend on which finished first.

    The first run to fail stops them all. `names` has one for each setting.
    """
    early: dict[tuple[int, int], tuple[WorkItem, Batch]] = {}
    upcoming = [0] * len(names)
    with closing(run_workload(workload, label, jobs)) as finished:
        for task, batch in finished:
            setting, seeds = task.setting, workload.seeds[task.setting]
            for run in batch.runs:
                if run.error:
                    raise GridkitError(f"{names[setting]}, seed {run.seed}: {run.error}")
            early[setting, task.seeds[0]] = task, batch
            while upcoming[setting] < len(seeds) and (
                ready := early.pop((setting, seeds[upcoming[setting]]), None)
            ):
                upcoming[setting] += len(ready[0].seeds)
                yield ready


def _on_this_machine(workload: Workload, jobs: int | None) -> Finished:
    left = workload.runs
    each = RUN_SECONDS + min(setup.world.live for setup in workload.setups) * STATE_SECONDS
    if jobs is None and left * each + workload.steps * STEP_SECONDS < WORTH_WORKERS_SECONDS:
        began = time.monotonic()
        for task, batch in _here(workload):
            yield task, batch
            left -= len(task.seeds)
            waited = time.monotonic() - began
            if waited > PATIENCE_SECONDS and left > (workload.runs - left) / 2:
                break
    if left > 1 and jobs is None:
        from joblib import cpu_count

        jobs = cpu_count()
    workers = min(jobs or 1, left)
    if workers <= 1:
        yield from _here(workload)
    elif runners := _runners_for_threads(workload, workers):
        yield from on_threads(workload, runners, workers)
    else:
        yield from on_processes(workload, workers)


def _runners_for_threads(workload: Workload, workers: int) -> list[Runner]:
    """Long compiled runs hardly hold the GIL, and threads start at once.

    A sweep keeps to processes, so that a plugin that crashes takes only its own runs with it.
    """
    long = all(setup.likely_steps >= THREAD_STEPS * workers for setup in workload.setups)
    # Small arrays that plugins allocate can share a cache line, and slow each other.
    plain = not any(
        s.learner.memory or (s.scheme and s.scheme.keeps_state) for s in workload.setups
    )
    if not (long and plain and workload.detailed):
        return []
    runners = [workload.new_runner(setting) for setting in range(len(workload.setups))]
    return runners if all(runner.at_once > 1 for runner in runners) else []


def _here(workload: Workload) -> Finished:
    for task in workload.tasks:
        yield task, workload.runner(task.setting).run(task.seeds)


def check_jobs(jobs: int | None, scheduler: str | None = None) -> None:
    if jobs is not None and scheduler:
        raise InputError("give --jobs or --scheduler, not both: a cluster uses all its workers")
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}", "Omit it for all cores.")
