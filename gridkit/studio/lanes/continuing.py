"""A session that can be handed new settings, and a world with more states, as it goes."""

from collections import deque
from dataclasses import replace
from typing import Any

from gridkit.base.trees import leaves
from gridkit.training.beginning import new_run, set_decays
from gridkit.training.engine import Engine
from gridkit.training.job import Job
from gridkit.training.session import Session

CHANGES_KEPT = 30


class ContinuingSession(Session):
    phases_before = 0
    """How many the run had been through when it took up the world whose phases `phase` counts."""

    def __init__(self, job: Job, seed: int) -> None:
        super().__init__(job, seed)
        self.changed_at = deque[int](maxlen=CHANGES_KEPT)
        """The steps after which the world last changed."""

    def move_to(self, job: Job) -> None:
        super().move_to(job)
        self.changed_at.append(self.steps)

    def retune(self, engine: Engine, **levels: str) -> None:
        """Go on, even within an episode, with another engine, alpha, epsilon or temperature."""
        ahead = self._first_job.world.changes[self.phase :]
        job = self.job.moved_to(replace(self.job.world, changes=ahead))
        changes: dict[str, Any] = levels
        job.engine, job.settings = engine, job.settings._replace(**changes)
        self.phases_before += self.phase
        self._take_up(job)

    def carry_over(self, job: Job, phases_before: int) -> bool:
        """Between episodes, go on in a world whose first live states are this one's.

        False, with nothing changed, if a memory would have to fit other states. Only its
        learner knows what it means.
        """
        old, fresh, known = self.state, new_run(job, self.seed), self.job.world.live
        memories = [(old.agent.memory, fresh.agent.memory)] * bool(job.learner.memory)
        remembers = bool(job.scheme and job.scheme.keeps_state)
        memories += [(old.scheme.memory, fresh.scheme.memory)] * remembers
        if any(job.world.live != known or _shapes(a) != _shapes(b) for a, b in memories):
            return False
        for name in "q", "visits", "v":
            getattr(fresh.agent, name)[:known] = getattr(old.agent, name)[:known]
        agent = fresh.agent._replace(memory=old.agent.memory, rng=old.agent.rng, levels=self.now)
        kept = {"now": self.now, "source": old.source, "history": old.history}
        self.state = fresh._replace(
            agent=agent, scheme=(old if remembers else fresh).scheme, **kept
        )
        self.phases_before = phases_before
        self.changed_at.append(self.steps)
        self._take_up(job)
        return True

    def _take_up(self, job: Job) -> None:
        self.job, self._first_job, self.phase = job, job, 0
        set_decays(self.now, job)
        self.now.stage = self.now.next_stage = 0
        self._await_phase()


def _shapes(memory: Any) -> list[Any]:
    return [(path, getattr(leaf, "shape", ())) for path, leaf in leaves(memory)]
