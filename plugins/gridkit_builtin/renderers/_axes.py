"""A chart's axes: the limits and the scale that were asked for, or else those that show most."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridkit.plugin import Chart, Floats, InputError, Series
from gridkit_builtin.renderers._curves import CUT_NOTE, focus, settled_by, tamed
from gridkit_builtin.renderers._labels import finite_range
from gridkit_builtin.renderers._options import Limits, Shared

Ends = tuple[float | None, float | None]
OPEN: Ends = None, None
ROUNDING = 1e-13
LEVEL = 1e-9
"""Numbers within this share of each other are tied, as they are for the solver."""


class Window(NamedTuple):
    chart: Chart
    """With only the points that can be shown. `log_y` is settled."""
    x: Ends
    y: Ends
    """An end that is None follows the points."""
    note: str = ""
    """What was left off an axis, unasked."""
    whole: bool = False


def window(chart: Chart, options: Shared) -> Window:
    x, y = _ends("xlim", options.xlim), _ends("ylim", options.ylim)
    if chart.x_ticks:  # settings have names, and no amounts to limit
        x = OPEN
    note = ""
    unasked = x == y == OPEN and not (options.whole_axis or chart.log_y or options.yscale == "log")
    if unasked and not focus(chart) and (end := settled_by(chart)):
        x, note = (None, end), "the curves stay level from there on"
    if x != OPEN:
        low, high = filled(x, (-math.inf, math.inf))
        marks = [mark for mark in chart.marks if low <= mark[0] <= high]
        chart = chart._replace(series=[_between(s, low, high) for s in chart.series], marks=marks)
    log = options.yscale == "log"
    if chart.log_y and not options.yscale and all(end is None or end > 0 for end in y):
        log = any((series.y > ROUNDING).any() for series in chart.series)
    chart = chart._replace(log_y=log)
    if log:
        return _on_log_scale(chart, x, y)
    chart = _levelled(tamed(chart)) if y == OPEN else chart
    if y == OPEN and not (options.whole_axis or note) and (cut := focus(chart)):
        return Window(chart, x, cut, CUT_NOTE)
    return Window(chart, x, y, note, options.whole_axis)


def filled(ends: Ends, usual: tuple[float, float]) -> tuple[float, float]:
    """Open ends take the usual values, unless those lie beyond the other end."""
    low, high = (own if end is None else end for end, own in zip(ends, usual, strict=True))
    if low < high or ends == OPEN:
        return low, high
    return (low, low + (abs(low) or 1)) if ends[1] is None else (high - (abs(high) / 2 or 1), high)


def _ends(name: str, given: Limits | None) -> Ends:
    if given is None:
        return OPEN
    typed = str(given).strip("()[] ")
    parts = given if isinstance(given, list) else re.split(":" if ":" in typed else ",", typed)
    try:
        texts = (str("" if part is None else part).replace("−", "-").strip() for part in parts)
        low, high = (float(text) if text else None for text in texts)
    except ValueError:
        low = high = math.nan
    ends = [end for end in (low, high) if end is not None]
    if not all(abs(end) < 1e300 for end in ends) or (len(ends) == 2 and ends[0] >= ends[1]):
        fix = f"For example: -p {name}=0:100. Leave an end out to keep it: -p {name}=0:"
        raise InputError(f"{name} must be LOW:HIGH, with LOW below HIGH, not {given!r}", fix)
    return low, high


def _levelled(chart: Chart) -> Chart:
    """If nothing moves but the last digits, an axis would magnify them to fill the chart."""
    columns = [own for s in chart.series for own in (s.y, *s[3:]) if own is not None]
    low, high = finite_range(np.concatenate([[], *columns]))
    if not 0 < high - low <= LEVEL * abs(high):
        return chart

    def level(own: Floats) -> Floats:
        return np.where(np.isfinite(own), high, own)

    return chart._replace(series=[_with_heights(series, level) for series in chart.series])


def _with_heights(series: Series, change: Callable[[Floats], Floats]) -> Series:
    others = (None if own is None else change(own) for own in series[3:])
    return Series(series.label, series.x, change(series.y), *others)


def _on_log_scale(chart: Chart, x: Ends, y: Ends) -> Window:
    """Zero has no place there, and nor has mere rounding. A line leaves the axis to reach them."""
    ys = np.concatenate([[], *(series.y for series in chart.series)])
    most = finite_range(ys)[1]
    if most <= 0 or any(end is not None and end <= 0 for end in y):
        problem = "a ylim above 0" if most > 0 else f"numbers above 0, and '{chart.title}' has none"
        fix = "Give -p yscale=linear, or pick another chart with -p chart=NAME."
        raise InputError(f"a log scale needs {problem}", fix)
    rounding = ROUNDING * min(most, 100) if y[0] is None else 0
    least = min(ys[ys > rounding].min(), y[0] or math.inf)

    def raised(own: Floats) -> Floats:
        return np.where(own <= rounding, least / 1e6, own)

    lines = [_with_heights(series, raised) for series in chart.series]
    note = "0 and below are off the axis" if (ys < 0).any() else "0 is off the axis"
    bottom = min(least, y[1] or math.inf) / 2 if y[0] is None else y[0]
    return Window(
        chart._replace(series=lines), x, (bottom, y[1]), note * bool((ys <= rounding).any())
    )


def _between(series: Series, low: float, high: float) -> Series:
    """A line that crosses a limit is cut exactly there."""
    x = np.asarray(series.x, float)
    if not len(x):
        return series
    crossed = [end for end in (low, high) if x[0] < end < x[-1]]
    kept = np.union1d(x[(low <= x) & (x <= high)], crossed)
    rest = (None if y is None else np.interp(kept, x, y) for y in series[3:])
    return Series(series.label, kept, np.interp(kept, x, series.y), *rest)
