"""What the page is told: the parts of the desk that have changed since it was last told."""

from functools import cache
from typing import Any

from gridkit.base.errors import PluginError, plain
from gridkit.contracts.kinds import Renderer
from gridkit.contracts.view import Chart
from gridkit.contracts.web import WebDrawing
from gridkit.mdp.world import World
from gridkit.registry.installed import installed
from gridkit.studio.boards import Allowance, Board, LaneBoard, error_data
from gridkit.studio.desk import Desk, guarded
from gridkit.studio.editing.brushes import brushes
from gridkit.studio.editing.rules import fields
from gridkit.studio.lanes.choosing import catalog, controls
from gridkit.studio.lanes.estimating import EstimatingLane
from gridkit.studio.lanes.lane import Lane, optimum_view

CHART_POINTS, CHART_SECONDS = 200, 0.5
MOST_MODES = 200


@cache
def web_drawing() -> WebDrawing:
    lend = installed().find(Renderer, "html").web
    if lend is None:
        raise PluginError("the renderer 'html' has no drawing code to lend to the studio")
    return lend()


class Teller:
    def __init__(self) -> None:
        self.drawing, self._told = web_drawing(), dict[str, Any]()
        self._truth, self._boards = Board(self.drawing), list[LaneBoard]()
        self._charting = Allowance()
        self._described: World | None = None

    def update(
        self, desk: Desk, mode: int | None, share: float | None, asked: bool, drawing: Allowance
    ) -> dict[str, Any]:
        """`share` is as in `LaneBoard.judge`. Settings change only when the page has `asked`."""
        kept = {board.lane: board for board in self._boards}
        if list(kept) != desk.lanes:
            kept = {}
        self._boards = [kept.get(lane) or LaneBoard(self.drawing, lane) for lane in desk.lanes]
        for board in self._boards:
            board.judge(share)
        with drawing:
            update: dict[str, Any] = {"lanes": [board.data(mode) for board in self._boards]}
        graded = [lane for lane in desk.lanes if not isinstance(lane, EstimatingLane)]
        judge = (graded or desk.lanes)[0]
        if truth := self._truth.truth(judge, self._boards[desk.lanes.index(judge)].mode):
            update["truth"] = truth
        # The answer to an edit does not wait for the charts.
        if share is None or not kept or (not asked and self._charting.due(share, CHART_SECONDS)):
            with self._charting:
                update["charts"] = self._charts(desk.lanes)
        parts = self._settings(desk) if asked else {}
        if (world := desk.lanes[0].world) is not self._described:
            self._described, parts["world"] = world, self._world(desk, world)
        update |= {name: part for name, part in parts.items() if self._told.get(name, ...) != part}
        self._told |= parts
        return update

    def forget(self, name: str) -> None:
        """The page has changed this part itself, and the change may be refused."""
        self._told.pop(name, None)
        self._described = None

    def _settings(self, desk: Desk) -> dict[str, Any]:
        return {
            "catalog": catalog(),
            "setup": desk.setup,
            "typed": desk.typed if desk.text_error else None,
            "textError": error_data(desk.text_error),
            "controls": [{"unit": lane.unit, "options": controls(lane)} for lane in desk.lanes],
        }

    def _world(self, desk: Desk, world: World) -> dict[str, Any]:
        layout = world.layout
        assert layout
        on_path = layout.mode_of[list(optimum_view(world).path)].tolist()
        modes = dict.fromkeys([0, *on_path, *range(min(layout.modes, MOST_MODES))])
        phase = f", in phase {desk.lanes[0].phase}" if desk.map.world.changes else ""
        return {
            "title": plain(world.title or world.name),
            "description": plain(world.description),
            "facts": f"{world.live:,} states{phase}",
            "shape": layout.shape,
            "fields": {plain(label): field[1:] for label, field in fields(world).items()},
            "brushes": {
                name: self.drawing.tile(*brush[:2])
                for name, brush in brushes(world, desk.map.phases).items()
            },
            "modes": [(mode, plain(layout.mode_label(mode))) for mode in list(modes)[:MOST_MODES]],
        }

    def _charts(self, lanes: list[Lane]) -> list[dict[str, Any]]:
        """Those of the same title are drawn as one."""
        found: dict[str, tuple[Chart, list[int]]] = {}
        for number, lane in enumerate(lanes):
            with guarded(lane):
                for own in lane.charts() if lane.steps and not lane.error else ():
                    if len(own.series[0].x):
                        chart, places = found.get(own.title, (own._replace(series=[]), []))
                        series = [*chart.series, own.series[0]._replace(label=lane.setup.algo)]
                        found[own.title] = chart._replace(series=series), [*places, number]
        charts = [self.drawing.chart(chart, CHART_POINTS) for chart, _ in found.values()]
        for drawn, (_, places) in zip(charts, found.values(), strict=True):
            for line, place in zip(drawn["series"], places, strict=True):
                line["place"] = place
        return charts
