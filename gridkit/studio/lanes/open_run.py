"""A run with no end, whose map and levels may change, and which `gridkit run` can repeat.

An edit waits until the next step is wanted, so the edits between two steps make one phase. Where
a learner's memory cannot be carried over, the run is made again on all its phases.
"""

import time
from typing import Any

from gridkit.api.policies import read_policy
from gridkit.base.errors import InputError
from gridkit.grading.regret import Regret
from gridkit.mdp.world import World
from gridkit.studio.editing.reading import Map
from gridkit.studio.lanes import timeline
from gridkit.studio.lanes.continuing import ContinuingSession
from gridkit.studio.lanes.copies import Rules, fresh_rules
from gridkit.studio.lanes.options import ENDLESS, follows_budget, pinned
from gridkit.training.engine import Engine
from gridkit.training.job import Job
from gridkit.training.schedules import parse_schedule
from gridkit.training.state import NEVER

MAX_STAGES = 1000


class OpenRun:
    def __init__(self, map: Map, rules: Rules, given: dict[str, Any], seed: int) -> None:
        self.map, self.rules, self.given = map, rules, dict(given)
        self.learner = learner = rules.learner
        self.reward = rules.scheme and rules.scheme.name
        self.policy: str = self.given.pop("policy", "uniform") if learner.predicts else ""
        self.behaviour = self.given.pop("behaviour", None)
        self.engine: Engine = "interpreted"
        job = self.job_for(
            map.world, self.given if learner.predicts else {"preset": "book"} | self.given
        )
        if job.settings.episodes:
            raise InputError("in the studio, a budget is a number of steps")
        self.endless = "steps" not in self.given and not any(
            follows_budget(each) for each in job.schedules
        )
        job.settings = job.settings._replace(steps=ENDLESS if self.endless else job.settings.steps)
        self.pinned = pinned(job) | {"common.steps": job.settings.steps}
        self.stages = timeline.stages_of(timeline.phases_from(map, 0, 0))
        self.session = ContinuingSession(job, seed)
        self._regret, self._earlier_regret = Regret(self.session), 0.0
        self._replay: tuple[ContinuingSession, Regret] | None = None
        self.edited = self.waiting = False
        self.unrepeatable = ""
        """Why no command can give its numbers, if that is known."""
        self.seconds, self.ever_compiled = 0.0, False
        """Spent in training, without any compiling."""

    def fresh_rules(self) -> Rules:
        """For any other run than this one."""
        return fresh_rules(self.learner.name, self.reward)

    def job_for(self, world: World, given: dict[str, Any], rules: Rules | None = None) -> Job:
        learner, scheme = rules or self.rules
        last, policy = world.changes[-1].world if world.changes else world, None
        if self.policy:
            policy = read_policy(last, self.policy)[0]
        if self.behaviour:
            given = given | {"behaviour": read_policy(last, self.behaviour)[0]}
        return Job(world, learner, given, scheme, self.engine, policy)

    @property
    def regret(self) -> float:
        return self._earlier_regret + self._regret.so_far()

    @property
    def catching_up(self) -> float | None:
        """The share of the way that a run which is being made again has come."""
        return self._replay and self._replay[0].steps / self.session.steps

    def follow(self, map: Map) -> None:
        self.map, session = map, self.session
        if self._replay:
            self.waiting = True
            return
        ahead = timeline.stages_of(timeline.phases_from(map, session.steps, session.episodes))
        past, old = self.stages[: -len(ahead)], self.stages[-len(ahead) :]
        begun = all(stage.is_due(session.steps, session.episodes) for stage in (*past, old[0]))
        self.waiting = not (
            begun and timeline.same_rules(old[0].keys, ahead[0].keys) and old[1:] == ahead[1:]
        )

    def set_level(self, name: str, typed: Any) -> None:
        """alpha, epsilon or the temperature, from the next step on."""
        session, new = self.session, parse_schedule(name, typed)
        old = parse_schedule(name, getattr(session.job.settings, name))
        if new.kind == "constant" and old.kind in ("constant", "piecewise"):
            new = old.then(session.steps, new.first)
        elif new != old:
            self.unrepeatable = f"{name} was changed from or to a schedule in the middle of the run"
        self.pinned[f"common.{name}"] = str(new)
        for each in session, *(self._replay or ())[:1]:
            each.retune(self.engine, **{name: str(new)})

    def use(self, engine: Engine) -> None:
        if engine != self.engine:
            self.engine = engine
            for each in self.session, *(self._replay or ())[:1]:
                each.retune(engine)

    def make_ready(self, steps: int) -> bool:
        """Take up any edit, at the cost of about so many steps. False if there is more to do."""
        if self.waiting and not self._replay:
            self._take_up_edit()
        if self._replay:
            replay, regret = self._replay
            replay.run(steps=min(replay.steps + steps, self.session.steps))
            if replay.steps == self.session.steps or replay.over:
                self.session, self._regret, self._replay = replay, regret, None
                self._earlier_regret = 0.0
                self.follow(self.map)
        return not (self._replay or self.waiting)

    def train(self, steps: int, episodes: int = NEVER) -> None:
        session, began = self.session, time.process_time()
        compiled = session.job.executor.compiled
        session.run(steps, episodes)
        if session.job.executor.compiled == compiled:
            self.seconds += time.process_time() - began
        self.ever_compiled |= compiled

    def _take_up_edit(self) -> None:
        session = self.session
        session.cut()
        phases = timeline.phases_from(self.map, session.steps, session.episodes)
        past = self.stages[: session.phases_before + session.phase + 1]
        past = [stage for stage in past if stage.after != session.steps]
        job = self.job_for(timeline.joined(phases, [session.job.world]), self.pinned)
        stages, regret = [*past, *timeline.stages_of(phases)], self.regret
        if session.carry_over(job, len(past)):
            session.on_change.clear()
            self._regret, self._earlier_regret = Regret(session), regret
        elif len(stages) > MAX_STAGES:
            problem = f"{self.learner.name} cannot take in new states after {MAX_STAGES:,} edits"
            raise InputError(problem, "Press Restart.")
        else:
            whole = timeline.whole_world(stages, self.map.world.name)
            self.rules = self.fresh_rules()
            replay = ContinuingSession(self.job_for(whole, self.pinned), session.seed)
            self._replay = replay, Regret(replay)
        if len(stages) > MAX_STAGES:  # so that memory stays flat
            stages[-len(phases) - 1] = stages[-len(phases) - 1]._replace(keys={})
            self.unrepeatable = (
                f"a map has at most {MAX_STAGES:,} phases, and this run has had more"
            )
        self.stages, self.edited, self.waiting = stages, True, False
