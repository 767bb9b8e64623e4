"""From a map's text, or its keys, to a world."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.errors import InputError, note
from gridkit.base.files import read_text, well_formed
from gridkit.base.progress import stage
from gridkit.mdp.horizons import default_gamma, default_max_steps
from gridkit.mdp.layout import Layout
from gridkit.mdp.model import Model
from gridkit.mdp.phases import share_states
from gridkit.mdp.world import Phase, World
from gridkit.worlds.maps.arrays import array_text
from gridkit.worlds.maps.behaviours import remembers
from gridkit.worlds.maps.document import Document, document_of, read_document
from gridkit.worlds.maps.doubts import refuse_doubtful_numbers
from gridkit.worlds.maps.dynamics import build_model, no_start
from gridkit.worlds.maps.fences import read_fences
from gridkit.worlds.maps.phases import later_phases
from gridkit.worlds.maps.reading import read_picture
from gridkit.worlds.maps.remembering import Remembering
from gridkit.worlds.maps.tiles import Tiling, mark


@stage("loading")
@checks_arguments
def parse(text: Any, overrides: Mapping[str, Any] | None = None, **keys: Any) -> World:
    """A world from a bare picture or TOML, whole or as lines, or from an array of cells."""
    text = text if isinstance(text, str) else array_text(text)
    return build(read_document(text, "text", Path(), {**(overrides or {}), **keys}), "map")


def parse_without_files(text: str, overrides: Mapping[str, Any], name: str = "map") -> World:
    """For text that may not choose what is opened: `extends` and `legend` take only names."""
    return build(read_document(text, name, None, overrides), name)


@stage("loading")
def read_map(path: Path, overrides: Mapping[str, Any], typed: str = "") -> World:
    """A world from a file. Errors call it by the name that was `typed`."""
    document = read_document(read_text(path), typed or str(path), path.parent, overrides, path)
    return build(document, path.stem)


def read_stdin(overrides: Mapping[str, Any]) -> World:
    return build(read_document(read_text("-"), "stdin", Path(), overrides), "stdin")


def from_document(
    keys: Mapping[str, Any], name: str, overrides: Mapping[str, Any] | None = None
) -> World:
    """A world from `World.document`. No file is read unless the overrides ask for one."""
    return build(document_of(keys, name, overrides or {}), name, quiet=not overrides)


def build_tables(document: Document, tiling: Tiling) -> tuple[Model, Layout]:
    keys, width = document.validated(), tiling.grid.shape[1]
    if len(set(keys.actions)) < len(keys.actions):
        raise InputError("actions lists an action twice", place=document.place("actions"))
    if keys.wind is not None and len(keys.wind) != width:
        problem = f"wind has {len(keys.wind)} numbers, but the picture has {width} columns"
        raise InputError(problem, "Give one number for each column.", document.place("wind"))
    fences = None if keys.fences is None else read_fences(document, tiling.grid.shape)
    marks = tuple(map(mark, tiling.tiles))
    scenery = tuple(keys.wind or ()), fences, marks if any(marks) else ()
    layout = Layout(tiling.for_renderers(), tiling.grid, np.zeros(0, int), *scenery)
    layout = replace(layout, number_from=keys.number_from)
    if remembers(keys, tiling):
        return Remembering(keys, tiling, document, fences).tables(layout)
    model, cell_of = build_model(keys, tiling, fences)
    return model, replace(layout, cell_of=cell_of)


@stage("loading")
def build(document: Document, name: str, quiet: bool = False) -> World:
    first = _build_phase(document, name, quiet)
    later = list(later_phases(document))
    if not later:
        return first
    worlds = [first, *(_build_phase(changed, name, quiet) for *_, changed in later)]
    # What the map leaves to its default is the same throughout, and is enough for every phase.
    defaults = {key: max(getattr(w, key) for w in worlds) for key in ("gamma", "max_steps")}
    first, *rest = (
        replace(world, **{k: v for k, v in defaults.items() if k not in (world.document or ())})
        for world in share_states(worlds)
    )
    changes = (Phase(*when[:2], world) for when, world in zip(later, rest, strict=True))
    return replace(first, changes=tuple(changes))


def _build_phase(document: Document, name: str, quiet: bool) -> World:
    keys = document.validated()
    picture, tiling = read_picture(document)
    model, layout = build_tables(document, tiling)
    if keys.numbers is None:
        refuse_doubtful_numbers(picture, tiling, model, layout.cell_of)
    if not model.live:
        raise no_start(picture.source.name)
    if picture.remark and not quiet:
        note(picture.remark)
    return World(
        name=well_formed(name),
        actions=tuple(keys.actions),
        gamma=default_gamma(model) if keys.gamma is None else keys.gamma,
        max_steps=keys.max_steps or max(default_max_steps(model.live), keys.horizon or 0),
        live=model.live,
        model=model,
        layout=layout,
        title=keys.title,
        description=keys.description,
        document=document.merged(),
        own_space=layout.space,
    )
