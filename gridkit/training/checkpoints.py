"""The one driver: it takes runs through their budget, and stops where they are to be looked at."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from gridkit.base.trees import leaves
from gridkit.training.engine import TRIAL_STEPS
from gridkit.training.job import Job
from gridkit.training.session import Session, advance


def checkpoints(
    sessions: Sequence[Session], marks: Iterable[int], go: Callable[..., None] = advance
) -> Iterator[int]:
    """Yield each mark, once every run has spent that much of the budget or is over.

    To watch the way between marks too, give a `go` that stands in for `advance`.
    """
    unit = "steps" if sessions[0].job.settings.steps else "episodes"
    for mark in marks:
        go(sessions, **{unit: mark})
        yield mark
    for session in sessions:
        session.check_table()


def spread(budget: int, count: int, power: int = 1) -> list[int]:
    """Marks up to the whole budget. A higher power puts more early, where most of the change is."""
    return sorted({-(-budget * k**power // count**power) for k in range(1, count + 1)})


def seeds_at_once(job: Job) -> int:
    """Two if the job's runs are compiled and share nothing, and else one.

    An interpreted rule may keep its state in globals, and a simulator or `np.random` may be shared.
    """
    if not (job.paired and job.world.model and job.engine != "interpreted"):
        return 1
    first, second = Session(job, 0), Session(job, 1)
    if first.generators:
        return 1
    first.run(steps=TRIAL_STEPS + 1)
    shared = any(
        np.may_share_memory(mine, theirs)
        for mine, theirs in zip(_writable(first), _writable(second), strict=False)
    )
    return 2 if job.executor.compiled and not shared else 1


def _writable(session: Session) -> list[np.ndarray]:
    found = leaves((session.agent.memory, session.state.scheme.memory))
    return [leaf for _, leaf in found if isinstance(leaf, np.ndarray) and leaf.flags.writeable]
