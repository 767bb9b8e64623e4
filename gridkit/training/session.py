"""One run in progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.base.errors import PluginError
from gridkit.base.interrupts import on_first_interrupt
from gridkit.base.progress import Progress
from gridkit.base.validation import whole_number
from gridkit.contracts.agent import Agent
from gridkit.contracts.view import Replay
from gridkit.training import history
from gridkit.training.beginning import new_generators, new_run
from gridkit.training.generators import in_place
from gridkit.training.history import History
from gridkit.training.job import Job
from gridkit.training.loop import Loop
from gridkit.training.state import BETWEEN_EPISODES, NEVER, Run, RunState


class Session:
    def __init__(self, job: Job, seed: int) -> None:
        self.job, self.seed = job, whole_number("the seed", seed, 0)
        self.generators = new_generators(job, self.seed)
        with in_place(self.generators):
            self.state = new_run(job, self.seed)
        self.now = self.state.now
        self.interrupted = False
        self.progress: Progress | None = None
        self.on_change: list[Callable[[], None]] = []
        """Called after the last step under one model, while `job` is still that model's."""
        self.phase, self._first_job = 0, job
        self._await_phase()

    @property
    def agent(self) -> Agent:
        return self.state.agent

    @property
    def steps(self) -> int:
        return self.now.steps

    @property
    def episodes(self) -> int:
        return self.now.episodes

    @property
    def total(self) -> int:
        """The budget, in steps or in episodes."""
        return self.job.settings.budget

    @property
    def spent(self) -> int:
        return self.now.steps if self.job.settings.steps else self.now.episodes

    @property
    def finished(self) -> bool:
        """Whether the learner ended the run itself."""
        return bool(self.now.finished)

    @property
    def over(self) -> bool:
        now, settings = self.now, self.job.settings
        spent = now.steps >= settings.steps if settings.steps else now.episodes >= settings.budget
        return spent or self.interrupted or self._first_job.abandoned or bool(now.finished)

    @property
    def mid_episode(self) -> bool:
        return self.now.began != BETWEEN_EPISODES

    @property
    def table(self) -> Floats:
        return self.agent.v if self.job.learner.predicts else self.agent.q

    @property
    def total_reward(self) -> float:
        """The undiscounted sum of the world's own rewards, over every step so far."""
        going = self.now.earned if self.mid_episode else 0.0
        return (
            float(self.state.history[:, history.RETURN].sum()) + self.now.untallied_reward + going
        )

    def run(self, steps: int = NEVER, episodes: int = NEVER) -> None:
        """Train until either count is reached, or the run is over."""
        advance([self], steps, episodes)

    def step_through(self, loop_for: Callable[[Job], Loop]) -> None:
        """Take one step in a stand-in for the job's loop, as tracing does to watch it."""
        if self._aim(self.steps + 1, NEVER):
            self.job.executor.call(loop_for(self.job), (self.state,), self.generators)

    def _aim(self, steps: int, episodes: int) -> bool:
        """Tell the loop where to stop next. False if the run is already there."""
        now, settings, groups = self.now, self.job.settings, self.state.history
        while now.steps >= self._change_at[0] or now.episodes >= self._change_at[1]:
            if self.over or now.steps >= steps or now.episodes >= episodes:
                return False
            self.phase += 1
            self.move_to(self._first_job.phase_jobs[self.phase - 1])
        if self.over:
            now.stop_steps = 0
            return False
        if now.episodes == len(groups) << now.group_shift:
            history.halve(groups)
            now.group_shift += 1
        room = len(groups) << now.group_shift
        now.stop_steps = steps = min(steps, self._change_at[0], settings.steps or NEVER)
        episodes = min(episodes, self._change_at[1], settings.episodes or NEVER, room)
        now.stop_episodes = episodes
        return now.steps < steps and now.episodes < episodes

    def cut_after(self, steps: int) -> None:
        """Have the step that makes this many cut its episode."""
        self.now.last_step = min(steps, self.now.last_step)
        self.now.cut_at = min(self.now.cut_at, self.now.last_step)

    def cut(self) -> None:
        """A rule is told of a cut by a step, so an episode that is under way takes one more."""
        if self.mid_episode:
            self.cut_after(self.steps + 1)
            self.run(steps=self.steps + 1)

    def move_to(self, job: Job) -> None:
        """Between episodes, go on under a job from `moved_to`, keeping all that was learned."""
        for listener in self.on_change:
            listener()
        agent, live = self.agent, job.world.live
        agent.q[np.isneginf(agent.q)] = job.settings.initial_q
        agent.q[live:] = agent.v[live:] = 0
        if len(job.allowed):
            agent.q[~job.allowed] = -np.inf
        agent = agent._replace(allowed=job.allowed, live=live, gamma=job.world.gamma)
        remembers = job.scheme and job.scheme.keeps_state
        scheme = self.state.scheme if remembers else job.ready_scheme
        self.job, self.state = job, self.state._replace(agent=agent, scheme=scheme)
        self._await_phase()

    def _await_phase(self) -> None:
        """Note the steps or the episodes at which the world next changes by itself."""
        ahead = self._first_job.world.changes[self.phase :]
        after, after_episodes = ahead[0][:2] if ahead else (None, None)
        self._change_at = after or NEVER, after_episodes or NEVER
        self.now.last_step = min(after or NEVER, self.job.settings.steps or NEVER)

    def check_table(self) -> None:
        """Refuse to pass on a table that a rule has spoilt."""
        table, world = self.table, self.job.world
        sound = np.isfinite(table)
        if len(self.agent.allowed) and table.ndim == 2:
            sound |= ~self.agent.allowed
        if not sound.all():
            state = np.argmin(sound.reshape(len(table), -1).all(axis=1))
            problem = f"put NaN or infinity in its table at {world.where(int(state))}"
            raise PluginError(f"{self.job.culprit} {problem}", "--trace N shows the first updates.")
        if table[world.live :].any():
            problem = "changed the value of a terminal state, which must stay 0"
            raise PluginError(f"{self.job.culprit} {problem}", "Is an index negative, or swapped?")

    def history(self) -> History:
        return History.of(self.state.history[: (self.episodes >> self.now.group_shift) + 1])

    def episode_totals(self) -> Floats:
        """[metric, group]: each of the job's `episode_metrics`, summed as in `history()`."""
        groups = self.state.history
        return np.asarray(groups[groups[:, history.EPISODES] > 0, history.COLUMNS :].T)

    def last_episode(self) -> Replay:
        """The episode that has just stopped."""
        states = self.state.states[: self.now.length + 1].astype(np.int32)
        return Replay(self.episodes, states, self.now.length, self.now.earned, self.phase)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Show progress, and let a first Ctrl-C stop training but keep what was learned."""

        def stop() -> None:
            self.interrupted = True

        progress = Progress(f"training {self.job.learner.name}", self.total)
        with on_first_interrupt(stop), progress as self.progress:
            yield


def advance(sessions: Sequence[Session], steps: int = NEVER, episodes: int = NEVER) -> None:
    """Train a run, or two of a paired job, until each has reached either count or is over."""
    while going := [session for session in sessions if session._aim(steps, episodes)]:
        first = going[-1] if going[-1].phase < going[0].phase else going[0]
        job, was_compiled = first.job, first.job.executor.compiled
        runs: tuple[Run, ...] = (first.state,)
        if len(going) > 1 and going[0].job is going[1].job and not first.generators:
            runs += (going[1].state,)
        elif job.paired:  # the loop is compiled for two, so it gets one that has stopped
            runs += (first.state._replace(now=RunState()),)
        # An episode budget's cost is unknown, so it is judged by the time already spent.
        job.executor.burst(runs, first.total - first.spent, first.generators)
        if first.progress:
            if job.executor.compiled != was_compiled:
                first.progress.restart_clock()
            first.progress.update(first.spent)
        if not any(each.now.steps < steps and each.now.episodes < episodes for each in going):
            return
