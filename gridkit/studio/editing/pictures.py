"""A map's cells, fences and size, read from its world and written into its text."""

import numpy as np

from gridkit.mdp.layout import Layout
from gridkit.mdp.world import World
from gridkit.studio.editing.draft import Draft
from gridkit.studio.editing.reading import Map
from gridkit.worlds.maps.document import document_of
from gridkit.worlds.maps.fences import SYMBOLS as FENCES
from gridkit.worlds.maps.reading import read_picture
from gridkit.worlds.maps.writing import WIDEST_SPACED

ENDS = "start", "goal"
"""Each is a role of tiles, a brush, and a key that overrides the picture."""


def layout_of(world: World) -> Layout:
    assert world.layout
    return world.layout


def symbols(world: World) -> np.ndarray:
    layout = layout_of(world)
    return np.array([tile.symbol for tile in layout.tiles], object)[layout.tile_index]


def cells_with(role: str, world: World) -> np.ndarray:
    layout = layout_of(world)
    return np.array([tile.role == role for tile in layout.tiles])[layout.tile_index]


def is_as_drawn(map: Map) -> bool:
    """False if a key places the start or the goal, or a phase has been filled out with wall."""
    documents = [world.document or {} for world in map.phases]
    if any(keys.keys() & ENDS for keys in documents):
        return False
    drawn = (read_picture(document_of(keys, "map", {}))[1].grid.shape for keys in documents)
    return len(documents) == 1 or len(set(drawn)) == 1


def draw(draft: Draft, world: World, cells: np.ndarray, own: bool = False) -> None:
    old, width = (world.document or {})["map"], max(map(len, set(cells.flat)))
    touching = " " not in old.strip() and layout_of(world).shape[1] > 1
    if (touching or cells.shape[1] > WIDEST_SPACED) and width == 1:
        rows = list(map("".join, cells.tolist()))
    else:
        rows = [" ".join(symbol.rjust(width) for symbol in row) for row in cells.tolist()]
    draft.set_picture("map", rows, own)


def draw_fences(draft: Draft, fences: np.ndarray) -> None:
    marks = np.array(sorted(FENCES, key=FENCES.__getitem__))[fences]
    gap = " " * (fences.shape[1] <= WIDEST_SPACED)
    draft.set_picture("fences", list(map(gap.join, marks.tolist())))


def redrawn(map: Map, shape: tuple[int, int]) -> str:
    """The text with every phase at this size, and with its start and goal in its picture."""
    text, before = map.text, None
    for number, world in enumerate(map.phases):
        draft, layout, cells = Draft(text, number), layout_of(world), _resized_cells(world, shape)
        draw(draft, world, cells, own=before is not None and (cells != before).any())
        for key in ENDS:
            draft.set((key,), None)
        if layout.fences is not None:
            draw_fences(draft, _resized(layout.fences, shape, 0))
        if layout.wind:
            draft.set(("wind",), _resized(np.array([layout.wind]), shape, 0)[0].tolist())
        text, before = draft.text(), cells
    return text


def _resized_cells(world: World, shape: tuple[int, int]) -> np.ndarray:
    """The last start or goal is not cut off, but moves to the nearest floor."""
    old = symbols(world)
    cells = _resized(old, shape, ".")
    for role in ENDS:
        ends, free = cells_with(role, world), np.argwhere(cells == ".")
        if ends.any() and len(free) and not _resized(ends, shape, False).any():
            lost = np.argwhere(ends)[0]
            cells[tuple(free[np.abs(free - lost).sum(axis=1).argmin()])] = old[tuple(lost)]
    return cells


def _resized(old: np.ndarray, shape: tuple[int, int], blank: object) -> np.ndarray:
    """Rows come and go at the bottom, and columns on the right."""
    new, kept = np.full(shape, blank, old.dtype), old[: shape[0], : shape[1]]
    new[: kept.shape[0], : kept.shape[1]] = kept
    return new
