"""One planner on one world, a round at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.base.blame import blame
from gridkit.base.progress import Progress, report
from gridkit.contracts.options import build
from gridkit.contracts.planner import Planner
from gridkit.contracts.view import Frame
from gridkit.mdp.matching import counterparts
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum
from gridkit.planning.problem import TIE, one_hot
from gridkit.planning.textbook import MAX_SWEEPS, is_still
from gridkit.registry.installed import installed
from gridkit.registry.specs import label, own_options
from gridkit.rounds.beginning import begin
from gridkit.rounds.history import History
from gridkit.rounds.judging import Evidence, Judgement, judge, tolerance
from gridkit.rounds.rules import Rule
from gridkit.training.engine import Engine
from gridkit.training.generators import Generators, in_place
from gridkit.training.sources import find_sources

# Values that are still but wrong get a few more rounds, in case a round skips some states.
STILL_ROUNDS = 10
# A planner is stopped unless its mean error falls to this share, again and again, in good time.
PROGRESS, PATIENCE, PATIENCE_PER_STEP = 0.8, 2000, 4
RUNAWAY = 1e9


class Planning:
    def __init__(
        self,
        world: World,
        planner: str | Planner,
        options: Mapping[str, Any] | None = None,
        policy: Floats | None = None,
        values: Floats | None = None,
        engine: Engine = "auto",
    ) -> None:
        """`policy` is the first one's [live, action] chances, and `values` are [state]."""
        self.world, self.engine = world, engine
        self.planner = planner = installed().find(Planner, planner)
        self.given = own_options(planner.options, options or {})
        chosen = build(planner.options, self.given, planner.name)
        self.exact = exact = exact_optimum(world)
        truth = exact.problem.true(exact.values)
        self.truth = np.where(np.isfinite(truth), truth, 0.0)
        self.plan, mixed, self.remark = begin(world, exact.limits, chosen, policy, values)

        self.history = History(world, exact.limits, exact, label(planner.name, self.given), "round")
        self.history.mixed = mixed
        self.history.keeps_policy = planner.evaluate is not None
        culprit = f"the planner '{planner.name}'"
        draws = Generators(0, sources) if any(sources := find_sources(planner)) else None
        functions = filter(None, (planner.improve, planner.evaluate))
        self.rules = [Rule(function, culprit, engine, draws) for function in functions]
        with blame(culprit), in_place(draws):
            self.plan.memory = planner.memory(self.plan) if planner.memory else None
        self.values = self.plan.v.copy()
        if planner.evaluate and mixed is None:
            self.rules[-1](self.plan)

        distance = int(world.table.goal_distance.max())
        self.patience = max(PATIENCE, PATIENCE_PER_STEP * distance if distance > 0 else world.live)
        self.limit = MAX_SWEEPS
        self.round, self.over, self.still_rounds = 0, False, 0
        self._size = float(np.abs(self.truth).max())
        self._runaway = RUNAWAY * (1 + self._size + np.abs(self.values).max())
        self._runaway += RUNAWAY * np.abs(self.history.problem.expected_reward).max()
        self._gained = 0, np.inf
        self._record()

    def step(self) -> None:
        """Make one round. `over` says when more would be of no use."""
        self.round = self.plan.round = self.round + 1
        for rule in self.rules:
            rule(self.plan)
        self._record()

    def run(self, rounds: int | None = None) -> None:
        """Go on until it is over, or to this round at most."""
        if rounds is not None:  # whoever asks for so many wants them, however slow
            self.patience = self.limit = rounds + 1
        with Progress("planning", None):
            while not self.over and self.round != rounds:
                self.step()
                report(f"round {self.round:,}, error {self.error:.3g}")

    def _record(self) -> None:
        history, policy = self.history, self.plan.policy
        self._before, self.values = self.values, self.plan.v.copy()
        with np.errstate(all="ignore"):
            errors = np.abs(self.values - self.truth)
            self.error = float(errors.max())
            change = float(np.abs(self.values - self._before).max()) if self.round else np.nan
            if self.round and (policy == history.last.policy).all():
                policy = history.last.policy
            else:
                history.keeps_policy |= self.round > 0
                policy = policy.copy()
            history.add(self.values, policy, change, self.error)
            if (total := errors.sum()) < PROGRESS * self._gained[1]:
                self._gained = self.round, total
        still = is_still(change, self._size, self.world.gamma)
        self.still_rounds = self.still_rounds + 1 if still else 0
        settled = still and (errors <= tolerance(self.exact, self.truth)).all()
        hopeless = self.round - self._gained[0] >= self.patience or self.round >= self.limit
        self.over = bool(settled or hopeless or self.still_rounds >= STILL_ROUNDS or self._diverged)

    @property
    def _diverged(self) -> bool:
        return not self.error < self._runaway

    def frame(self) -> Frame:
        return self.history.frame(self.history.last)

    def verdict(self) -> Judgement:
        policy = self.history.last.policy if self.history.keeps_policy else None
        tables = self.truth, self._before, self.values, policy
        return judge(
            Evidence(self.world, self.exact, self.plan, *tables, self.round, self._ending())
        )

    def _ending(self) -> str:
        if self._diverged:
            return "diverged"
        if not self.over:
            return "stopped"
        if self.still_rounds:
            return "still"
        rises = np.diff([row.error for row in self.history.numbers[self.round // 2 :]])
        return "slow" if (rises <= TIE * self._size).all() else "moving"

    def moved_to(self, world: World) -> "Planning":
        """The same planner on a changed world, going on from each state's value and action."""
        old = counterparts(world, self.world)
        values = world.for_all_states(np.where(old >= 0, self.values[old], 0.0), 0.0)
        values = np.zeros(world.states) if self._diverged else values
        chances = None
        if self.history.keeps_policy and world.actions == self.world.actions:
            actions = np.where(old >= 0, self.plan.policy[old], 0)
            chances = one_hot(actions, len(world.actions)).astype(float)
        return Planning(world, self.planner, self.given, chances, values, self.engine)
