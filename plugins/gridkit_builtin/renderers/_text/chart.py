"""Line charts in characters: braille dots where possible, and else a marker for each line."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np

from gridkit.plugin import Bools, Chart, Floats, Series
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._axes import Window, filled
from gridkit_builtin.renderers._curves import mark_words
from gridkit_builtin.renderers._labels import finite_range, short, told_apart
from gridkit_builtin.renderers._text.pen import Panel, Pen, left, size

# The palette's first blue is too dim for thin dots on a dark screen.
SERIES = "#0087ff", *palette.SERIES[1:]
MOST_NOTES = 6
MARKERS = "*o+x#@%="
# The bit of each dot in a braille character, by its row and column.
BRAILLE = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])

Range = tuple[float, float]


def plot(window: Window, pen: Pen, width: int, height: int) -> Panel:
    chart = window.chart
    title = pen.bold(pen.clean(chart.title) + " (log scale)" * chart.log_y)
    ys = np.concatenate([[], *(series.y for series in chart.series)])
    if not np.isfinite(ys).any():
        return [title, pen.dim("nothing finite to plot")]
    edges = [edge for s in chart.series for edge in (s.low, s.high) if edge is not None]
    y_range = low, high = filled(window.y, finite_range(np.concatenate([ys, *edges])))
    x_range = filled(window.x, finite_range(np.concatenate([s.x for s in chart.series])))
    if chart.x_ticks:
        x_range = -0.25, len(chart.x_ticks) - 0.75
    bottom, top = told_apart(low, high)
    labels = [top, *[""] * (height - 2), bottom]
    if chart.log_y:
        chart = chart._replace(series=list(map(_in_powers_of_ten, chart.series)))
        y_range = math.log10(low), math.log10(high)
    if low == high:
        y_range = y_range[0] - 1, y_range[1] + 1
        labels = [short(low) if row == height // 2 else "" for row in range(height)]
    margin = max(map(len, labels))
    width = max(width - margin - 2, 8)
    canvas = _canvas(chart, pen, x_range, y_range, (height, width))
    notes = [window.note] if window.note else []
    rule, (first, last) = pen.glyph("┊", ":"), x_range
    for place, label in chart.marks:
        if first <= place <= last:
            column = canvas[:, round((place - first) / (last - first or 1) * (width - 1))]
            column[column == " "] = pen.dim(rule)
            notes.append(f"{rule} {pen.clean(mark_words(chart, place, label))}")
    lines = [title]
    for label, row in zip(labels, canvas.tolist(), strict=True):
        axis = pen.glyph("┤", "+") if label else pen.glyph("│", "|")
        lines.append(pen.dim(f"{label:>{margin}} {axis}") + "".join(row))
    lines.append(" " * (margin + 1) + pen.dim(pen.glyph("└" + "─" * width, "+" + "-" * width)))
    below = [
        *_x_axis(chart, pen, x_range, width),
        *pen._replace(width=width).keys(notes[:MOST_NOTES]),
    ]
    return lines + [" " * (margin + 2) + pen.dim(line) for line in below]


def legend(chart: Chart, pen: Pen) -> Panel:
    if len(chart.series) < 2:
        return []
    markers = "━" if _in_braille(chart, pen) else MARKERS
    return pen.keys(
        [
            f"{pen.tint(2 * marker, color)} {pen.clean(series.label)}"
            for series, marker, color in zip(chart.series, cycle(markers), cycle(SERIES))
        ]
    )


def _in_powers_of_ten(series: Series) -> Series:
    low, high = (None if edge is None else np.log10(edge) for edge in (series.low, series.high))
    return Series(series.label, series.x, np.log10(series.y), low, high)


def _in_braille(chart: Chart, pen: Pen) -> bool:
    """Dots all look alike, so several lines of them need colour."""
    return pen.unicode and (pen.color or len(chart.series) == 1)


def _canvas(
    chart: Chart, pen: Pen, x_range: Range, y_range: Range, shape: tuple[int, int]
) -> np.ndarray:
    height, width = shape
    canvas = np.full(shape, " ", object)
    styled = list(zip(chart.series, cycle(MARKERS), cycle(SERIES)))
    for series, _, color in styled:
        if series.low is not None and series.high is not None:
            top = _rows(series.x, series.high, x_range, y_range, shape)
            bottom = _rows(series.x, series.low, x_range, y_range, shape)
            canvas[_between(top, bottom, height)] = pen.dim(pen.tint(pen.glyph("·", "."), color))
    taken = np.zeros(shape, bool)
    for number, (series, marker, color) in enumerate(styled):
        if _in_braille(chart, pen):
            rows = _rows(series.x, series.y, x_range, y_range, (4 * height, 2 * width))
            dots = _line(rows, 4 * height).reshape(height, 4, width, 2)
            codes = 0x2800 + (dots * BRAILLE[:, np.newaxis]).sum(axis=(1, 3))
            covered = dots.any(axis=(1, 3))
        else:
            codes = np.full(shape, ord(marker))
            covered = _line(_rows(series.x, series.y, x_range, y_range, shape), height)
        # Lines that coincide take turns, so that none is hidden.
        shown = covered & (~taken | (np.arange(width) % len(styled) == number))
        canvas[shown] = [pen.tint(chr(code), color) for code in codes[shown]]
        taken |= covered
    return canvas


def _rows(x: Floats, y: Floats, x_range: Range, y_range: Range, shape: tuple[int, int]) -> Floats:
    """For each column, the row that the line is in, or NaN where there is no line."""
    (height, width), (first, last), (low, high) = shape, x_range, y_range
    if not len(x):
        return np.full(width, np.nan)
    places = (np.asarray(x) - first) / (last - first or 1) * (width - 1)
    y = np.where(np.isfinite(y), y, np.nan)
    heights = np.interp(np.arange(width), places, y, np.nan, np.nan)
    # A point with no finite neighbour still shows.
    own, lone = places.round().astype(int), ~np.isnan(y)
    lone &= np.isnan(heights[own])
    heights[own[lone]] = y[lone]
    return np.asarray(((high - heights) / (high - low) * (height - 1)).round())


def _line(rows: Floats, height: int) -> Bools:
    """Each column reaches up or down to the one before it, so that steep parts stay joined."""
    before = np.concatenate([rows[:1], rows[:-1]])
    reach = np.where(np.isnan(before), rows, before + np.sign(rows - before))
    return _between(np.minimum(rows, reach), np.maximum(rows, reach), height)


def _between(top: Floats, bottom: Floats, height: int) -> Bools:
    rows = np.arange(height)[:, np.newaxis]
    return (rows >= top) & (rows <= bottom)


def _x_axis(chart: Chart, pen: Pen, x_range: Range, width: int) -> Sequence[str]:
    name, (first, last) = pen.clean(chart.x_label), x_range
    if not chart.x_ticks:
        head, end = short(first), short(last)
        return [left(left(head + " ", (width - size(name)) // 2) + name, width - len(end)) + end]
    ticks = ""
    for place, tick in enumerate(map(pen.clean, chart.x_ticks)):
        centre = round((place - first) / (last - first) * (width - 1))
        start = max(0, min(centre - size(tick) // 2, width - size(tick)))
        if not ticks or start > size(ticks):
            ticks = left(ticks, start) + tick
    return [ticks, " " * ((width - size(name)) // 2) + name]
