"""A map cell by cell: its tiles with the path, the policy's arrows, and the values."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from gridkit.plugin import ARROWS, ASCII_ARROWS, Floats, Layout, Tile, View, World
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._labels import (
    STAND_INS,
    action_keys,
    action_marks,
    acts_by_itself,
    finite_range,
    is_aimed,
    keyed_tiles,
    mixes_actions,
    mixes_evenly,
    value_format,
)
from gridkit_builtin.renderers._legs import states_shown
from gridkit_builtin.renderers._text.lattice import Cell, fits, lay_out
from gridkit_builtin.renderers._text.pen import Panel, Pen, size
from gridkit_builtin.renderers.terminal import Options

# Of mixed actions, those are shown that have this share of the likeliest one's chance.
LIKELY = 0.5


class Cells:
    """Draws the panels of one view. Each is None if the map is too large for it."""

    def __init__(self, view: View, world: World, layout: Layout, pen: Pen, options: Options):
        self.view, self.world, self.layout, self.pen = view, world, layout, pen
        self.options = options

    def tiles(self) -> Panel | None:
        def cell(tile: Tile, state: int, place: int) -> Cell:
            if place == self._resumes_at:
                return Cell("@", palette.PATH)
            if place in on_path and tile in self._plain_floor:
                return Cell(self.pen.glyph("•", "*"), palette.PATH)
            return self.tile(tile)

        if not fits(self.layout, self.pen, 2):
            return None
        on_path = set(self.layout.cell_of[list(self.view.path)].tolist())
        return self._panel("Map and path" if on_path else "Map", cell, bare=True)

    def policy(self) -> Panel | None:
        view, policy = self.view, self.view.policy
        if policy is None or not fits(self.layout, self.pen, 2):
            return None
        on_path = set(view.path)
        spell = choice_format(view, self.world, self.pen, self.options)

        def cell(tile: Tile, state: int, place: int) -> Cell:
            if not 0 <= state < self.world.live or policy[state] < 0:
                return self.tile(tile)
            if acts_by_itself(self.world, tile, state):
                return self.tile(tile)
            if view.unvisited is not None and view.unvisited[state]:
                return Cell("?")
            if view.wrong is not None and view.wrong[state]:
                return Cell(spell(state), palette.WRONG, "!")
            return Cell(spell(state), palette.PATH if state in on_path else self.tile(tile).color)

        return self._panel("Policy", cell)

    def shown_values(self) -> Floats:
        states, values = states_shown(self.view), self.view.values
        live = states[(states >= 0) & (states < self.world.live)]
        return np.zeros(0) if values is None else values[live]

    def values(self, alike: Floats | None = None) -> Panel | None:
        """With the format and the colours of those `alike`, if given."""
        view, values, live = self.view, self.view.values, self.world.live
        if values is None or not fits(self.layout, self.pen, 2):
            return None
        shown = self.shown_values() if alike is None else alike
        spell, (low, high) = value_format(shown, self.options.decimals), finite_range(shown)

        def cell(tile: Tile, state: int, place: int) -> Cell:
            if not 0 <= state < live:
                return self.tile(tile)
            if view.unvisited is not None and view.unvisited[state]:
                return Cell("?")
            value = values.item(state)
            return Cell(spell(value) if value == value else "-", shade(value, low, high))

        return self._panel(self.pen.clean(view.values_label), cell)

    def legend(self, marks: bool, only_ends: bool, path: bool) -> list[str]:
        view, pen = self.view, self.pen
        keyed = keyed_tiles(self.layout)
        if only_ends:
            keyed = [(Tile(STAND_INS[role], role), role) for role in ("start", "goal")]
        entries = [(self.tile(tile), pen.clean(name)) for tile, name in keyed]
        if path and len(view.path) and (only_ends or self._crosses_floor):
            entries.append((Cell(pen.glyph("•", "*"), palette.PATH), "path"))
        if path and self._resumes_at >= 0 and not only_ends:
            entries.append((Cell("@", palette.PATH), "where a leg begins"))
        if marks and view.wrong is not None and view.wrong.any():
            entries.append((Cell("!", palette.WRONG), "wrong action"))
        if marks and view.unvisited is not None and view.unvisited.any():
            entries.append((Cell("?"), "never visited"))
        keys = [f"{pen.fill(c.text, c.color) if c.color else c.text} {n}" for c, n in entries]
        if self.layout.fences is not None and not only_ends:
            keys.append(f"{pen.glyph('│ ─', '| -')} fence")
        if marks and view.policy is not None:
            states = states_shown(view)
            keys += choice_keys(view, self.world, states[states >= 0], pen)
        return keys

    @cached_property
    def _plain_floor(self) -> set[Tile]:
        """The path may hide these. A floor with a label stays in view, unless most floor is so."""
        layout = self.layout
        counts = np.bincount(layout.tile_index.ravel(), minlength=len(layout.tiles)).tolist()
        floors = [(t, n) for t, n in zip(layout.tiles, counts, strict=True) if t.role == "floor"]
        cells = sum(count for _, count in floors)
        return {tile for tile, count in floors if not tile.label or 2 * count > cells}

    @property
    def _crosses_floor(self) -> bool:
        """The path is marked only there."""
        layout = self.layout
        cells = layout.cell_of[list(self.view.path)]
        tiles = set(layout.tile_index.ravel()[cells[cells >= 0]].tolist())
        return any(layout.tiles[k] in self._plain_floor for k in tiles)

    @property
    def _resumes_at(self) -> int:
        """The cell where this leg takes over from the one before, or -1."""
        path, model = self.view.path, self.world.model
        later = self.layout.space and model and len(path) and path[0] not in model.starts
        return int(self.layout.cell_of[path[0]]) if later else -1

    def tile(self, tile: Tile) -> Cell:
        symbol = tile.symbol
        if self.pen.clean(symbol) != symbol or size(symbol) < 1:
            symbol = STAND_INS[tile.role]
        if tile.role == "floor" and not tile.color:
            return Cell(self.pen.glyph("·", ".") if symbol == "." else symbol)
        return Cell(symbol, palette.tile_color(tile))

    def _panel(
        self, title: str, cell: Callable[[Tile, int, int], Cell], bare: bool = False
    ) -> Panel | None:
        """A `bare` map shows the wind, and spares looking up the states."""
        layout = self.layout
        tiles = [layout.tiles[index] for index in layout.tile_index.ravel().tolist()]
        states = [-1] * len(tiles) if bare else states_shown(self.view).ravel().tolist()
        lines = lay_out(list(map(cell, tiles, states, range(len(tiles)))), layout, self.pen, bare)
        return lines and [self.pen.bold(title), *lines]


def choice_format(view: View, world: World, pen: Pen, options: Options) -> Callable[[int], str]:
    """A state's action, followed by any others that are to be shown."""
    known, aimed = ARROWS if pen.unicode else ASCII_ARROWS, is_aimed(world)
    marks = [known[a] for a in world.actions] if aimed else [*map(pen.clean, action_marks(world))]
    between = "" if aimed else ","

    def spell(state: int) -> str:
        assert view.policy is not None
        others: list[int] = []
        if view.probabilities is not None:
            chances = view.probabilities[state]
            likely = np.count_nonzero(chances >= LIKELY * chances.max())
            others = np.argsort(-chances, kind="stable")[:likely].tolist()
        elif view.best is not None and (options.ties or mixes_actions(view)):
            others = view.best[state].nonzero()[0].tolist()
        return between.join(marks[k] for k in dict.fromkeys([int(view.policy[state]), *others]))

    return spell


def choice_keys(view: View, world: World, states: np.ndarray, pen: Pen) -> list[str]:
    keys = list(map(pen.clean, action_keys(view, world, states)))
    if is_aimed(world) and not pen.unicode:
        keys += [f"{ASCII_ARROWS[name]} {name}" for name in world.actions if "-" in name]
    if view.probabilities is not None:
        uneven = "actions: the likeliest, then any at least half as likely"
        keys.append("a cell's actions are equally likely" if mixes_evenly(view) else uneven)
    return keys


def shade(value: float, low: float, high: float) -> str:
    """The colour of a value, or none if it is unbounded."""
    if not low <= value <= high:
        return ""
    return palette.VALUES[round((value - low) / (high - low or 1) * (len(palette.VALUES) - 1))]
