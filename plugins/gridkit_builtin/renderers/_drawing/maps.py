"""The three pictures of a map: its tiles, its values and its policy."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from gridkit.plugin import HEADINGS, Bools, Floats, InputError, Ints, View
from gridkit_builtin.renderers import _labels as labels
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._drawing.board import ROOM_FOR_ARROW, Board
from gridkit_builtin.renderers._drawing.lettering import Lettering, text_width
from gridkit_builtin.renderers.figure import Options

SMALLEST_FONT = 5
# Where cells are too small to see, this many of one kind are still marked with a dot each.
MOST_DOTS = 300


class Maps:
    def __init__(self, view: View, options: Options, scale: Normalize | None = None) -> None:
        assert view.world and view.world.layout
        self.view, self.options = view, options
        self.world, self.layout = view.world, view.world.layout
        if options.colormap not in colormaps:
            fix = "Try viridis, cividis, magma or RdBu."
            raise InputError(f"matplotlib has no colormap '{options.colormap}'", fix)
        self.states = self.layout.state_at
        self.live = (self.states >= 0) & (self.states < self.world.live)
        self.unvisited, self.wrong = self._cells(view.unvisited), self._cells(view.wrong)
        self.valued = self.live & ~self.unvisited
        self.values = np.zeros(0)
        if view.values is not None:
            self.values = view.values[self.states[self.valued]]
        self.scale = scale or _scale(self.values)
        self.shades = ScalarMappable(self.scale, options.colormap)

    def draw(self, name: str, board: Board) -> None:
        {"map": self._map, "values": self._values, "policy": self._policy}[name](board)

    def title(self, name: str, board: Board) -> str:
        if name == "policy" and _strides(board) != (1, 1):
            return "Policy, sampled"
        return name.capitalize()

    def font_for_values(self, board: Board) -> float:
        """The size at which numbers fit in their cells, or 0 if that is too small to read."""
        spell = labels.value_format(self.values, self.options.decimals)
        longest = max(text_width(spell(end), 1) for end in labels.finite_range(self.values))
        size = min(10, 0.42 * board.cell, 0.76 * board.cell / (72 * longest))
        return size if size >= SMALLEST_FONT else 0

    def keys(
        self, lettering: Lettering, with_policy: bool, moving: bool
    ) -> list[tuple[Artist, str]]:
        """What the legend shows. An animation needs keys for marks that are gone by its end."""
        keys: list[tuple[Artist, str]] = []
        for tile, name in labels.keyed_tiles(self.layout):
            text = name if tile.role == "wall" else f"{lettering.symbol(tile)}  {name}"
            keys.append((Patch(facecolor=palette.tile_color(tile)), lettering.clean(text[:40])))
        if len(self.view.path):
            keys.append((Line2D([], [], color=palette.PATH, alpha=0.6, linewidth=3), "path"))
        if with_policy and (moving or self.wrong.any()):
            keys.append((Patch(facecolor=palette.WRONG), "wrong action"))
        if moving or self.unvisited.any():
            keys.append((Patch(facecolor=palette.UNVISITED), "?  never visited"))
        if any(self.layout.wind):
            keys.append((Line2D([], [], color=palette.MUTED, marker="$↑$", ls=""), "wind"))
        return keys

    def _cells(self, by_state: Bools | None) -> Bools:
        return self.live & (False if by_state is None else by_state[self.states])

    def _colors(self) -> np.ndarray:
        by_tile = [palette.channels(palette.tile_color(tile)) for tile in self.layout.tiles]
        colors = np.array(by_tile, np.uint8)[self.layout.tile_index]
        colors[self.unvisited] = palette.channels(palette.UNVISITED)
        return colors

    def _map(self, board: Board) -> None:
        colors = self._colors()
        board.paint(colors)
        self._path(board)
        self._symbols(board, colors, np.zeros_like(self.live))

    def _values(self, board: Board) -> None:
        colors, bounded = self._colors(), np.isfinite(self.values)
        shades = self.shades.to_rgba(self.values, bytes=True)[:, :3]
        colors[self.valued] = np.where(bounded[:, np.newaxis], shades, 255)
        board.paint(colors)
        size = self.font_for_values(board)
        self._symbols(board, colors, self.live if size else np.zeros_like(self.live))
        if not size:
            return
        assert self.view.values is not None
        spell = labels.value_format(self.values, self.options.decimals)
        for x, y in board.places(self.valued).tolist():
            text = spell(self.view.values[self.states[y, x]]).replace("inf", "∞")
            style = board.lettering.style(size, _ink(colors[y, x]), in_layout=False)
            board.axes.text(x, y, text, ha="center", va="center_baseline", **style)

    def _policy(self, board: Board) -> None:
        view, colors = self.view, self._colors()
        assert view.policy is not None
        colors[self.wrong] = palette.channels(palette.WRONG)
        board.paint(colors)
        self._path(board)
        followed = np.where(self.valued, view.policy[self.states], -1)
        if board.detailed:
            for x, y in board.places(self.live).tolist():
                tile = self.layout.tiles[self.layout.tile_index[y, x]]
                if labels.acts_by_itself(self.world, tile, self.states[y, x]):
                    followed[y, x] = -1
        self._symbols(board, colors, (followed >= 0) | self.unvisited)
        self._arrows(board, colors, followed)
        if board.cell < 3 and self.wrong.sum() <= MOST_DOTS:
            board.dots(board.places(self.wrong), 4, palette.WRONG)

    def _arrows(self, board: Board, colors: np.ndarray, followed: Ints) -> None:
        """The followed action in the middle of its cell, and those that tie with it around it."""
        view, (down, across) = self.view, _strides(board)
        shown = np.zeros_like(self.live)
        shown[down // 2 :: down, across // 2 :: across] = True
        places = board.places(shown & (followed >= 0))
        xs, ys = places.T
        room = min(down * board.pitch[0], across * board.pitch[1])
        size = min(room * (0.5 if room > 24 else 0.72), 26)
        inks = np.array(_inks(colors, places) if down == across == 1 else [palette.INK] * len(xs))
        leading = followed[ys, xs, np.newaxis] == np.arange(len(self.world.actions))
        tied = np.zeros_like(leading) if view.best is None else view.best[self.states[ys, xs]]
        if labels.mixes_actions(view):
            leading &= tied.sum(axis=1, keepdims=True) < 2
            offset, share = 0.22, 0.62
        else:
            tied &= room > 24
            offset, share = 0.37, 0.38
        for action, name in enumerate(self.world.actions):
            main, other = leading[:, action], tied[:, action] & ~leading[:, action]
            board.arrows(name, places[main], size, inks[main])
            aside = offset * np.array(HEADINGS.get(name, (1, 1))[::-1]) * (across, down)
            board.arrows(name, places[other] + aside, share * size, inks[other])

    def _path(self, board: Board) -> None:
        cells = self.layout.cell_of[np.asarray(self.view.path, int)]
        rows, columns = np.divmod(cells[cells >= 0], self.layout.shape[1])
        width, alpha = max(0.2 * board.cell, 1.5), 0.35 if board.detailed else 0.9
        style: dict[str, Any] = {"solid_capstyle": "round", "solid_joinstyle": "round"}
        line = Line2D(columns, rows, lw=width, color=palette.PATH, alpha=alpha, zorder=2, **style)
        board.axes.add_line(line)

    def _symbols(self, board: Board, colors: np.ndarray, occupied: Bools) -> None:
        """Each tile's symbol: in the middle of its cell, or in a corner if that is occupied."""
        if not board.detailed:
            self._landmarks(board)
            return
        marks = [("?", self.unvisited, 0.0, 0.36)]
        for index, tile in enumerate(self.layout.tiles):
            if tile.role != "wall" and (tile.role != "floor" or tile.label):
                here, symbol = self.layout.tile_index == index, board.lettering.symbol(tile)
                aside = occupied | self.unvisited
                marks += [(symbol, here & ~aside, 0, 0.46), (symbol, here & aside, -0.33, 0.24)]
        for symbol, mask, shift, share in marks:
            places = board.places(mask)
            inks = _inks(colors, places)
            board.letters(symbol, places + shift, share * board.cell, facecolors=inks)

    def _landmarks(self, board: Board) -> None:
        roles = np.array([tile.role for tile in self.layout.tiles])
        for role, size in ("trap", 4), ("goal", 13), ("start", 13):
            places = board.places((roles == role)[self.layout.tile_index])
            size = size if len(places) <= 20 else 4
            if len(places) > MOST_DOTS or size < board.cell:
                continue
            on_top: dict[str, Any] = {"clip_on": False, "zorder": 4}
            rim = {"edgecolors": palette.INK, "linewidths": size / 20, **on_top}
            board.dots(places, size, palette.ROLES[role], **rim)
            if size > 4:
                board.letters(labels.STAND_INS[role], places, 9, facecolors=palette.INK, **on_top)


def _scale(values: Floats) -> Normalize:
    """A few sealed-off cells of a large map would use up the colours, so they are left below."""
    low, high = labels.finite_range(values)
    if len(finite := values[np.isfinite(values)]) > 1000:
        usual = float(np.quantile(finite, 0.005))
        low = usual if low + (high - low) / 4 < usual < high else low
    return Normalize(low, high)


def _strides(board: Board) -> tuple[int, int]:
    """How many rows and columns there are to each arrow."""
    down, across = (
        1 if pitch >= ROOM_FOR_ARROW else min(math.ceil(14 / pitch), count)
        for pitch, count in zip(board.pitch, board.layout.shape, strict=True)
    )
    return down, across


def _inks(colors: np.ndarray, places: np.ndarray) -> list[str]:
    return [_ink(colors[y, x]) for x, y in places.tolist()]


def _ink(color: np.ndarray) -> str:
    return palette.ink_on(f"#{color.tobytes().hex()}")
