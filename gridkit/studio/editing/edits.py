"""A stroke, a new size or a changed field, turned into the map's new text."""

import re
from collections import Counter

import numpy as np

from gridkit.base.errors import InputError, suggest
from gridkit.base.tomltext import parse_assignment
from gridkit.mdp.layout import FENCE_BELOW, FENCE_RIGHT
from gridkit.mdp.world import World
from gridkit.studio.editing import pictures
from gridkit.studio.editing.brushes import Brush, brushes, tile_keys
from gridkit.studio.editing.draft import Draft
from gridkit.studio.editing.reading import Map, as_grid, check_size, read
from gridkit.studio.editing.rules import fields
from gridkit.studio.messages import Edit, Fence, Paint, Resize, Rule
from gridkit.worlds.maps.layers import read_layer
from gridkit.worlds.maps.writing import READING_KEYS

PLACED = "placed"


def edited(old: Map, phase: int, edit: Edit) -> Map:
    """An edit that would spoil the map is refused."""
    old = _with_own_pictures(old)
    if isinstance(edit, Resize):
        check_size(edit.rows, edit.columns)
        return read(pictures.redrawn(old, (edit.rows, edit.columns)), old.world.name)
    changes_number = isinstance(edit, Rule) and edit.key != "wind"
    if not (changes_number or pictures.is_as_drawn(old)):
        old = read(pictures.redrawn(old, pictures.layout_of(old.world).shape), old.world.name)
    world, draft = old.phases[phase], Draft(old.text, phase)
    match edit:
        case Paint():
            _paint(draft, world, brushes(world, old.phases), edit)
        case Fence():
            _fence(draft, world, edit)
        case Rule(key="wind"):
            _set_wind(draft, world, edit.value.replace("−", "-"))
        case Rule():
            _set_number(draft, world, edit)
    return read(draft.text(), world.name)


def _with_own_pictures(map: Map) -> Map:
    """Neither another tool's layout, nor a phase of the map that this extends, can be painted."""
    world = map.world
    if (world.document or {}).keys() & READING_KEYS:
        return read(as_grid(world), world.name)
    if world.changes and "phases" not in read_layer(map.text, world.name).keys:
        _, *phases = as_grid(world).partition("\n[[phases]]\n")
        return read("".join([map.text, *phases]), world.name)
    return map


def _inside(cells: list[tuple[int, int]], shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """The page may not have heard yet that the map has shrunk."""
    return [(row, column) for row, column in cells if row < shape[0] and column < shape[1]]


def _paint(draft: Draft, world: World, known: dict[str, Brush], stroke: Paint) -> None:
    cells = pictures.symbols(world)
    if stroke.brush not in known:
        raise InputError(f"there is no brush called '{stroke.brush}'", suggest(stroke.brush, known))
    brush, places = known[stroke.brush], _inside(stroke.cells, cells.shape)
    if places and stroke.brush in pictures.ENDS and not stroke.adds:
        # Other goals, such as a +1, are prizes of their own. Any other start is still a start.
        starts = pictures.cells_with("start", world) & (stroke.brush == "start")
        for row, column in np.argwhere(starts | (cells == brush.tile.symbol)):
            on_target = tile_keys(world, cells[row, column]).get("target")
            cells[row, column] = _declared(draft, known["target"]) if on_target else "."
        places = places[-1:]
    symbol = _declared(draft, brush)
    for place in places:
        cells[place] = symbol
    if stroke.brush == "door" and "key" in known:  # so that either may be painted first
        _declared(draft, known["key"])
    pictures.draw(draft, world, cells)
    if (world.document or {}).get("done", PLACED) == PLACED:
        boxes, targets = after = _boxes_and_targets(world, known, cells)
        if after != _boxes_and_targets(world, known, pictures.symbols(world)):
            draft.set_with_picture("done", PLACED if 0 < boxes <= targets else None)


def _declared(draft: Draft, brush: Brush) -> str:
    """Its symbol, which the map then knows."""
    for key, value in (brush.keys or {}).items():
        draft.set(("tiles", brush.tile.symbol, key), value)
    return brush.tile.symbol


def _boxes_and_targets(world: World, known: dict[str, Brush], cells: np.ndarray) -> list[int]:
    """One cell may count as both."""
    ready = {brush.tile.symbol: brush.keys for brush in known.values()}
    counts = Counter(cells.flat).items()
    tiles = [(ready.get(symbol) or tile_keys(world, symbol), count) for symbol, count in counts]
    return [sum(count for keys, count in tiles if keys.get(key)) for key in ("box", "target")]


def _fence(draft: Draft, world: World, stroke: Fence) -> None:
    layout = pictures.layout_of(world)
    fences = np.zeros(layout.shape, int) if layout.fences is None else layout.fences.astype(int)
    for row, column, side in stroke.edges:
        bit = FENCE_RIGHT if side == "right" else FENCE_BELOW
        for place in _inside([(row, column)], fences.shape):
            fences[place] = fences[place] | bit if stroke.built else fences[place] & ~bit
    if fences.any() or draft.inherits("fences"):
        pictures.draw_fences(draft, fences)
    else:
        draft.set(("fences",), None)


def _set_wind(draft: Draft, world: World, typed: str) -> None:
    try:
        wind = [int(word) for word in re.findall(r"[^\s,\[\]]+", typed)]
    except ValueError:
        problem = "wind is a whole number for each column"
        raise InputError(problem, "For example: 0 0 1 2 0") from None
    wind += [0] * (pictures.layout_of(world).shape[1] - len(wind))
    draft.set(("wind",), wind if any(wind) or draft.inherits("wind") else None)


def _set_number(draft: Draft, world: World, rule: Rule) -> None:
    known, typed = fields(world), rule.value.replace("−", "-").strip()
    if rule.key not in known:
        raise InputError(f"there is no field called '{rule.key}'", suggest(rule.key, known))
    value = parse_assignment(f"value={typed}", rule.key)[1] if typed else None
    if isinstance(value, bool) or not isinstance(value, int | float | None):
        raise InputError(f"{rule.key} must be a number, such as 0.5, and not '{typed[:40]}'")
    draft.set(known[rule.key].path, value)
