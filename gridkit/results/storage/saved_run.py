"""The saved-run format. docs/saved-runs.md describes it for other readers."""

import platform
from dataclasses import fields
from importlib.metadata import version
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from gridkit.base.arrays import Floats
from gridkit.base.errors import InputError
from gridkit.base.files import PathLike
from gridkit.base.progress import stage
from gridkit.base.version import __version__
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.contracts.view import Frame, Replay
from gridkit.grading.record import Diagnosis, RunRecord
from gridkit.mdp.world import World
from gridkit.registry.installed import installed
from gridkit.results.storage import EXTENSION, is_saved_run
from gridkit.results.storage.archive import MB, Archive, open_archive, require, write_archive
from gridkit.results.storage.saved_extras import Count, Extras, Few, pack_extras, with_extras
from gridkit.results.storage.saved_world import Parts, WorldEntry, pack_world, unpack_world
from gridkit.results.storage.version1 import migrate_world
from gridkit.training.history import History
from gridkit.training.settings import Settings

FORMAT, VERSION = "gridkit-run", 2
MAX_MANIFEST_BYTES = 4 * MB
MAX_FRAME_BYTES = 64 * MB


class Stamp(Struct):
    format: str
    version: int


class Manifest(Stamp):
    """run.json. A field added here with a default is copied to and from the record's own."""

    versions: dict[str, str]
    world: WorldEntry
    settings: dict[str, Any]
    seed: Count
    steps: Count
    episodes: Count
    interrupted: bool
    settled: bool
    frames: Annotated[list[tuple[Count, Count]], Few]
    """steps, episodes"""
    replays: Annotated[list[tuple[Count, Count, float, Annotated[int, Meta(ge=1)]]], Few]
    """episode, length, return, and how many of replay_states are its own"""
    diagnosis: Diagnosis | None = None
    extras: Extras | None = None
    warm_start: str = ""


_PLAIN_FIELDS = {field.name for field in fields(RunRecord)} & set(Manifest.__struct_fields__)
_PLAIN_FIELDS -= {"versions", "world", "settings", "frames", "replays"}


@stage("saving")
def save(result: RunRecord, path: PathLike) -> None:
    if not is_saved_run(path):
        fix = "For a figure, a page or a table, use render(path=...)."
        raise InputError(f"a saved run's name ends in {EXTENSION}, unlike '{path}'", fix)
    world, parts = pack_world(result.whole_world or result.world)
    extras, more_parts = pack_extras(result)
    manifest = Manifest(
        FORMAT,
        VERSION,
        versions=_versions(result.settings) if result.versions is None else dict(result.versions),
        world=world,
        extras=extras,
        settings=result.settings._asdict(),
        frames=[(frame.steps, frame.episodes) for frame in result.frames],
        replays=[(r.episode, r.length, r.reward, len(r.states)) for r in result.replays],
        **{name: getattr(result, name) for name in _PLAIN_FIELDS},
    )
    text = msgspec.json.encode(manifest, enc_hook=lambda number: number.tolist())
    if len(text) > MAX_MANIFEST_BYTES:
        raise InputError(f"this run's settings are past the limit of {MAX_MANIFEST_BYTES // MB} MB")
    write_archive(path, {"run.json": text} | parts | more_parts | _tables(result))


def _versions(settings: Settings) -> dict[str, str]:
    versions = {"gridkit": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in ("numpy", "numba")}
    for key, kind, name in (
        ("learner", Learner, settings.algo),
        ("reward", RewardScheme, settings.reward),
    ):
        for provider in installed().providers:
            if any(isinstance(offer, kind) and offer.name == name for offer in provider.offers):
                # A file's whole path would give away its owner's folders.
                packaged = hasattr(provider.source, "dist")
                versions[key] = provider.origin if packaged else provider.name
    return versions


