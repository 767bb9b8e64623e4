"""What the lanes of learners and of estimators share: an agent that walks."""

from functools import cache
from typing import Any

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.base.errors import InputError
from gridkit.contracts.kinds import Learner
from gridkit.contracts.options import canonical, fields
from gridkit.contracts.view import Chart
from gridkit.mdp.matching import shared_states
from gridkit.mdp.world import World
from gridkit.studio.editing.reading import Map
from gridkit.studio.lanes.copies import Rules, fresh_rules
from gridkit.studio.lanes.curves import Curve
from gridkit.studio.lanes.equations import bootstrap_of
from gridkit.studio.lanes.lane import Activity, Lane, Watch
from gridkit.studio.lanes.open_run import OpenRun
from gridkit.studio.lanes.options import LEVELS, follows_budget, read_options
from gridkit.studio.lanes.walking import Walker
from gridkit.studio.setups import LaneSetup
from gridkit.training.schedules import parse_schedule
from gridkit.training.state import NEVER

LONGEST_INTERPRETED_REPLAY = 10_000


class SamplingLane(Lane):
    def __init__(self, setup: LaneSetup, map: Map, learner: Learner, seed: int) -> None:
        super().__init__(setup, map)
        self.learner, self.seed = learner, seed
        self.errors = Curve("Error of the values, root mean square", "error")
        self._begin(fresh_rules(learner.name, setup.reward))

    def _begin(self, rules: Rules) -> None:
        given = read_options(self.setup)
        self.run = OpenRun(self.map, rules, given, self.seed)
        self._matched: tuple[World, World, Ints] | None = None
        self._walker: Walker | None = None
        self._bootstrap = cache(lambda run=self.run: bootstrap_of(run))
        self._count()

    def _count(self) -> None:
        session = self.run.session
        self.steps, self.episodes = session.steps, session.episodes
        spent = f"It has spent its budget of {session.total:,} steps." if session.over else ""
        self.over = "It has ended the run itself." if session.finished else spent
        done = self.run.catching_up
        self.busy = "" if done is None else f"Making room in its memory for new states: {done:.0%}"

    def follow(self, map: Map) -> None:
        self.map = map
        if self.steps:
            self.run.follow(map)
        else:
            self.errors.points.clear()
            self._begin(self.run.rules)

    def retune(self, setup: LaneSetup) -> bool:
        old, new = read_options(self.setup), read_options(setup)
        changed = {name for name in old | new if old.get(name) != new.get(name)}
        levels = {name for name in LEVELS if f"common.{name}" in self.run.pinned}
        levels -= set(map(canonical, fields(self.learner.options)))
        same = (setup.algo, setup.reward) == (self.setup.algo, self.setup.reward)
        if (
            self.error
            or not same
            or not changed <= levels & new.keys()
            or (changed and not self.steps)
        ):
            return False
        schedules = {name: parse_schedule(name, new[name]) for name in changed}
        for name, schedule in schedules.items():
            if follows_budget(schedule) and self.run.endless:
                problem = f"{name} would follow a budget, and this run has none"
                raise InputError(problem, "Press Restart first, or set steps.")
        for name in changed:
            self.run.set_level(name, new[name])
        self.setup = setup
        return True

    @property
    def unfinished(self) -> bool:
        """Whether an episode is under way, or an edit has had no episode yet."""
        run = self.run
        behind = run.waiting or run.catching_up is not None or run.session.mid_episode
        return behind and not (self.over or self.error)

    def get_ready(self, count: int, fast: bool) -> bool:
        run = self.run
        if run.waiting:
            self._walker = None
        long_way = run.catching_up is not None and self.steps > LONGEST_INTERPRETED_REPLAY
        run.use("auto" if fast or long_way else "interpreted")
        ready = run.make_ready(count)
        self._count()
        if ready and fast:
            executor = run.session.job.executor
            waits = not (executor.compiled or (executor.kernel and executor.kernel.failure))
            self.busy = f"Compiling {self.learner.name}" * waits
        return ready

    def advance(
        self, count: int, watch: Watch = Watch.NOTHING, to_episode_end: bool = False
    ) -> None:
        session, episodes = self.run.session, self.episodes + 1 if to_episode_end else NEVER
        if watch:
            walker = self._walker = self._walker or Walker(session)
            for _ in range(count):
                if not session.over and session.episodes < episodes:
                    walker.step(watch == Watch.UPDATES)
        else:
            self._walker = None
            self.run.train(session.steps + count, episodes)
        self._count()

    def activity(self) -> Activity | None:
        if not (self._walker and self._walker.trail) or self.run.waiting:
            return None
        world, layout = self.run.session.job.world, self.world.layout
        here = np.flatnonzero(self.counterparts == self._walker.state)
        mode = int(layout.mode_of[here[0]]) if len(here) and layout else 0
        equation = self._walker.equation(self._bootstrap, layout.number_from if layout else 0)
        return Activity(world, list(self._walker.trail), mode, equation)

    @property
    def counterparts(self) -> Ints:
        """[live]: the session's number for each state of `world`, or -1 for a new one."""
        pair = self.world, self.run.session.job.world
        if not self._matched or self._matched[:2] != pair:
            self._matched = *pair, shared_states(*pair)
        return self._matched[2]

    def carried(self, table: np.ndarray, fresh: float) -> Any:
        """A table of the session's, over all the states of `world`."""
        theirs = self.counterparts
        found = np.zeros((self.world.states, *table.shape[1:]), table.dtype)
        table.take(theirs, axis=0, out=found[: len(theirs)], mode="clip")
        found[: len(theirs)][theirs < 0] = fresh
        return found

    def note_error(self, values: Floats, exact: Floats) -> float:
        counted = self.world.table.reachable & np.isfinite(exact[: self.world.live])
        with np.errstate(all="ignore"):
            error = float(np.sqrt(np.mean((values - exact)[: self.world.live][counted] ** 2)))
        self.errors.add(self.steps, error)
        return error

    def marked(self, chart: Chart) -> Chart:
        """With a line where the map changed."""
        moments = dict.fromkeys(self.run.session.changed_at)
        return chart._replace(marks=[(float(at), "map changed") for at in moments])

    def settings(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            name.removeprefix("common."): v for name, v in self.run.pinned.items()
        }
        for name in found.keys() & LEVELS:
            schedule = parse_schedule(name, found[name])
            if schedule.jumps and schedule.jumps[-1][0] <= self.steps:
                found[name] = schedule.last
        found |= {name.removeprefix("learner."): v for name, v in found.items()}
        found |= {"policy": self.run.policy, "behaviour": self.run.behaviour}
        return found | ({"steps": None} if self.run.endless else {})
