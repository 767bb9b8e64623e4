"""Training a learner that works in rounds, with a frame for each round."""

import numpy as np

from gridkit.api.policies import read_policy
from gridkit.api.recording import Recorder
from gridkit.base.errors import InputError
from gridkit.contracts.kinds import Learner
from gridkit.contracts.planner import Round
from gridkit.registry.installed import installed
from gridkit.training.session import Session
from gridkit.training.state import NEVER

# Once half the frames are used, each is this many times as far on as the one before.
SPACING = 1.4


def follow(session: Session, policy: object) -> str:
    """Give the learner its first policy, and return a line that says so."""
    learner, world = session.job.learner, session.job.world
    if not learner.rounds:
        able = ", ".join(other.name for other, _ in installed().offers(Learner) if other.rounds)
        raise InputError(f"{learner.name} does not take a first policy", f"These do: {able}.")
    chances, name = read_policy(world, policy)
    if (chances.max(axis=1) < 1).any():
        fix = "Give an action, such as --policy right, or a picture of arrows."
        raise InputError(f"{learner.name} needs a first policy with one action in each state", fix)
    learner.rounds(session.agent).policy[: world.live] = chances.argmax(axis=1)
    return f"first policy {name}"


class RoundRecorder(Recorder):
    """As in planning, "round k" is the policy after k improvements, with its estimated values."""

    def _now(self) -> Round:
        rounds = self.session.job.learner.rounds
        assert rounds
        now = rounds(self.session.agent)
        return now._replace(policy=np.array(now.policy[: self.session.agent.live]))

    def train(self) -> None:
        self._wanted = 0.0
        super().train()
        self._keep_round(self._now())

    def _run(self, steps: int = NEVER, episodes: int = NEVER) -> None:
        session = self.session
        while not session.over and session.steps < steps and session.episodes < episodes:
            now = self._now()
            session.run(steps, min(episodes, session.episodes + max(1, now.episodes_left)))
            room = len(self.frames) < self.frame_count - 1
            if room and self._wanted <= now.number < self._now().number:
                self._keep_round(now)
                self._wanted = now.number * SPACING * (2 * len(self.frames) > self.frame_count)

    def _keep_frame(self) -> None:
        """Its frames are at the ends of rounds only."""

    def _keep_round(self, now: Round) -> None:
        if self.frame_count:
            frame, world = self._frame(), self.session.job.world
            values = world.for_all_states(frame.q[np.arange(world.live), now.policy], 0)
            label, policy = f"round {now.number}", world.for_all_states(now.policy, -1)
            self.frames.append(frame._replace(label=label, values=values, policy=policy))
