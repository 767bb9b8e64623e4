"""Taking a session's steps one at a time, to show the agent as it goes."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gridkit.studio.lanes.continuing import ContinuingSession
from gridkit.studio.lanes.equations import describe
from gridkit.training.state import NEVER
from gridkit.training.tracing import Watcher

TRAIL = 25


class Walker:
    def __init__(self, session: ContinuingSession) -> None:
        self.session, self.watcher = session, Watcher(session, NEVER)
        self.trail: deque[tuple[int, int, float]] = deque(maxlen=TRAIL)
        """This episode's last steps: from, to, and the map's own reward."""

    def step(self, with_updates: bool) -> None:
        session, watcher = self.session, self.watcher
        before, earned = session.steps, session.now.earned if session.mid_episode else 0.0
        if not session.mid_episode:
            self.trail.clear()
        watcher.events.clear()
        watcher.sees_updates = with_updates
        watcher.take_step()
        if session.steps > before:
            move = watcher.moves[-1]
            self.trail.append((move.state, move.next_state, session.now.earned - earned))

    @property
    def state(self) -> int:
        """Where the agent is; or where it last was, if the episode has ended."""
        state, next_state, _ = self.trail[-1]
        return next_state if next_state < self.session.agent.live else state

    def equation(self, bootstrap: Callable[[], str], number_from: int) -> dict[str, Any] | None:
        watcher = self.watcher
        if not watcher.sees_updates:
            return None
        world, event = self.session.job.world, next(reversed(watcher.events), None)
        if world.layout and world.layout.number_from != number_from:  # this makes no new phase
            world = replace(world, layout=replace(world.layout, number_from=number_from))
        return describe(self.session, world, watcher.moves[-1], event, bootstrap)
