"""A view as the data that the page's scripts draw. No learning or planning happens there."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridkit.plugin import Chart, Frame, View, World, plain
from gridkit_builtin.renderers import _palette
from gridkit_builtin.renderers.page_parts.cells import Cells
from gridkit_builtin.renderers.page_parts.packing import COARSE, FINE, Precision, pack, rounded

# These keep a page to about 5 MB. Base64 makes four bytes of every three packed ones.
PACKED_BYTES = 3_500_000
TABLE_NUMBERS = 320_000
BARE_CELLS = 2048**2
CHART_POINTS = 32_768
REPLAY_STEPS = 2000

TIED, FOLLOWED = 1, 2
PALETTE = {
    "values": _palette.VALUES,
    "series": _palette.SERIES,
    "path": _palette.PATH,
    "wrong": _palette.WRONG,
    "unvisited": _palette.UNVISITED,
    "ink": _palette.INK,
}


def recording(view: View) -> dict[str, Any]:
    points = CHART_POINTS // max(1, sum(len(chart.series) for chart in view.charts))
    data: dict[str, Any] = {
        "palette": PALETTE,
        "charts": [_chart(chart, max(points, 2)) for chart in view.charts],
    }
    if view.world is None:
        return data
    cells = Cells(view.world, _cell_limit(view, view.world))
    path = cells.route(view.path if view.world.layout else ())
    data |= {
        "grid": cells.to_dict(),
        "final": _final(view, cells),
        "path": pack(path[(path >= 0) & (np.diff(path, prepend=-1) != 0)]),
        "replays": [
            {
                "episode": int(replay.episode),
                "length": int(replay.length),
                "reward": float(replay.reward),
                "cells": pack(cells.route(replay.states[: REPLAY_STEPS + 1])),
            }
            for replay in view.replays
        ],
    }
    if view.values is not None:
        data["grid"]["noChoice"] = pack(cells.without_choice())
    if view.frames:
        *earlier, last = view.frames
        data["final"] |= {"steps": int(last.steps), "episodes": int(last.episodes)}
        earlier = [frame for frame in earlier if frame.steps < last.steps]
        data["frames"] = _frames_within(PACKED_BYTES - _packed_bytes(data), earlier, cells)
    return data


def _cell_limit(view: View, world: World) -> int:
    per_cell = (view.values is not None) + (view.q is not None) * len(world.actions)
    return max(1, TABLE_NUMBERS // per_cell) if per_cell else BARE_CELLS


def _final(view: View, cells: Cells) -> dict[str, Any]:
    """The tables as the run, solution or evaluation left them."""
    choices = None
    if view.best is not None:
        choices = TIED * view.best.astype(np.uint8)
    if view.policy is not None:
        followed = view.policy[:, None] == np.arange(len(cells.world.actions))
        choices = np.where(
            followed, np.uint8(FOLLOWED), np.uint8(0) if choices is None else choices
        )
    numbers = {
        "values": view.values,
        "q": view.q,
        "exactValues": view.exact_values,
        "exactQ": view.exact_q,
        "visits": view.visits,
    }
    marks = {"choices": choices, "unvisited": view.unvisited, "wrong": view.wrong}
    return (
        {"digits": FINE.digits}
        | {k: pack(rounded(cells.lay_out(v))) for k, v in numbers.items() if v is not None}
        | {k: pack(cells.lay_out(v)) for k, v in marks.items() if v is not None}
    )


def _frames_within(room: int, frames: Sequence[Frame], cells: Cells) -> dict[str, Any] | None:
    """The moments before the last. To fit, they lose digits first, and then some are left out."""
    numbers = sum(np.count_nonzero(frame.q) for frame in frames)
    # A fine number takes five bytes at most.
    precision = FINE if 5 * numbers < room else COARSE
    while frames:
        packed = _frames(frames, cells, precision)
        if (size := _packed_bytes(packed)) <= room:
            return packed
        count = max(0, int(0.95 * len(frames) * room / size))
        frames = [frames[k] for k in np.linspace(0, len(frames), count, endpoint=False, dtype=int)]
    return None


def _frames(frames: Sequence[Frame], cells: Cells, precision: Precision) -> dict[str, Any]:
    tables = [cells.lay_out(frame.q) for frame in frames]
    return {
        "digits": precision.digits,
        "steps": [int(frame.steps) for frame in frames],
        "episodes": [int(frame.episodes) for frame in frames],
        "q": pack(*(rounded(q, precision) for q in tables)),
        # Found before rounding, which would make ties of near misses.
        "choices": pack(*(q == q.max(axis=1, keepdims=True) for q in tables)),
        "visits": pack(*(rounded(cells.lay_out(frame.visits)) for frame in frames)),
    }


def _chart(chart: Chart, points: int) -> dict[str, Any]:
    series = []
    for line in chart.series:
        kept = np.linspace(0, len(line.x) - 1, min(len(line.x), points)).round().astype(int)
        arrays = {k: v for k, v in line._asdict().items() if k != "label" and v is not None}
        packed = {k: pack(rounded(np.asarray(v)[kept])) for k, v in arrays.items()}
        series.append({"label": plain(line.label), **packed})
    return {
        "title": plain(chart.title),
        "xLabel": plain(chart.x_label),
        "yLabel": plain(chart.y_label),
        "xTicks": [plain(tick) for tick in chart.x_ticks],
        "series": series,
    }


def _packed_bytes(data: Any) -> int:
    if isinstance(data, dict | list):
        return sum(map(_packed_bytes, data.values() if isinstance(data, dict) else data))
    return len(data) if isinstance(data, bytes) else 0
