"""Which state each of the page's cells shows."""

import math
from typing import Any

import numpy as np

from gridkit.plugin import HEADINGS, Bools, Ints, Tile, World, plain
from gridkit_builtin.renderers._labels import acts_by_itself
from gridkit_builtin.renderers._palette import tile_color
from gridkit_builtin.renderers.page_parts.packing import pack


class Cells:
    """A world's map or, if it has none, its states in rows.

    Beyond `limit` cells, each square block of the map is shown by one of its cells: a start or a
    goal if it has one, and else the first that has actions.
    """

    def __init__(self, world: World, limit: int) -> None:
        self.world = world
        if layout := world.layout:
            self.tiles, tile_index, state_at = layout.tiles, layout.tile_index, layout.state_at
            cell_of = layout.cell_of
        else:
            self.tiles = (Tile("", "floor"), Tile("", "absent", color="#ffffff"))
            state_at = _in_rows(world.live)
            tile_index = (state_at < 0).astype(int)
            cell_of = np.pad(
                np.arange(world.live), (0, world.states - world.live), constant_values=-1
            )
        rows, self.map_columns = state_at.shape
        self.block = 1
        while math.ceil(rows / self.block) * math.ceil(self.map_columns / self.block) > limit:
            self.block += 1
        landmark = np.array([tile.role in ("start", "goal") for tile in self.tiles])
        live = (state_at >= 0) & (state_at < world.live)
        self.source = _first_of_rank(2 * landmark[tile_index] + live, self.block)
        """[row, column]: the map's cell that is shown there."""
        self.tile_index = tile_index.ravel()[self.source]
        self.state = state_at.ravel()[self.source].ravel()
        self.live = live.ravel()[self.source].ravel()
        self._cell_of = cell_of

    def without_choice(self) -> Bools:
        """[cell]: jumps and exits, where every action does the same."""
        found = np.zeros_like(self.live)
        for cell in np.flatnonzero(self.live).tolist():
            tile = self.tiles[self.tile_index.item(cell)]
            found[cell] = acts_by_itself(self.world, tile, self.state.item(cell))
        return found

    def lay_out(self, by_state: np.ndarray) -> np.ndarray:
        """[cell, ...]: zero where nobody can stand."""
        by_cell = by_state.take(self.state, axis=0, mode="clip")
        by_cell[self.state < 0] = 0
        return by_cell

    def route(self, states: Any) -> Ints:
        """The cell that each state is drawn in, or -1 for a state with no place."""
        places = self._cell_of[np.asarray(states, int)]
        row, column = np.divmod(places, self.map_columns)
        cells = row // self.block * self.source.shape[1] + column // self.block
        return np.where(places >= 0, cells, -1)

    def to_dict(self) -> dict[str, Any]:
        world, (rows, columns) = self.world, self.source.shape
        return {
            "rows": rows,
            "columns": columns,
            "isMap": world.layout is not None,
            "mapColumns": self.map_columns,
            "block": self.block,
            "source": pack(self.source) if self.block > 1 else None,
            "wind": world.layout.wind[:: self.block] if world.layout else [],
            "actions": [{"name": plain(a), "heading": HEADINGS.get(a)} for a in world.actions],
            "tiles": [_tile(tile) for tile in self.tiles],
            "tileIndex": pack(self.tile_index),
            "live": pack(self.live),
        }


def _tile(tile: Tile) -> dict[str, str]:
    name, color = plain(tile.label or tile.role), tile_color(tile)
    return {"symbol": plain(tile.symbol), "role": tile.role, "name": name, "color": color}


def _in_rows(count: int) -> Ints:
    """States in rows of a round length, so that a state's number is easy to read off."""
    columns = min(count, 10 * math.ceil(math.sqrt(count) / 10))
    return np.pad(np.arange(count), (0, -count % columns), constant_values=-1).reshape(-1, columns)


def _first_of_rank(rank: Ints, block: int) -> Ints:
    """For each block, the flat index of its first cell of the highest rank."""
    rows, columns = rank.shape
    tall, wide = min(block, rows), min(block, columns)
    padded = np.pad(rank, ((0, -rows % tall), (0, -columns % wide)), constant_values=-1)
    blocks = padded.reshape(len(padded) // tall, tall, -1, wide).swapaxes(1, 2)
    down, across = np.divmod(blocks.reshape(*blocks.shape[:2], -1).argmax(axis=2), wide)
    row, column = np.indices(down.shape)
    return np.asarray((row * tall + down) * columns + column * wide + across)
