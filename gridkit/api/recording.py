"""Training one run, while keeping enough of the way there to replay it."""

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.contracts.view import Frame, Replay
from gridkit.grading.meter import Meter
from gridkit.grading.record import PhaseEnd
from gridkit.rounds.history import FRAME_BYTES, MAX_FRAMES
from gridkit.training.checkpoints import checkpoints, spread
from gridkit.training.learned import Learned, learned_by
from gridkit.training.session import Session
from gridkit.training.state import NEVER

METRIC_POINTS = 100


def action_values(session: Session, learned: Learned) -> Floats:
    return np.full(session.agent.q.shape, np.nan) if learned.q is None else learned.q


class Recorder:
    def __init__(self, session: Session, meter: Meter) -> None:
        self.session, self.meter = session, meter
        count = min(MAX_FRAMES, FRAME_BYTES // session.agent.q.nbytes)
        self.frame_count = count if count > 2 else 0
        self.frames: list[Frame] = []
        self.replays: list[Replay] = []
        self.phase_ends: list[PhaseEnd] = []
        session.on_change.append(self._end_phase)
        self._keep_frame()

    def train(self) -> None:
        """Stop now and then, at the end of an episode, to keep that episode and the tables."""
        session, total = self.session, self.session.total
        # The last stop leaves room for its episode to end within the budget.
        stops = {0, *spread(int(0.99 * total), max(self.frame_count - 2, 3), power=3)}
        points = spread(total, METRIC_POINTS) if self.meter.specs else []
        marks = sorted({*stops, *points, total})
        for mark in checkpoints([session], marks, lambda _, **until: self._run(**until)):
            self.meter.read()
            if mark in stops and not session.over and session.spent == mark:
                self._keep_episode()
        self._keep_frame()

    def _run(self, steps: int = NEVER, episodes: int = NEVER) -> None:
        self.session.run(steps, episodes)

    def _keep_episode(self) -> None:
        session, before = self.session, self.session.episodes
        self._run(episodes=before + 1)
        if session.episodes > before:
            self.replays.append(session.last_episode())
        session.check_table()
        if not session.over:
            self._keep_frame()

    def _keep_frame(self) -> None:
        if self.frame_count:
            self.frames.append(self._frame())

    def _frame(self) -> Frame:
        session, learned = self.session, learned_by(self.session)
        tables = action_values(session, learned).copy(), session.agent.visits.sum(axis=1)
        chances = learned.probabilities
        chances = None if chances is None else session.job.world.for_all_states(chances, 0)
        return Frame(session.steps, session.episodes, *tables, chances, session.phase)

    def _end_phase(self) -> None:
        session, learned = self.session, learned_by(self.session)
        spent = session.steps, session.episodes, session.total_reward
        tables = action_values(session, learned).copy(), session.agent.visits.copy()
        self.phase_ends.append(PhaseEnd(*spent, *tables, learned.probabilities))
