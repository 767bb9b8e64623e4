"""The maps that a run has been through, and those still ahead of it: its edits, as phases."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from gridkit.mdp.phases import share_states
from gridkit.mdp.world import Phase, World
from gridkit.studio.editing.pictures import symbols
from gridkit.studio.editing.reading import Map
from gridkit.worlds.maps.building import from_document
from gridkit.worlds.maps.keys import MapKeys, Rewards
from gridkit.worlds.maps.layers import over_tile
from gridkit.worlds.maps.tiles import BUILT_IN
from gridkit.worlds.maps.writing import grid_text

WORDS = "title", "description", "number_from"
NOT_RULES = *WORDS, "phases", "max_states"


class Stage(NamedTuple):
    """A `Phase`, with the keys that make its world in place of that world's large tables."""

    after: int | None
    after_episodes: int | None
    keys: dict[str, Any]

    def is_due(self, steps: int, episodes: int) -> bool:
        """Whether its own moment has come. It may still wait for the stages before it."""
        return (self.after or 0) <= steps and (self.after_episodes or 0) <= episodes


def same_rules(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    """However the rows of the picture are parted and indented."""

    def rules(keys: dict[str, Any]) -> dict[str, Any]:
        rows = filter(None, map(str.strip, re.split("[\n/]", keys["map"])))
        return keys if "format" in keys else keys | {"map": list(rows)}

    return rules(ours) == rules(theirs)


def same_stages(ours: Sequence[Stage], theirs: Sequence[Stage]) -> bool:
    return len(ours) == len(theirs) and all(
        a[:2] == b[:2] and same_rules(a.keys, b.keys) for a, b in zip(ours, theirs, strict=True)
    )


def keys_of(world: World) -> dict[str, Any]:
    keys = {key: v for key, v in (world.document or {}).items() if key not in NOT_RULES}
    # Left to their defaults, these two would depend on the other phases.
    return keys | {"gamma": world.gamma, "max_steps": world.max_steps}


def stages_of(phases: Sequence[Phase]) -> list[Stage]:
    return [Stage(*phase[:2], keys_of(phase.world)) for phase in phases]


def phases_from(map: Map, steps: int, episodes: int) -> list[Phase]:
    """The map's phase that is in force at this point, as beginning here, and its later ones."""
    now = map.phase_at(steps, episodes)
    return [Phase(steps, None, map.phases[now]), *map.world.changes[now:]]


def joined(phases: Sequence[Phase], numbered_like: Sequence[World] = ()) -> World:
    worlds = share_states([*numbered_like, *(phase.world for phase in phases)])
    first, *later = worlds[len(numbered_like) :]
    changes = (phase._replace(world=w) for phase, w in zip(phases[1:], later, strict=True))
    return replace(first, changes=tuple(changes))


def whole_world(stages: Sequence[Stage], name: str) -> World:
    return joined([Phase(*stage[:2], from_document(stage.keys, name)) for stage in stages])


def as_text(stages: Sequence[Stage], shown: World) -> str:
    """A map with `[[phases]]`. InputError if a phase would have to take back a key."""
    words = {key: v for key, v in (shown.document or {}).items() if key in WORDS}
    phases, before = [], stages[0].keys
    for after, after_episodes, own in _in_order(stages)[1:]:
        when = {"after": after} if after else {"after_episodes": after_episodes}
        keys = _idle(before, own) | own
        phases.append(when | _changes(before, keys))
        before = keys
    return grid_text(from_document(words | stages[0].keys | {"phases": phases}, shown.name))


def _in_order(stages: Sequence[Stage]) -> list[Stage]:
    """A map's moments must rise, but an edit may come after that of a phase which waits its turn.

    Such a phase begins as soon as the one before it does, so it takes that one's place.
    """
    kept, steps, episodes = [stages[0]], 0, 0
    for stage in stages[1:]:
        if stage.is_due(steps, episodes):
            kept[-1] = kept[-1]._replace(keys=stage.keys)
        else:
            kept.append(stage)
            steps, episodes = stage.after or steps, stage.after_episodes or episodes
    return kept


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    changes = _differences(old, new, msgspec.structs.asdict(MapKeys()))
    rewards = old.get("rewards", {}), new.get("rewards", {})
    changes["rewards"] = _differences(*rewards, msgspec.structs.asdict(Rewards()))
    changes["tiles"] = {}
    for symbol in {**old.get("tiles", {}), **new.get("tiles", {})}:
        before, now = (keys.get("tiles", {}).get(symbol, {}) for keys in (old, new))
        if before.keys() - now.keys():
            now = {"inherit": False} | over_tile(BUILT_IN.get(symbol, {}), now)
        if now != before:
            changes["tiles"][symbol] = now
    return {key: value for key, value in changes.items() if value != {}}


def _idle(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Values that do nothing, for keys that have gone, since a phase cannot take one out."""
    gone = old.keys() & {"wind", "fences", "start", "goal"} - new.keys()
    if not gone:
        return {}
    world = from_document(new, "map")
    cells = symbols(world)
    rows, columns = cells.shape
    idle = {"wind": [0] * columns, "fences": "\n".join(["." * columns] * rows)}
    for key, symbol in ("start", "S"), ("goal", "G"):
        if len(places := np.argwhere(cells == symbol)) == 1:
            idle[key] = places[0].tolist()
    return {key: value for key, value in idle.items() if key in gone}


def _differences(
    old: dict[str, Any], new: dict[str, Any], defaults: dict[str, Any]
) -> dict[str, Any]:
    whole = {key: defaults[key] for key in old} | new
    return {key: value for key, value in whole.items() if value != old.get(key)}
