"""Running batches on this machine's threads or processes, through joblib."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gridkit.experiments.outcomes import Batch
from gridkit.experiments.runs import Runner
from gridkit.experiments.shipping import Payload, run_payload
from gridkit.experiments.workload import Finished, WorkItem, Workload


def on_threads(workload: Workload, runners: list[Runner], workers: int) -> Finished:
    """`runners` has one for each setting."""
    calls = (partial(_run_on_thread, task, runners[task.setting]) for task in workload.tasks)
    try:
        yield from _in_parallel(calls, workers, "threading")
    finally:  # after Ctrl-C or a failure, threads would otherwise work on
        for runner in runners:
            runner.job.abandoned = True


def on_processes(workload: Workload, workers: int) -> Finished:
    """A crash takes down every worker, so the runs it caught are tried again one by one."""
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    sent: dict[tuple[int, int], WorkItem] = {}

    def noted() -> Iterator[WorkItem]:
        for task in workload.tasks:
            sent[task.setting, task.seeds[0]] = task
            yield task

    while True:
        try:
            for task, batch in _in_processes(workload, noted(), workers):
                del sent[task.setting, task.seeds[0]]
                yield task, batch
            return
        except TerminatedWorkerError:
            caught = [one for task in sent.values() for one in task.singly()]
            sent.clear()
        for task in caught:
            try:
                yield from _in_processes(workload, iter([task]), workers)
            except TerminatedWorkerError:
                yield task, task.crashed()


def _in_processes(workload: Workload, tasks: Iterator[WorkItem], workers: int) -> Finished:
    calls = (partial(_run_task, task, workload.payload(task.setting)) for task in tasks)
    return _in_parallel(calls, workers, "loky", initializer=_become_worker, initargs=(os.getpid(),))


def _in_parallel(
    calls: Iterator[Callable[[], tuple[WorkItem, Batch]]],
    workers: int,
    backend: str,
    **options: Any,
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


def _run_on_thread(task: WorkItem, runner: Runner) -> tuple[WorkItem, Batch]:
    return task, runner.run(task.seeds)


def _run_task(task: WorkItem, payload: Payload) -> tuple[WorkItem, Batch]:
    return task, run_payload(payload, task.seeds)


def _become_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        if sys.platform == "win32":  # where an orphan keeps its parent's number
            from multiprocessing import parent_process

            parent_process().join()
        else:
            while os.getppid() == parent:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
