"""What can be painted: the built-in tiles, some ready-made ones, and the map's own."""

from itertools import chain
from string import ascii_uppercase
from typing import Any, NamedTuple

import msgspec

from gridkit.mdp.layout import Tile
from gridkit.mdp.world import World
from gridkit.worlds.maps.keys import TileKeys
from gridkit.worlds.maps.layers import over_tile
from gridkit.worlds.maps.tiles import BUILT_IN, mark, role

NAMES = {"#": "wall", ".": "floor", "S": "start", "G": "goal", "X": "trap"}
READY: dict[str, tuple[str, dict[str, Any]]] = {
    "mud": ("~", {"reward": -5, "color": "#c9a27e"}),
    "cliff": ("C", {"reward": -100, "send_to": "S"}),
    "coin": ("$", {"reward": 10, "once": True}),
    "key": ("K", {"sets": "key"}),
    "door": ("D", {"needs": "key"}),
    "box": ("B", {"box": True}),
    "target": ("T", {"target": True}),
}
MOST_OWN = 24


class Brush(NamedTuple):
    tile: Tile
    mark: str = ""
    keys: dict[str, Any] | None = None
    """What declares it, if the map does not yet."""


def tile_keys(world: World, symbol: str) -> dict[str, Any]:
    """What a symbol means on this map."""
    declared = (world.document or {}).get("tiles", {}).get(symbol, {})
    return over_tile(BUILT_IN.get(symbol, {}), declared)


def brushes(world: World, phases: list[World]) -> dict[str, Brush]:
    """By name, for one of the phases. A ready-made one gives way to its own tile of that name."""
    assert world.layout and world.document
    declared = world.document.get("tiles", {})
    drawn = {tile.symbol: tile for tile in reversed(world.layout.tiles)}
    own: dict[str, Brush] = {}
    for symbol in dict.fromkeys([*NAMES, *declared, *sorted(drawn)]):
        keys = tile_keys(world, symbol)
        brush = _brush(symbol, keys)
        if symbol in BUILT_IN or symbol in declared or symbol[0] in "+-0123456789":
            alike = (name for name, (_, ready) in READY.items() if ready == keys)
            name = NAMES.get(symbol) or brush.tile.label or next(alike, symbol)
            tile = brush.tile if keys or symbol not in drawn else drawn[symbol]
            own[f"{name} {symbol}" if name in own else name] = brush._replace(tile=tile)
    # A tile that is declared for one phase is inherited by the later ones.
    taken = {*BUILT_IN, *drawn}.union(*((p.document or {}).get("tiles", ()) for p in phases))
    taken |= {symbol.upper() for symbol in taken}
    found = {name: own.pop(name) for name in NAMES.values()}
    for name, (wanted, keys) in READY.items():
        free = (symbol for symbol in chain(wanted, ascii_uppercase, "&%*") if symbol not in taken)
        if name in own:
            found[name] = own.pop(name)
        elif symbol := next(free, ""):
            keys = {"label": name} | keys
            found[name] = _brush(symbol, keys)._replace(keys=keys)
            taken.add(symbol)
    return found | dict(list(own.items())[:MOST_OWN])


def _brush(symbol: str, keys: dict[str, Any]) -> Brush:
    tile = msgspec.convert({key: v for key, v in keys.items() if v is not None}, TileKeys)
    return Brush(
        Tile(symbol, role(tile), tile.label, tile.color), "box" if tile.box else mark(tile)
    )
