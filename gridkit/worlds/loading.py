"""`gridkit.load`: whatever names a world, turned into one."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.contracts.kinds import WorldMaker
from gridkit.mdp.world import World
from gridkit.registry.installed import installed
from gridkit.worlds.makers import make_world
from gridkit.worlds.maps.building import parse, read_map, read_stdin
from gridkit.worlds.maps.library import find_map
from gridkit.worlds.maps.rebuilding import with_keys
from gridkit.worlds.maps.writing import grid_text


@checks_arguments
def load(source: Any, overrides: Mapping[str, Any] | None = None, **keys: Any) -> World:
    """A world from a path, a name, `-` for stdin, `gym:ID` or a Gymnasium environment.

    Map keys are overridden by keyword (`slip=0.1`) or by dotted name (`{"rewards.step": 0}`).
    The options of a plugin's world are given in the same way.
    A `World` is accepted too, so that every function that takes a world can take a name, and so
    is a picture as a list or an array.
    """
    changes = {**(overrides or {}), **keys}
    if (first := changes.pop("number_from", None)) is not None:
        return load(source, changes).numbered_from(first)
    if isinstance(source, World):
        return with_keys(source, changes) if changes else source
    if isinstance(source, WorldMaker):
        return make_world(installed().find(WorldMaker, source), changes)
    if isinstance(source, list | np.ndarray):
        return parse(source, changes)
    if not isinstance(source, str | os.PathLike) or str(source).startswith("gym:"):
        from gridkit.worlds.gymnasium.importer import import_environment

        return import_environment(source, changes)
    if source == "-":
        return read_stdin(changes)
    found = find_map(os.fspath(source))
    if isinstance(found, WorldMaker):
        return make_world(found, changes)
    return read_map(found, changes, str(source))


@checks_arguments
def to_grid(source: Any, overrides: Mapping[str, Any] | None = None, **keys: Any) -> str:
    """Any map that `load` takes, as the text of a `.grid` file that needs no other file."""
    return grid_text(load(source, overrides, **keys))
