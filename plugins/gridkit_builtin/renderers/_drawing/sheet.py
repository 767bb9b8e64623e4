"""Which panels a view gets, and where they go.

Places are worked out in inches, since the size of a cell decides what can be drawn in it. That
also spares the trial drawing that matplotlib's layout engines need.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gridkit.plugin import Chart, InputError, View
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._drawing import captions
from gridkit_builtin.renderers._drawing.board import MOST_ELONGATED, Board
from gridkit_builtin.renderers._drawing.captions import MARGIN, Block
from gridkit_builtin.renderers._drawing.charts import chart_keys, draw_chart, values_chart
from gridkit_builtin.renderers._drawing.lettering import Lettering
from gridkit_builtin.renderers._drawing.maps import Maps
from gridkit_builtin.renderers._labels import finite_range, is_study
from gridkit_builtin.renderers.figure import Options

LARGEST_CELL, WIDEST_SHEET, TALLEST_MAP = 0.7, 14.0, 7.0
ROW_LABELS, COLOR_BAR, TITLE = 0.4, 0.5, 0.35
STRIP_COLUMNS, MOST_STRIP_ROWS = 30, 16


class Sheet:
    def __init__(self, view: View, options: Options, moving: bool = False) -> None:
        self.moving = moving
        self.view, self.options, self.lettering = view, options, Lettering(view)
        self.names = _panels(view, options.panels)
        pictures = [name for name in self.names if name in ("map", "values", "policy")]
        self.charts = list(view.charts) if "charts" in self.names else []
        if pictures and not (view.world and view.world.layout):
            self.charts.insert(0, values_chart(view))
            pictures = []
        self.pictures = pictures
        self.maps = Maps(view, options) if pictures else None
        self.boards: list[tuple[str, Board]] = []
        self.chart_axes: list[Axes] = []

    def fill(self, figure: Figure) -> Figure:
        """Size an empty figure, and draw everything on it."""
        view, lettering = self.view, self.lettering
        width = 9.0 if len(self.charts) > 1 or "table" in self.names else 6.4
        blocks: list[Block] = []
        if self.maps:
            width, blocks = self._map_blocks(self.maps, width)
        for _, group in groupby(self.charts, _legend_labels):
            blocks += self._chart_blocks(list(group), width)
        if view.table and "table" in self.names:
            blocks.append(captions.table(view.table, lettering, width))
        if self.options.captions:
            say = partial(captions.sentences, lettering=lettering, width=width)
            head = [
                say([view.title], size=14, weight="bold"),
                say(view.facts, size=8.5, color=palette.MUTED),
                Block(0.06),
                say(view.verdict[:1], size=9.5, weight="bold"),
                say(view.verdict[1:], size=9.5),
            ]
            blocks = [Block(0.1), *head, *blocks]
        top = sum(block.height for block in blocks) + 0.2
        figure.set_size_inches(width, top)
        figure.set(layout_engine="none", facecolor="white")
        top -= 0.1
        for block in blocks:
            block.draw(figure, top)
            top -= block.height
        return figure

    def draw_on(self, given: Sequence[Axes]) -> None:
        """One panel on each of the caller's axes, for as long as both last."""
        panels: list[str | Chart] = [*self.pictures, *self.charts]
        if not panels:
            raise InputError("there is no map or chart here to draw on axes")
        for axes, panel in zip(given, panels, strict=False):
            if isinstance(panel, Chart):
                draw_chart(axes, panel, self.lettering)
                if keys := chart_keys(panel, self.lettering):
                    captions.add_legend(axes, keys, self.lettering)
            elif self.maps:
                self._picture(self.maps, panel, axes, range(self.maps.layout.shape[1]))

    def _picture(self, maps: Maps, name: str, axes: Axes, columns: range) -> None:
        board = Board(axes, maps.layout, columns, self.lettering)
        board.frame("" if columns.start else maps.title(name, board))
        maps.draw(name, board)
        self.boards.append((name, board))
        if name == "values" and not columns.start and not maps.font_for_values(board):
            point = 1 / (len(columns) * board.pitch[1])
            place = axes.inset_axes((1 + 8 * point, 0, 7 * point, 1))
            below = finite_range(maps.values)[0] < (maps.scale.vmin or 0)
            axes.figure.colorbar(maps.shades, place, extend="min" if below else "neither")
            place.spines[:].set_visible(False)
            place.tick_params(length=0, labelsize=8, labelcolor=palette.MUTED)

    def _map_blocks(self, maps: Maps, least_width: float) -> tuple[float, list[Block]]:
        """The sheet's width, and rows of maps. A corridor is folded into strips."""
        (rows, all_columns), names = maps.layout.shape, self.pictures
        strips = math.ceil(all_columns / STRIP_COLUMNS)
        if all_columns <= MOST_ELONGATED or strips * (rows + 1) > MOST_STRIP_ROWS:
            strips = 1
        columns = math.ceil(all_columns / strips)
        abreast = len(names) if columns <= max(1.6 * rows, 7) else 1
        gutter = ROW_LABELS + COLOR_BAR * (max(rows, columns) > 14)
        widest = WIDEST_SHEET if abreast > 1 else min(max(9, 0.42 * columns), WIDEST_SHEET)
        room = (widest - 2 * MARGIN) / abreast - gutter
        usual = min(LARGEST_CELL, max(4.2 / max(rows, columns), 0.48))
        cell = min(usual, room / columns, TALLEST_MAP / rows)
        size = columns * cell, rows * cell
        if max(rows, columns) > MOST_ELONGATED * min(rows, columns):
            size = max(size[0], 0.5), max(size[1], 0.5)
        width = max(least_width, abreast * (size[0] + gutter) + 2 * MARGIN)
        slot = (width - 2 * MARGIN) / abreast

        def draw(figure: Figure, top: float, row: list[str], shown: range) -> None:
            for place, name in enumerate(row):
                left = MARGIN + place * slot + ROW_LABELS + (slot - gutter - size[0]) / 2
                axes = _add_axes(figure, left, top, size[0] * len(shown) / columns, size[1])
                self._picture(maps, name, axes, shown)

        blocks = []
        for first in range(0, len(names), abreast):
            blocks.append(Block(TITLE + 0.05))
            for start in range(0, all_columns, columns):
                shown = range(start, min(start + columns, all_columns))
                strip = partial(draw, row=names[first : first + abreast], shown=shown)
                blocks.append(Block(size[1] + 0.25 + 0.12 * any(maps.layout.wind), strip))
        keys = maps.keys(self.lettering, "policy" in names, self.moving)
        return width, [*blocks, captions.legend(keys, self.lettering, width)]

    def _chart_blocks(self, charts: list[Chart], width: float) -> list[Block]:
        abreast = min(len(charts), 3 if len(charts) == 3 else 2)
        slot, height = (width - 2 * MARGIN) / abreast, 1.5 if self.maps else 2.5

        def draw(figure: Figure, top: float, row: list[Chart]) -> None:
            for place, chart in enumerate(row):
                axes = _add_axes(figure, MARGIN + place * slot + 0.6, top, slot - 0.75, height)
                draw_chart(axes, chart, self.lettering)
                self.chart_axes.append(axes)

        blocks = []
        for first in range(0, len(charts), abreast):
            row = charts[first : first + abreast]
            below = 0.65 if any(chart.x_ticks for chart in row) else 0.45
            blocks += [Block(TITLE + 0.05), Block(height + below, partial(draw, row=row))]
        keys = chart_keys(charts[0], self.lettering)
        return [*blocks, captions.legend(keys, self.lettering, width)]


def _panels(view: View, asked: str) -> list[str]:
    has_map = bool(view.world and view.world.layout)
    present = {
        "map": has_map,
        "values": view.world is not None and view.values is not None,
        "policy": has_map and view.policy is not None,
        "charts": bool(view.charts),
        "table": view.table is not None,
    }
    names = [name for name, there in present.items() if there]
    if asked == "auto":
        bare = view.values is None and view.policy is None and not is_study(view)
        return [name for name in names if name != "map" or bare]
    chosen = list(dict.fromkeys(name.strip() for name in asked.split(",")))
    for name in chosen:
        if name not in names:
            fix = f"Choose from: {', '.join(names or ['auto'])}."
            raise InputError(f"there is no panel '{name}' to draw here", fix)
    return chosen


def _legend_labels(chart: Chart) -> list[str]:
    return [series.label for series in chart.series] if len(chart.series) > 1 else []


def _add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches()
    place = left / across, (top - height) / up, width / across, height / up
    return figure.add_axes(place, facecolor="white")