def _tables(result: RunRecord) -> Parts:
    frames, shape = result.frames, result.learned.shape
    parts: Parts = {
        "q": result.learned.astype("<f8", copy=False),
        "visits": result.visits.astype("<i8", copy=False),
        "history": np.array(result.history, "<f8"),
        "frame_q": np.array([frame.q for frame in frames], "<f8").reshape(-1, *shape),
        "frame_visits": np.array([frame.visits for frame in frames], "<i8").reshape(-1, shape[0]),
        "replay_states": np.concatenate([[], *(r.states for r in result.replays)]).astype("<i4"),
    }
    if result.reshaped is not None:
        parts["reshaped"] = np.array(result.reshaped, "<i4")
    return parts


@stage("loading")
def load(path: PathLike) -> RunRecord:
    with open_archive(path) as archive:
        manifest = _manifest(archive.text("run.json", MAX_MANIFEST_BYTES))
        # The visits come first: they prove the sizes, before any work is spent on a world so big.
        shape = manifest.world.states, len(manifest.world.actions)
        visits = archive.array("visits", "<i8", *shape)
        world = (migrate_world if manifest.version == 1 else unpack_world)(manifest.world, archive)
        q = _action_values(archive, world, "q")
        history = _history(archive.array("history", "<f8", None, None, limit=MB))
        sound = visits.min() >= 0 and (history.episodes >= 1).all()
        require(sound and (np.abs(history) < 1e100).all(), "it holds an impossible count")
        reshaped = None
        if archive.has("reshaped"):
            reshaped = archive.indices("reshaped", range(world.live), None).tolist()
        record = RunRecord(
            world=world,
            settings=_settings(manifest.settings),
            learned=q,
            visits=visits,
            history=history,
            frames=_frames(manifest, archive, world),
            replays=_replays(manifest, archive),
            reshaped=reshaped,
            versions=manifest.versions,
            **{name: getattr(manifest, name) for name in _PLAIN_FIELDS},
        )
        return with_extras(record, manifest.extras, archive) if manifest.extras else record


def _action_values(archive: Archive, world: World, name: str, *count: int, **limit: Any) -> Floats:
    """Values that a learner declares in place of its table may be missing, or have diverged."""
    allowed, shape = (
        world.model.allowed if world.model else None,
        (world.states, len(world.actions)),
    )
    barred = None if allowed is None else world.for_all_states(~allowed, False)
    finite = not archive.has("table")
    return archive.array(name, "<f8", *count, *shape, unavailable=barred, finite=finite, **limit)


def _manifest(text: str) -> Manifest:
    stamp = msgspec.json.decode(text, type=Stamp)
    require(stamp.format == FORMAT and stamp.version >= 1, "it was not written by gridkit")
    if stamp.version > VERSION:
        problem = f"is in format version {stamp.version}, and this gridkit reads up to {VERSION}"
        raise InputError(problem, "Upgrade gridkit.")
    return msgspec.json.decode(text, type=Manifest)


def _history(columns: np.ndarray) -> History:
    """Version 1 has no columns for episodes that began elsewhere."""
    require(len(columns) in (5, len(History._fields)), "history has the wrong shape")
    return History(*np.pad(columns, ((0, len(History._fields) - len(columns)), (0, 0))))


def _settings(saved: dict[str, Any]) -> Settings:
    named = Settings._field_defaults | saved
    require(named.keys() >= set(Settings._fields), "a setting is missing")
    return msgspec.convert([named[name] for name in Settings._fields], Settings)


def _frames(manifest: Manifest, archive: Archive, world: World) -> list[Frame]:
    count, shape = len(manifest.frames), (world.states, len(world.actions))
    tables = _action_values(archive, world, "frame_q", count, limit=MAX_FRAME_BYTES)
    visits = archive.array("frame_visits", "<i8", count, shape[0])
    require((visits >= 0).all(), "it holds an impossible count")
    return [Frame(*spent, tables[k], visits[k]) for k, spent in enumerate(manifest.frames)]


def _replays(manifest: Manifest, archive: Archive) -> list[Replay]:
    kept = sum(replay[-1] for replay in manifest.replays)
    states = archive.indices("replay_states", range(manifest.world.states), kept)
    replays = []
    for episode, length, reward, own in manifest.replays:
        replays.append(Replay(episode, states[:own], length, reward))
        states = states[own:]
    return replays
