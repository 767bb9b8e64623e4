"""Sharing runs out in batches: in this process, among local workers, or on a cluster."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gridkit.errors import InputError, note
from gridkit.experiments.runs import Batch, Run, Runner, Setup
from gridkit.experiments.shipping import Packer, Parcel, run_parcel
from gridkit.progress import Progress

BATCH_SECONDS = 0.15
MAX_JOBS = 1024
# Rough costs, which decide only where work is done.
RUN_SECONDS, STEP_SECONDS = 5e-4, 1e-8
WORTH_WORKERS_SECONDS = 2.0
# Work that looked small goes to workers after all once it has taken this long.
PATIENCE_SECONDS = 4.0
THREAD_STEPS = 200_000
CRASHED = "its worker process crashed, or was killed for lack of memory"


class Task(NamedTuple):
    setting: int
    seeds: Sequence[int]

    def singly(self) -> list["Task"]:
        return [Task(self.setting, [seed]) for seed in self.seeds]

    def crashed(self) -> Batch:
        return Batch([Run(seed, error=CRASHED) for seed in self.seeds], [], BATCH_SECONDS)


Finished = Generator[tuple[Task, Batch], None, None]


class Workload:
    """The runs to do, cut into batches that grow until each takes a moment."""

    def __init__(
        self,
        setups: Sequence[Setup],
        seeds: Sequence[Sequence[int]],
        detailed: bool,
        scheduler: str | None = None,
    ) -> None:
        """`seeds` has the seeds for each setup."""
        self.setups, self.seeds, self.detailed, self.scheduler = setups, seeds, detailed, scheduler
        self.runs = sum(map(len, seeds))
        self.steps = sum(s.likely_steps * len(own) for s, own in zip(setups, seeds, strict=True))
        self.sizes = [1] * len(setups)
        self.tasks = self._cut()
        self.packer = Packer(setups, self.steps, detailed, remote=bool(scheduler))
        self.parcel = lru_cache(2)(self._parcel)
        self.runner = lru_cache(1)(self._runner)

    def _cut(self) -> Iterator[Task]:
        for setting, seeds in enumerate(self.seeds):
            done = 0
            while batch := seeds[done : done + self.sizes[setting]]:
                done += len(batch)
                yield Task(setting, batch)

    def _parcel(self, setting: int) -> Parcel:
        return self.packer.pack(self.setups[setting])

    def _runner(self, setting: int) -> Runner:
        return Runner(self.setups[setting], self.steps, self.detailed)

    def run(self, label: str, jobs: int | None) -> Finished:
        """Batches as they finish, in no fixed order."""
        if not self.runs:
            return
        if self.scheduler:
            from gridkit.experiments.cluster import on_cluster

            finished = on_cluster(self, self.scheduler)
        else:
            finished = self._on_this_machine(jobs)
        done, said, started = 0, set[str](), set[str]()
        with Progress(label, self.runs) as progress, closing(finished):
            progress.update(0)
            for task, batch in finished:
                pace = len(batch.runs) / max(batch.seconds, 1e-4)
                self.sizes[task.setting] = max(
                    1, min(int(pace * BATCH_SECONDS), 8 * len(task.seeds))
                )
                for message in set(batch.notes) - said:
                    said.add(message)
                    note(message)
                yield task, batch
                if (algo := self.setups[task.setting].learner.name) not in started:
                    started.add(algo)
                    progress.restart_clock()  # a first batch includes compiling
                progress.update(done := done + len(batch.runs))

    def _on_this_machine(self, jobs: int | None) -> Finished:
        left = self.runs
        if jobs is None and left * RUN_SECONDS + self.steps * STEP_SECONDS < WORTH_WORKERS_SECONDS:
            began = time.monotonic()
            for task, batch in self._here():
                yield task, batch
                left -= len(task.seeds)
                waited = time.monotonic() - began
                if waited > PATIENCE_SECONDS and left > (self.runs - left) / 2:
                    break
        if left > 1 and jobs is None:
            from joblib import cpu_count

            jobs = cpu_count()
        workers = min(jobs or 1, left)
        if workers <= 1:
            yield from self._here()
        elif runners := self._runners_for_threads(workers):
            calls = (partial(_run_on_thread, task, runners[task.setting]) for task in self.tasks)
            try:
                yield from _in_parallel(calls, workers, "threading")
            finally:  # after Ctrl-C or a failure, threads would otherwise work on
                for runner in runners:
                    runner.job.abandoned = True
        else:
            yield from self._on_workers(workers)

    def _runners_for_threads(self, workers: int) -> list[Runner]:
        """Long compiled runs hardly hold the GIL, and threads start at once.

        A sweep keeps to processes, so that a plugin that crashes takes only its own runs with it.
        """
        long = all(setup.likely_steps >= THREAD_STEPS * workers for setup in self.setups)
        # Small arrays that plugins allocate can share a cache line, and slow each other.
        plain = not any(
            s.learner.memory or (s.scheme and s.scheme.keeps_state) for s in self.setups
        )
        if not (long and plain and self.detailed):
            return []
        runners = [self._runner(setting) for setting in range(len(self.setups))]
        return runners if all(runner.compiles() for runner in runners) else []

    def _here(self) -> Finished:
        for task in self.tasks:
            yield task, self.runner(task.setting).run(task.seeds)

    def _on_workers(self, workers: int) -> Finished:
        """A crash takes down every worker, so the runs it caught are tried again one by one."""
        from joblib.externals.loky.process_executor import TerminatedWorkerError

        sent: dict[tuple[int, int], Task] = {}

        def noted() -> Iterator[Task]:
            for task in self.tasks:
                sent[task.setting, task.seeds[0]] = task
                yield task

        while True:
            try:
                for task, batch in self._in_processes(noted(), workers):
                    del sent[task.setting, task.seeds[0]]
                    yield task, batch
                return
            except TerminatedWorkerError:
                caught = [one for task in sent.values() for one in task.singly()]
                sent.clear()
            for task in caught:
                try:
                    yield from self._in_processes(iter([task]), workers)
                except TerminatedWorkerError:
                    yield task, task.crashed()

    def _in_processes(self, tasks: Iterator[Task], workers: int) -> Finished:
        calls = (partial(_run_task, task, self.parcel(task.setting)) for task in tasks)
        return _in_parallel(
            calls, workers, "loky", initializer=_become_worker, initargs=(os.getpid(),)
        )


def _in_parallel(
    calls: Iterator[Callable[[], tuple[Task, Batch]]], workers: int, backend: str, **options: Any
) -> Finished:
    from joblib import Parallel, delayed

    parallel = Parallel(workers, backend, return_as="generator_unordered", batch_size=1, **options)
    results = parallel(delayed(call)() for call in calls)
    try:
        for finished in results:  # noqa: UP028 (`yield from` would do the closing itself)
            yield finished
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib objects to stopping early
            results.close()


def check_jobs(jobs: int | None, scheduler: str | None = None) -> None:
    if jobs is not None and scheduler:
        raise InputError("give --jobs or --scheduler, not both: a cluster uses all its workers")
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}", "Omit it for all cores.")


def _run_on_thread(task: Task, runner: Runner) -> tuple[Task, Batch]:
    return task, runner.run(task.seeds)


def _run_task(task: Task, parcel: Parcel) -> tuple[Task, Batch]:
    return task, run_parcel(parcel, task.seeds)


def _become_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
