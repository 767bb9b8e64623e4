"""Summaries, for a map that is too large to draw and for a world that has no cells."""

import numpy as np

from gridkit.plugin import Ints, Layout, View, World
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._labels import STAND_INS, finite_range, short, value_format
from gridkit_builtin.renderers._text.cells import shade
from gridkit_builtin.renderers._text.pen import Panel, Pen
from gridkit_builtin.renderers._text.table import columns

MOST_ROWS, MOST_COLUMNS = 16, 48
MOST_SAMPLES = 50_000
LISTED_ROWS = 8


class Thumbnail:
    """The map shrunk so that each character stands for a block of cells."""

    def __init__(self, view: View, world: World, layout: Layout, pen: Pen) -> None:
        self.view, self.world, self.layout, self.pen = view, world, layout, pen
        rows, columns = layout.shape
        # A character is twice as tall as it is wide.
        scale = min(MOST_ROWS / rows, min(MOST_COLUMNS, pen.width - 2) / (2 * columns), 1)
        self.shape = max(round(rows * scale), 1), max(round(2 * columns * scale), 1)
        self.shape = self.shape[0], min(self.shape[1], columns)

    def tiles(self) -> Panel:
        layout, pen = self.layout, self.pen
        roles = np.array([tile.role for tile in layout.tiles])
        tiles = layout.tile_index.ravel()
        cells = _sample(tiles.size)
        walls = np.nan_to_num(self._means(cells, (roles == "wall")[tiles[cells]]))
        ramp = pen.glyph(" ░▒▓█", " .:+#")
        marks = [pen.dim(ramp[round(4 * share)].strip()) or " " for share in walls.tolist()]
        path = layout.cell_of[np.asarray(self.view.path, int)]
        for block in set(self._blocks(path[path >= 0]).tolist()):
            marks[block] = pen.fill(pen.glyph("•", "*"), palette.PATH)
        for role in "goal", "start":
            for block in set(self._blocks(np.flatnonzero((roles == role)[tiles])).tolist()):
                marks[block] = pen.fill(STAND_INS[role], palette.ROLES[role])
        return self._framed("Map, shrunk", marks)

    def values(self) -> Panel:
        assert self.view.values is not None
        values, pen = self.view.values[: self.world.live], self.pen
        states = _sample(len(values))
        means = self._means(self.layout.cell_of[states], values[states])
        low, high = finite_range(means)
        ramp = " " * 9 if pen.color else pen.glyph("▁▁▂▃▄▅▆▇█", ".:-=+*%#@")
        colors = [shade(mean, low, high) for mean in means.tolist()]
        marks = [pen.fill(ramp[palette.VALUES.index(c)], c) if c else " " for c in colors]
        scale = "".join(map(pen.fill, ramp, palette.VALUES))
        return [*self._framed("Mean values", marks), f"{short(low)} {scale} {short(high)}"]

    def _blocks(self, cells: Ints) -> Ints:
        (rows, columns), (height, width) = self.layout.shape, self.shape
        row, column = np.divmod(cells.astype(int), columns)
        return np.asarray(row * height // rows * width + column * width // columns)

    def _means(self, cells: Ints, numbers: np.ndarray) -> np.ndarray:
        blocks, count = self._blocks(cells), self.shape[0] * self.shape[1]
        with np.errstate(invalid="ignore"):
            return np.bincount(blocks, numbers, count) / np.bincount(blocks, None, count)

    def _framed(self, title: str, marks: list[str]) -> Panel:
        pen, width = self.pen, self.shape[1]
        side, rule = pen.dim(pen.glyph("│", "|")), pen.glyph("─", "-") * width
        rows = ["".join(marks[first : first + width]) for first in range(0, len(marks), width)]
        return [
            pen.bold(title),
            pen.dim(pen.glyph(f"┌{rule}┐", f"+{rule}+")),
            *(side + row + side for row in rows),
            pen.dim(pen.glyph(f"└{rule}┘", f"+{rule}+")),
        ]


def _sample(count: int) -> Ints:
    """Indices spread by the golden ratio, which no regular pattern of walls can line up with."""
    if count <= MOST_SAMPLES:
        return np.arange(count)
    return (np.arange(MOST_SAMPLES) * 0.6180339887498949 % 1 * count).astype(int)


def list_states(view: View, world: World, pen: Pen, decimals: int | None) -> Panel:
    """The first visited states with their values and actions, in as many columns as fit."""
    assert view.values is not None
    values, states, noun = view.values, np.arange(world.live), "states"
    if view.unvisited is not None and (unvisited := view.unvisited[: world.live]).any():
        states, noun = states[~unvisited], f"visited states, out of {world.live:,}"
    spell = value_format(values[states], decimals)
    header = ["state", "value"] + ["action"] * (view.policy is not None)

    def row(state: int) -> list[str]:
        cells = [str(state), spell(values[state])]
        if view.policy is not None:
            wrong = view.wrong is not None and view.wrong[state]
            cells.append(world.actions[view.policy[state]] + " !" * bool(wrong))
        return cells

    listing: list[Panel] = []
    shown = 0
    while shown < len(states):
        next_states = states[shown : shown + LISTED_ROWS].tolist()
        longer = pen.flow([*listing, columns(header, list(map(row, next_states)), pen)])
        if len(longer) > 1:
            break
        listing, shown = longer, shown + len(next_states)
    low, high = map(short, finite_range(values[states]))
    notes = [f"{shown} of {len(states):,} {noun}", f"values from {low} to {high}"]
    if view.wrong is not None and view.wrong[states[:shown]].any():
        notes.append("! wrong action")
    return [line for panel in listing for line in panel] + pen.keys(notes)
