"""Tidy CSV: a header, then one row for each observation."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gridkit.base.errors import InputError, plain
from gridkit.base.files import PathLike, write_atomically
from gridkit.base.progress import stage
from gridkit.contracts.view import View
from gridkit.mdp.world import World
from gridkit.results.columns import CURVE_COLUMNS, action_columns, curve_columns, state_columns

BLOCK_ROWS = 20_000
"""Rows are spelled this many at a time, so that their cells stay in the processor's cache."""


@stage("writing")
def export_csv(answer: Any, path: PathLike) -> None:
    """The answer's main table, unless the file's name ends in curves.csv or summary.csv."""
    wanted = re.split(r"[._ -]", Path(path).stem.lower())[-1]
    if wanted in ("curves", "curve"):
        parts = _curves(answer.view())
    elif hasattr(answer, "summary_rows"):
        parts = _named(answer.summary_rows() if wanted == "summary" else answer.rows())
    elif (view := answer.view()).table and (wanted == "summary" or view.values is None):
        parts = [csv_lines([view.table.header, *view.table.rows])]
    elif view.world and view.values is not None:
        parts = _states(view, view.world)
    else:
        raise InputError(f"there are no numbers to write to {path}", "Try: gridkit solve MAP")
    write_atomically(path, parts)


def csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet would run text that starts like a formula.
        text = plain(value)
        formula = text.lstrip().startswith(tuple("=+-@＝＋－＠"))
        return f"'{text}" if formula and not re.fullmatch(r"-?[\d.]+(e[+-]\d+)?", text) else text
    return "" if value != value else value


def _named(rows: Iterator[Mapping[str, Any]]) -> Iterable[bytes]:
    first = next(rows)
    return [csv_lines(chain([first.keys(), first.values()], (row.values() for row in rows)))]


def _curves(view: View) -> Iterable[bytes]:
    if not view.charts:
        raise InputError(
            "there are no curves to write", "Curves come from training that finished an episode."
        )
    yield csv_lines([CURVE_COLUMNS])
    for columns in curve_columns(view):
        if len(columns["x"]):
            yield _joined(map(_spelled, columns.values()))


def _states(view: View, world: World) -> Iterable[bytes]:
    """A row for each action in each state that has actions; or each state, if only values exist."""
    by_state, by_action = state_columns(view, world), action_columns(view, world)
    # Here `action` names a row, so what describes the state's own action is left to `followed`.
    names = {"visits": "state_visits", "action": None, "wrong": None, "tile": None}
    by_state = {name: c for key, c in by_state.items() if (name := names.get(key, key))}
    yield csv_lines([[*by_state, *by_action]])
    actions = len(world.actions) if by_action else 1
    for first in range(0, world.live, size := BLOCK_ROWS // actions):
        block = slice(first, first + size)
        cells = (_spelled(column[block]) for column in by_state.values())
        states = np.array(list(map(b",".join, zip(*cells, strict=True))), object)
        rest = (_spelled(column[block].ravel()) for column in by_action.values())
        yield _joined([states.repeat(actions).tolist(), *rest])


def _joined(columns: Iterable[list[bytes]]) -> bytes:
    return b"\n".join(map(b",".join, zip(*columns, strict=True))) + b"\n"


def _spelled(column: np.ndarray) -> list[bytes]:
    """A whole column's cells. msgspec spells numbers exactly, ten times as fast as `repr`."""
    if column.dtype == bool:
        return list(np.array([b"False", b"True"], object)[column.view(np.uint8)].tolist())
    if column.dtype == object:
        return list(map(cache(_alone), column.tolist()))
    cells = msgspec.json.encode(column.tolist())[1:-1].split(b",")
    for place in np.flatnonzero(~np.isfinite(column)).tolist():
        cells[place] = b"" if np.isnan(column[place]) else b"%r" % column.item(place)
    return cells


def _alone(value: Any) -> bytes:
    return csv_lines([[value, ""]]).removesuffix(b",\n")
