"""Sending work to another process, which must prove that it has the same code."""

import logging
import pickle
import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import gridkit
from gridkit.errors import GridkitError
from gridkit.experiments.runs import Batch, Runner, Setup
from gridkit.jit.fingerprint import fingerprint
from gridkit.maps import from_document
from gridkit.plugins.contracts import Learner, RewardScheme
from gridkit.plugins.registry import installed, load_file
from gridkit.world import World


@cache
def source_digest(module: ModuleType | None) -> str:
    """Of a top-level module's file, or of all the Python files in its package."""
    folders = map(Path, getattr(module, "__path__", ()))
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    files = files or [Path(getattr(module, "__file__", None) or "")]
    return fingerprint([file.read_text("latin-1") for file in files if file.is_file()])


def core_digest() -> str:
    return f"{gridkit.__version__} ({source_digest(gridkit)[:8]})"


def plugin_digest(plugin: Learner | RewardScheme | None) -> str:
    """Of the code as loaded, and of the files around it, which a rule may import as it runs."""
    rules = [rule for rule in plugin or () if isinstance(rule, FunctionType)]
    names = {(rule.__module__ or "").partition(".")[0] for rule in rules} - {"__main__"}
    return fingerprint(plugin, [source_digest(sys.modules.get(name)) for name in sorted(names)])


class Reference(NamedTuple):
    """A plugin that a worker loads for itself, from its package or its file."""

    kind: Any
    name: str
    file: Path | None
    digest: str

    @classmethod
    def to(cls, plugin: Learner | RewardScheme | None) -> Any:
        """A plugin from a script or notebook has no such source, so it travels whole."""
        for provider in installed().providers:
            if provider.source and plugin and any(offer is plugin for offer in provider.offers):
                file = provider.source if isinstance(provider.source, Path) else None
                return cls(type(plugin), plugin.name, file, plugin_digest(plugin))
        return plugin


@cache
def _follow(reference: Reference) -> Any:
    try:
        if reference.file and (error := load_file(reference.file).error):
            raise GridkitError(error)
        plugin = installed().find(reference.kind, reference.name)
    except GridkitError as error:
        problem = f"a worker does not have the plugin '{reference.name}': {error.problem}"
        raise GridkitError(problem, "Install it on every worker, and restart them.") from None
    if plugin_digest(plugin) != reference.digest:
        raise _different(f"the code of the plugin '{reference.name}' is different on a worker")
    return plugin


def _different(problem: str) -> GridkitError:
    fix = "Install the same version everywhere. After an edit, restart what loaded the old one."
    return GridkitError(problem, fix)


def check_worker(core: str, plugins: Sequence[Any]) -> list[Any]:
    """On a worker: its own copies of the plugins, if they and gridkit are the sender's."""
    if core != core_digest():
        raise _different(f"a worker has gridkit {core_digest()}, but this is gridkit {core}")
    return [_follow(plugin) if isinstance(plugin, Reference) else plugin for plugin in plugins]


class Parcel(NamedTuple):
    """A setting as it travels. The parts are bytes, so that a worker knows one it has opened."""

    core: str
    world: bytes
    rest: bytes


class Packer:
    """Made before any run, because running a plugin may change the globals in its digest."""

    def __init__(self, setups: Sequence[Setup], steps_ahead: int, detailed: bool) -> None:
        used = {id(plugin): plugin for s in setups for plugin in (s.learner, s.scheme)}
        self.plugins = {key: Reference.to(plugin) for key, plugin in used.items()}
        self.core, self.extras = core_digest(), (steps_ahead, detailed)

    def pack(self, setup: Setup) -> Parcel:
        import cloudpickle

        world = setup.world
        # A map's text is far smaller than its model.
        brief = (world.document, world.name) if world.document else world
        plugins = [self.plugins[id(plugin)] for plugin in (setup.learner, setup.scheme)]
        try:
            rest = cloudpickle.dumps((plugins, setup[3:], self.extras))
            return Parcel(self.core, cloudpickle.dumps(brief), rest)
        except (pickle.PicklingError, TypeError) as error:
            problem = f"{setup.learner.name} on {world.name} cannot be sent to a worker: {error}"
            raise GridkitError(problem, "Run it in one process, with jobs=1.") from None


@lru_cache(2)
def _open_world(packed: bytes) -> World:
    brief = pickle.loads(packed)
    return brief if isinstance(brief, World) else from_document(*brief)


@lru_cache(2)
def _open(parcel: Parcel) -> Runner:
    check_worker(parcel.core, [])
    plugins, details, extras = pickle.loads(parcel.rest)
    setup = Setup(_open_world(parcel.world), *check_worker(parcel.core, plugins), *details)
    return Runner(setup, *extras)


def run_parcel(parcel: Parcel, seeds: Sequence[int]) -> Batch:
    """On a worker. Notes go back with the batch, so that the user reads each one once."""
    notes: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        notes.append(record.getMessage().removeprefix("note: "))
        return False

    logger = logging.getLogger("gridkit")
    logger.addFilter(keep)
    try:
        runner = _open(parcel)
        notes.clear()  # the sender has said all there is to say about the world
        return runner.run(seeds)._replace(notes=notes)
    finally:
        logger.removeFilter(keep)
