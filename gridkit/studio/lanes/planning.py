"""The lane of a planner, a round at a time."""

from typing import Any

import numpy as np

from gridkit.base.display import Viewable
from gridkit.contracts.options import build
from gridkit.contracts.planner import Planner
from gridkit.contracts.view import Chart, Series, View
from gridkit.mdp.world import World
from gridkit.planning.problem import chosen, row_max
from gridkit.planning.route import find_route
from gridkit.rounds.planning import Planning
from gridkit.studio.editing.reading import Map
from gridkit.studio.lanes.lane import Judgement, Lane, Repeat, Watch
from gridkit.studio.lanes.options import read_options
from gridkit.studio.lanes.repeating import flags, no_command
from gridkit.studio.lanes.timeline import keys_of, same_rules
from gridkit.studio.setups import LaneSetup


class _Drawn(Viewable):
    def __init__(self, view: View) -> None:
        self._view = view

    def view(self) -> View:
        return self._view


def _alike(old: World, new: World) -> bool:
    """A change to a later phase leaves the rules alone, but can renumber the states."""
    assert old.layout and new.layout
    numbered_alike = np.array_equal(old.layout.cell_of, new.layout.cell_of)
    return numbered_alike and same_rules(keys_of(old), keys_of(new))


class PlanningLane(Lane):
    unit, phase = "round", 0

    def __init__(self, setup: LaneSetup, map: Map, planner: Planner) -> None:
        super().__init__(setup, map)
        self.planning = Planning(self.world, planner, read_options(setup))

    @property
    def _moved(self) -> bool:
        return self.steps != self.planning.round

    def follow(self, map: Map) -> None:
        self.map, old = map, self.planning
        if not self.steps:
            self.planning = Planning(self.world, old.planner, old.given)
        elif not _alike(old.world, self.world):
            self.planning, self.over = old.moved_to(self.world), ""

    def advance(
        self, count: int, watch: Watch = Watch.NOTHING, to_episode_end: bool = False
    ) -> None:
        for _ in range(count):
            if not self.planning.over:
                self.planning.step()
                self.steps += 1
        self.over = "Its values no longer change." * self.planning.over

    def settings(self) -> dict[str, Any]:
        planner = self.planning.planner
        return dict(build(planner.options, self.planning.given, planner.name)._asdict())

    def tables(self) -> View:
        frame = self.planning.frame()
        assert frame.policy is not None
        best = frame.q == row_max(frame.q)[:, None]
        best &= not self.planning.history.keeps_policy  # a policy of its own has no ties
        return View("", values=frame.values, q=frame.q, policy=frame.policy, best=best)

    def judge(self, fully: bool) -> Judgement:
        planning, world, policy = self.planning, self.world, self.planning.frame().policy
        assert policy is not None
        live = policy[: world.live]
        wrong = (live >= 0) & ~chosen(planning.exact.best, np.maximum(live, 0))
        figures = {"rounds": f"{self.steps:,}", "largest error": f"{planning.error:.3g}"}
        figures["wrong cells"] = f"{(wrong & world.table.reachable).sum():,}" if self.steps else "–"
        if not self.steps:
            return Judgement(["It has not begun.", "Press Play, or Sweep."], figures)
        path, marks = find_route(world.table, live).states, world.for_all_states(wrong, False)
        if not planning.over:
            start = world.table.at_start(planning.values)
            best = planning.exact.start_value
            line = f"The start's value is {start:.4g} so far; the best is {best:.4g}."
            return Judgement([line], figures, "open", marks, path)
        outcome, lines = planning.verdict()
        return Judgement(lines, figures, "right" if outcome == "right" else "wrong", marks, path)

    def charts(self) -> list[Chart]:
        chart = self.planning.history.charts()[0]
        _, x, y, *_ = chart.series[0]
        return [chart._replace(series=[Series("", x + self.steps - self.planning.round, y)])]

    def answer(self) -> Viewable:
        world, truth, history = self.world, self.truth(), self.planning.history
        view = self.tables()._replace(
            title=f"{world.title or world.name}: {self.setup.algo}",
            facts=[world.describe()],
            verdict=self.judge(True).lines,
            world=world,
            exact_values=truth.values,
            exact_q=truth.q,
            charts=history.charts(),
            frames=history.frames(),
        )
        return _Drawn(view)

    def repeat(self) -> Repeat:
        planning = self.planning
        if self._moved:
            return no_command(
                self.map.text, "the planner went on from its values on an earlier map"
            )
        rounds = ["--rounds", str(self.steps)] * bool(self.steps and not planning.over)
        arguments = ["solve", "", "--method", self.setup.algo, *rounds, *flags(planning.given)]
        return Repeat(arguments, self.map.text, "")
