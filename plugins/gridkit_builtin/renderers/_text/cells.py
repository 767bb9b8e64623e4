"""A map cell by cell: its tiles with the path, the policy's arrows, and the values."""

from collections.abc import Callable
from typing import NamedTuple

from gridkit.plugin import ARROWS, ASCII_ARROWS, Layout, Tile, View, World
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._labels import (
    STAND_INS,
    acts_by_itself,
    finite_range,
    keyed_tiles,
    mixes_actions,
    value_format,
)
from gridkit_builtin.renderers._text.pen import Panel, Pen, left, right, size
from gridkit_builtin.renderers.terminal import Options

# A panel that is too wide is folded into strips, as long as they take no more lines than this.
FOLDED_LINES = 40


class Cell(NamedTuple):
    text: str
    color: str = ""
    mark: str = ""
    """One character that follows the text, in the gap before the next cell."""


class Cells:
    """Draws the panels of one view. Each is None if the map is too large for it."""

    def __init__(self, view: View, world: World, layout: Layout, pen: Pen, options: Options):
        self.view, self.world, self.layout, self.pen = view, world, layout, pen
        self.options = options

    def tiles(self) -> Panel | None:
        def cell(tile: Tile, state: int) -> Cell:
            if state in on_path and tile.role == "floor":
                return Cell(self.pen.glyph("•", "*"), palette.PATH)
            return self._tile(tile)

        if not self._fits(2):
            return None
        on_path = set(self.view.path)
        return self._panel("Map and path" if on_path else "Map", cell, wind=True)

    def policy(self) -> Panel | None:
        view, policy = self.view, self.view.policy
        if policy is None or not self._fits(2):
            return None
        on_path = set(view.path)
        ties = self.options.ties or mixes_actions(view)
        known = ARROWS if self.pen.unicode else ASCII_ARROWS
        arrows = [known.get(name, str(k)) for k, name in enumerate(self.world.actions)]

        def cell(tile: Tile, state: int) -> Cell:
            if state < 0 or policy[state] < 0 or acts_by_itself(self.world, tile, state):
                return self._tile(tile)
            if view.unvisited is not None and view.unvisited[state]:
                return Cell("?")
            text = arrows[policy[state]]
            if ties and view.best is not None:
                text += "".join(
                    arrows[k] for k in view.best[state].nonzero()[0] if arrows[k] != text
                )
            if view.wrong is not None and view.wrong[state]:
                return Cell(text, palette.WRONG, "!")
            return Cell(text, palette.PATH if state in on_path else self._tile(tile).color)

        return self._panel("Policy", cell)

    def values(self) -> Panel | None:
        view, values, live = self.view, self.view.values, self.world.live
        if values is None or not self._fits(2):
            return None
        spell = value_format(values[:live], self.options.decimals)
        low, high = finite_range(values[:live])

        def cell(tile: Tile, state: int) -> Cell:
            if not 0 <= state < live:
                return self._tile(tile)
            if view.unvisited is not None and view.unvisited[state]:
                return Cell("?")
            value = values.item(state)
            return Cell(spell(value), shade(value, low, high))

        return self._panel("Values", cell)

    def legend(self, marks: bool, only_ends: bool) -> Panel:
        view, pen = self.view, self.pen
        keyed = keyed_tiles(self.layout)
        if only_ends:
            keyed = [(Tile(STAND_INS[role], role), role) for role in ("start", "goal")]
        entries = [(self._tile(tile), pen.clean(name)) for tile, name in keyed]
        if len(view.path):
            entries.append((Cell(pen.glyph("•", "*"), palette.PATH), "path"))
        if marks and view.wrong is not None and view.wrong.any():
            entries.append((Cell("!", palette.WRONG), "wrong action"))
        if marks and view.unvisited is not None and view.unvisited.any():
            entries.append((Cell("?"), "never visited"))
        keys = [f"{pen.fill(c.text, c.color) if c.color else c.text} {n}" for c, n in entries]
        if marks and not pen.unicode:
            odd = [name for name in self.world.actions if name in ARROWS and "-" in name]
            keys += [f"{ASCII_ARROWS[name]} {name}" for name in odd]
        return pen.keys(keys)

    def _tile(self, tile: Tile) -> Cell:
        symbol = tile.symbol
        if self.pen.clean(symbol) != symbol or size(symbol) < 1:
            symbol = STAND_INS[tile.role]
        if tile.role == "floor" and not tile.color:
            return Cell(self.pen.glyph("·", ".") if symbol == "." else symbol)
        return Cell(symbol, palette.tile_color(tile))

    def _fits(self, pitch: int) -> bool:
        rows, columns = self.layout.shape
        strips = -(-columns // max(1, self._columns_per_strip(pitch)))
        return rows <= self.pen.width if strips == 1 else strips * (rows + 2) <= FOLDED_LINES

    def _columns_per_strip(self, pitch: int) -> int:
        return (self.pen.width - self._margin) // pitch

    @property
    def _margin(self) -> int:
        return max(len(str(self.layout.shape[0] - 1)), 4 * any(self.layout.wind)) + 1

    def _panel(
        self, title: str, cell: Callable[[Tile, int], Cell], wind: bool = False
    ) -> Panel | None:
        layout, pen = self.layout, self.pen
        grid = [
            [cell(layout.tiles[tile], state) for tile, state in zip(tiles, states, strict=True)]
            for tiles, states in zip(
                layout.tile_index.tolist(), layout.state_at.tolist(), strict=True
            )
        ]
        labels = list(map(str, range(len(grid))))
        if wind and any(layout.wind):
            grid.append([Cell(str(push)) for push in layout.wind])
            labels.append("wind")
        distinct = {cell for row in grid for cell in row}
        width = max(size(cell.text) for cell in distinct)
        if not self._fits(width + 1):
            return None
        drawn = {cell: self._draw(cell, width) for cell in distinct}
        margin, per_strip = max(map(len, labels)), max(1, self._columns_per_strip(width + 1))
        lines = [pen.bold(title)]
        for first in range(0, layout.shape[1], per_strip):
            columns = range(first, min(first + per_strip, layout.shape[1]))
            lines.append(" " * (margin + 1) + pen.dim(_ruler(columns, width)))
            for label, row in zip(labels, grid, strict=True):
                cells = "".join(drawn[cell] for cell in row[first : first + per_strip])
                lines.append(f"{pen.dim(label.rjust(margin))} {cells}")
        return lines

    def _draw(self, cell: Cell, width: int) -> str:
        text = right(cell.text, width) + (cell.mark or " ")
        return self.pen.fill(text, cell.color) if cell.color else text


def shade(value: float, low: float, high: float) -> str:
    """The colour of a value, or none if it is unbounded."""
    if not low <= value <= high:
        return ""
    return palette.VALUES[round((value - low) / (high - low or 1) * (len(palette.VALUES) - 1))]


def _ruler(columns: range, width: int) -> str:
    """Column numbers: all of them if they fit, and else every second or fifth."""
    digits = len(str(columns[-1]))
    every = 1 if digits <= width else 2 if digits <= 2 * width else 5
    ruler = ""
    for place, column in enumerate(columns):
        if column % every == 0:
            longer = left(ruler, place * (width + 1)) + str(column).rjust(width)
            ruler = longer if len(longer) <= len(columns) * (width + 1) else ruler
    return ruler
