"""The numbers of a map that have a field of their own on the page."""

from typing import NamedTuple

from gridkit.contracts.options import spelled
from gridkit.mdp.world import World
from gridkit.studio.editing.brushes import NAMES, tile_keys
from gridkit.worlds.maps.keys import Rewards

MOST_TILES = 8


class Field(NamedTuple):
    path: tuple[str, ...]
    value: str
    hint: str


def fields(world: World) -> dict[str, Field]:
    """By the label that each has on the page."""
    keys, layout = world.document, world.layout
    assert keys and layout
    step = keys.get("rewards", {}).get("step", Rewards().step)
    found = {
        "gamma": Field(("gamma",), spelled(world.gamma), "The discount, from 0 to 1"),
        "slip": Field(("slip",), spelled(keys.get("slip", 0)), "The chance of going astray"),
        "step reward": Field(("rewards", "step"), spelled(step), "What an ordinary step pays"),
    }
    for symbol in dict.fromkeys(tile.symbol for tile in layout.tiles):
        tile = tile_keys(world, symbol)
        key = "exit" if "exit" in tile else "reward"
        if tile.get(key) is not None and len(found) < 3 + MOST_TILES:
            name = tile.get("label") or NAMES.get(symbol, symbol)
            label = f"{name} ({symbol})" if f"{name} reward" in found else f"{name} reward"
            found[label] = Field(("tiles", symbol, key), spelled(tile[key]), f"What {symbol} pays")
    wind = " ".join(map(str, layout.wind))
    return found | {"wind": Field(("wind",), wind, "The upward push in each column, as 0 0 1 2")}
