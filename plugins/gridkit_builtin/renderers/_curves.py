"""What part of a chart is worth showing, and on what scale."""

from collections.abc import Sequence

import numpy as np

from gridkit.plugin import Chart, Floats, Series
from gridkit_builtin.renderers._labels import finite_range

DIVERGED = 1e12
# The first points are left out if they would make the axis this many times as long.
DWARFS = 5
# Lines differ by this share of their size, and are level within this share of their axis.
APART, LEVEL = 0.02, 0.03
CUT_NOTE = "early points are off the axis"


def tamed(chart: Chart) -> Chart:
    """A curve that diverges is drawn by its logarithm, and marked where it stops being finite."""
    marks = list(chart.marks)
    for series in () if chart.x_ticks or not _runs_along_training(chart) else chart.series:
        finite = np.flatnonzero(np.isfinite(series.y))
        if len(finite) and finite[-1] + 1 < len(series.y):
            lost = np.isinf(series.y[finite[-1] + 1]) or abs(series.y[finite[-1]]) > DIVERGED
            marks += [(float(series.x[finite[-1] + 1]), "diverged")] * bool(lost)
    chart = chart._replace(marks=marks)
    ends = finite_range(np.concatenate([[], *(series.y for series in chart.series)]))
    if max(map(abs, ends)) < DIVERGED:
        return chart
    lines = [
        Series(s.label, s.x, _logarithm(s.y), *(y if y is None else _logarithm(y) for y in s[3:]))
        for s in chart.series
    ]
    title, label = f"{chart.title}, in powers of ten", f"log10 of {chart.y_label or 'size'}"
    return chart._replace(title=title, y_label=label, series=lines)


def focus(chart: Chart) -> tuple[float, float] | None:
    """The heights at which learners differ, if their first episodes would dwarf those."""
    lines = [series for series in chart.series if len(series.x) >= 10]
    # A share is read against the whole.
    if not lines or chart.x_ticks or chart.y_label == "percent" or not _runs_along_training(chart):
        return None
    begin = _when_apart(lines) if len(lines) > 1 else _when_under_way(lines[0])
    if begin is None:
        return None
    begin = min([begin, *(place for place, _ in chart.marks)])
    low, high = finite_range(np.concatenate([s.y[s.x >= begin] for s in lines]))
    least, most = finite_range(np.concatenate([s.y for s in lines]))
    if not 0 < DWARFS * (high - low) < most - least:
        return None
    edges = [edge for s in lines for edge in (s.y, s.low, s.high) if edge is not None]
    bottom, top = finite_range(np.concatenate(edges))
    room = (high - low) / 4
    return max(bottom, low - room), min(top, high + room)


def _when_apart(lines: Sequence[Series]) -> float | None:
    """Soon after the lines begin to differ. None if they never do, when a zoom would show noise."""
    x = lines[0].x

    def stack(name: str) -> Floats:
        own = [s.y if getattr(s, name) is None else getattr(s, name) for s in lines]
        return np.array([np.interp(x, s.x, y) for s, y in zip(lines, own, strict=True)])

    ys, lows, highs = stack("y"), stack("low"), stack("high")
    with np.errstate(invalid="ignore", over="ignore"):
        apart = lows.max(axis=0) - highs.min(axis=0) > APART * np.abs(ys).min(axis=0)
        late = ys[:, len(x) // 2 :].mean(axis=1)
        if not apart.any() and not np.ptp(late) > APART * np.abs(late).min():
            return None
    return _along(x[apart] if apart.any() else x, 0.15)


def _when_under_way(line: Series) -> float | None:
    """After one learner's very first episodes, if it is then still learning."""
    begin = _along(line.x, 0.05)
    low, high = finite_range(line.y[line.x >= begin])
    return begin if line.raw is not None and high - low > abs(line.y[-1]) / 2 else None


def _along(x: Floats, share: float) -> float:
    """A quantile of rising numbers. numpy's own imports enough to slow a short command by 4%."""
    return float(np.interp(share * (len(x) - 1), np.arange(len(x)), x))


def settled_by(chart: Chart) -> float | None:
    """Where the x axis can end, if from early on the learners' curves are level and alike."""
    lines = chart.series
    if len(lines) < 2 or chart.x_ticks or chart.marks or not _runs_along_training(chart):
        return None
    x, y = np.concatenate([s.x for s in lines]), np.concatenate([s.y for s in lines])
    if len({line.x[-1] for line in lines if len(line.x) >= 10}) != 1:
        return None
    low, high = finite_range(y)
    with np.errstate(invalid="ignore"):
        moving = ~(np.abs(y - y[-1]) <= LEVEL * (high - low))
    if not moving.any() or moving[x == x.max()].any():
        return None
    end = x[x >= 2 * x[x > x[moving].max()].min()]
    return float(end.min()) if len(end) and end.min() < x.max() / 2 else None


def legend_groups(charts: Sequence[Chart]) -> list[tuple[list[Chart], Chart]]:
    """Neighbours that can share a legend, each group with the chart that has all of its lines."""
    groups: list[tuple[list[Chart], Chart]] = []
    for chart in charts:
        group, keyed = groups[-1] if groups else ([], chart)
        fewer, more = sorted([keyed, chart], key=lambda own: len(own.series))
        alike = all(a.label == b.label for a, b in zip(fewer.series, more.series, strict=False))
        if groups and (alike or len(more.series) < 2):
            groups[-1] = [*group, chart], more
        else:
            groups.append(([chart], chart))
    return groups


def mark_words(chart: Chart, place: float, label: str) -> str:
    """Such as "phase 1 begins at step 1,000"."""
    unit = chart.x_label.removesuffix("s") if _runs_along_training(chart) else chart.x_label
    return f"{label} at {unit} {place:,.12g}"


def _runs_along_training(chart: Chart) -> bool:
    return chart.x_label.removesuffix("s") in ("episode", "step", "sweep")


def _logarithm(numbers: Floats) -> Floats:
    return np.asarray(np.sign(numbers) * np.log10(1 + np.abs(numbers)))
