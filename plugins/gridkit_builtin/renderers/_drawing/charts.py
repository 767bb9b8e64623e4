"""Line charts, with bands and with the points before smoothing."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from gridkit.plugin import Chart, Floats, Series
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._axes import OPEN, Window, filled
from gridkit_builtin.renderers._curves import mark_words
from gridkit_builtin.renderers._drawing.lettering import Lettering, text_width
from gridkit_builtin.renderers._labels import finite_range, short

STYLES: list[dict[str, Any]] = [
    {"color": color, "linestyle": dashes, "linewidth": 1.6, "markersize": 3}
    for dashes, color in product(["-", "--", ":", "-."], palette.SERIES)
]
MOST_MARKED_POINTS = 25
MOST_NAMED_MARKS = 8


def draw_chart(axes: Axes, window: Window, lettering: Lettering) -> None:
    chart = window.chart
    for number, series in enumerate(chart.series):
        style = STYLES[number % len(STYLES)]
        style = style | {"drawstyle": "steps-mid"} if chart.y_label == "action" else style
        if hidden := sum(_coincide(series, other) for other in chart.series[:number]):
            style = style | {"linestyle": (0, (3, 3 * hidden)), "markersize": 2}
        _draw_series(axes, series, style, bool(chart.x_ticks))
    _limit(axes, window)
    if window.note:
        place = {"xy": (1, 0), "xycoords": "axes fraction", "textcoords": "offset points"}
        style = lettering.style(7, palette.MUTED, ha="right", va="top", **place)
        axes.annotate(window.note, xytext=(0, -27), **style)
    _draw_marks(axes, chart, lettering)
    inches = axes.bbox.width / axes.figure.dpi
    _entitle(axes, chart.title, lettering, inches + 0.2)
    axes.set_xlabel(lettering.clean(chart.x_label), **lettering.style(9, palette.MUTED))
    axes.set_ylabel(lettering.clean(chart.y_label), **lettering.style(9, palette.MUTED))
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(palette.UNVISITED)
    axes.tick_params(length=0, labelsize=8, labelcolor=palette.MUTED)
    axes.grid(axis="y", color="#e7e9ec", linewidth=0.8)
    axes.set_axisbelow(True)
    if chart.log_y:
        axes.tick_params(which="minor", length=0, labelsize=7, labelcolor=palette.MUTED)
    else:
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(partial(_height, axes)))
    if chart.x_ticks:
        _name_ticks(axes, chart, lettering, inches)
    else:
        whole = all((np.asarray(series.x) % 1 == 0).all() for series in chart.series)
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
        axes.xaxis.set_major_formatter(FuncFormatter(partial(_amount, axes)))
    if not any(np.isfinite(series.y).any() for series in chart.series):
        style = lettering.style(9, palette.MUTED, transform=axes.transAxes)
        axes.text(0.5, 0.5, "nothing finite to plot", ha="center", **style)


def chart_keys(chart: Chart, lettering: Lettering) -> list[tuple[Artist, str]]:
    """What the legend shows. A lone line is named by its chart."""
    return [
        (Line2D([], [], **STYLES[number % len(STYLES)]), lettering.clean(series.label))
        for number, series in enumerate(chart.series if len(chart.series) > 1 else ())
    ]


def _limit(axes: Axes, window: Window) -> None:
    if window.chart.log_y:
        axes.set_yscale("log")
    elif window.y == OPEN and not window.whole:
        _leave_out_raw_spikes(axes, window.chart)
    if (xs := np.concatenate([[], *(s.x for s in window.chart.series)])).size:
        # Points that have no value still belong on the axis, so that charts line up.
        axes.update_datalim([(xs.min(), 1), (xs.max(), 1)], updatey=False)
        axes.autoscale_view(scaley=False)
    if window.x != OPEN:
        axes.set_xlim(filled(window.x, axes.get_xlim()))
    if window.y != OPEN:
        low, high = filled(window.y, axes.get_ylim())
        room = (high - low) / 20 * bool(window.note and not window.chart.log_y)
        axes.set_ylim(low - room, high + room)


def _draw_marks(axes: Axes, chart: Chart, lettering: Lettering) -> None:
    """A lone label stands on the side that has more room. Several run along their lines."""
    for x, label in chart.marks:
        axes.axvline(x, color=palette.MUTED, linewidth=0.9, linestyle=(0, (4, 3)))
        if len(chart.marks) <= MOST_NAMED_MARKS:
            alone = len(chart.marks) == 1
            side = 1 if x < np.mean(axes.get_xlim()) or not alone else -1
            style = lettering.style(8, palette.MUTED, ha="left" if side > 0 else "right", va="top")
            style["bbox"] = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5}
            style |= {"xycoords": axes.get_xaxis_transform(), "textcoords": "offset points"}
            words = lettering.clean(mark_words(chart, x, label) if alone else label)
            axes.annotate(words, (x, 0.85), (3 * side, 0), rotation=0 if alone else 90, **style)


def _entitle(axes: Axes, title: str, lettering: Lettering, inches: float) -> None:
    """A long title breaks before its remark in brackets, if it has one."""
    head, bracket, remark = title.partition(" (")
    lines = lettering.wrap(title, 10.5, inches)
    if len(lines) > 1 and bracket and len(lettering.wrap(head, 9.5, inches)) == 1:
        lines = [lettering.clean(head), *lettering.wrap(f"({remark}", 9.5, inches, 1)]
    elif len(lines) > 1:
        lines = lettering.wrap(title, 9.5, inches, 2)
    size = 10.5 if text_width(title, 10.5) <= inches else 9.5
    axes.set_title("\n".join(lines), loc="left", y=1, **lettering.style(size))


def _height(axes: Axes, value: float, _: int) -> str:
    """In full. matplotlib would set an offset or a factor apart, under the title."""
    rounding = 1e-9 * float(np.ptp(axes.get_ylim()))
    return f"{value if abs(value) > rounding else 0:.12g}".replace("-", "−")


def _amount(axes: Axes, x: float, _: object) -> str:
    """One style for a whole axis, and digits enough for a narrow one."""
    low, high = axes.get_xlim()
    if max(abs(low), abs(high)) < 1e5 or high - low < abs(high) / 10:
        return f"{x:z,.10g}"
    return short(x)


def _draw_series(axes: Axes, series: Series, style: dict[str, Any], named: bool) -> None:
    x, y, color = series.x, _gaps(series.y), style["color"]
    if series.raw is not None:
        axes.plot(x, _gaps(series.raw), color=color, alpha=0.2 if len(x) < 500 else 0.1, lw=0.6)
    if series.low is not None and series.high is not None:
        low, high = _gaps(series.low), _gaps(series.high)
        axes.fill_between(x, low, high, color=color, alpha=0.18, linewidth=0)
        if named or len(x) == 1:
            axes.vlines(x, low, high, color=color, alpha=0.6, linewidth=1)
    # A point with no finite neighbour has no line to show it.
    absent = np.pad(np.isnan(y), 1, constant_values=True)
    marked = (absent[:-2] & absent[2:]) | (named or len(x) <= MOST_MARKED_POINTS)
    axes.plot(x, y, marker="o", markevery=marked, label=series.label, **style)


def _coincide(series: Series, other: Series) -> bool:
    """Whether one would hide most of the other, and so must be drawn with gaps."""
    shared = min(len(series.y), len(other.y))
    low, high = finite_range(series.y)
    same = np.isclose(series.y[:shared], other.y[:shared], rtol=0, atol=(high - low) / 1e6)
    return 2 * int((same & (series.x[:shared] == other.x[:shared])).sum()) > len(other.y)


def _gaps(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _leave_out_raw_spikes(axes: Axes, chart: Chart) -> None:
    """One terrible episode would flatten the smoothed curve."""
    if any(series.raw is not None for series in chart.series):
        low, high = finite_range(np.concatenate([series.y for series in chart.series]))
        if room := (high - low) / 2:
            bottom, top = axes.get_ylim()
            axes.set_ylim(max(bottom, low - room), min(top, high + room))


def _name_ticks(axes: Axes, chart: Chart, lettering: Lettering, inches: float) -> None:
    count = len(chart.x_ticks)
    every = max(1, round(count * 0.6 / inches))
    room = inches * every / count
    names = [lettering.clean(name) for name in chart.x_ticks[::every]]
    size = 8 if max(text_width(name, 8) for name in names) < room else 7
    names = ["\n".join(lettering.wrap(name, size, room, 3)) for name in names]
    axes.set_xticks(range(0, count, every), names, **lettering.style(size, palette.MUTED))
    axes.set_xlim(-0.5, count - 0.5)
