"""An experiment file: read, checked, and spread out into its settings."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

from gridkit.base.errors import InputError, Place, suggest
from gridkit.base.files import PathLike, read_text, unix_lines
from gridkit.base.tomltext import MAX_TOML_BYTES, locate_key, parse_toml
from gridkit.base.validation import Invalid, convert
from gridkit.contracts.budgets import BUDGETS
from gridkit.contracts.options import canonical
from gridkit.experiments.design import Axes, Experiment, Setting
from gridkit.experiments.learner_specs import (
    LearnerSpec,
    read_specs,
    refuse_unused,
    spelled,
)
from gridkit.experiments.looks import CHECKPOINTS, Looks
from gridkit.experiments.runs import MAX_RUNS, SEEDS, Setup, on_equal_terms, read_seeds
from gridkit.experiments.selection import read_selection
from gridkit.grading.metric_specs import Metrics, read_metrics
from gridkit.mdp.world import World
from gridkit.planning.exact import note_if_unreachable
from gridkit.training.engine import Engine
from gridkit.worlds.loading import load
from gridkit.worlds.maps.library import find_map

MAX_SETTINGS = 10_000
MAX_STATES = 5_000_000
"""In all the maps together, which are all in memory at once."""

OWN_KEYS = "title", "maps", "algos", "seeds", "checkpoints", "options", "set"
MEASURING_KEYS = "metrics", "points", "select"
COMMON_OPTIONS = "steps", "episodes", "alpha", "epsilon", "reward", "gamma", "preset", "features"
LISTS = "actions", "wind"
"""Map keys whose one value is itself a list."""


def read_experiment(
    source: PathLike | Mapping[str, Any], engine: Engine = "auto", metrics: Metrics = None
) -> Experiment:
    """From a file, or from the keys that one would hold. Everything that can be checked is."""
    if isinstance(source, Mapping):
        return _Reader(dict(source), "experiment", "", metrics).read(engine)
    text = unix_lines(read_text(source, MAX_TOML_BYTES))
    return _Reader(parse_toml(text, str(source)), str(source), text, metrics).read(engine)


class _Reader:
    def __init__(self, keys: dict[str, Any], name: str, text: str, metrics: Metrics) -> None:
        self.keys, self.name, self.text = keys, name, text
        self.more_metrics = [(spec.metric, spec.given) for spec in read_metrics(metrics)]
        self.options: Axes = {}
        self.map_keys: Axes = {}
        self.paths: dict[str, tuple[str, ...]] = {}
        """Where each axis is written."""

    @contextmanager
    def at(self, *path: str, subject: str = "") -> Iterator[None]:
        """Place an error at the axis that it names, or else at this key."""
        try:
            yield
        except Invalid as error:
            raise InputError(f"{path[-1]} {error.problem}", error.fix, self.place(path)) from None
        except InputError as error:
            if error.place and error.place.source not in ("--set", self.name):
                raise
            words = {word.strip("':,") for word in error.problem.split()}
            named = (own for name, own in self.paths.items() if name in words)
            place = (
                error.place if error.place and error.place.line else self.place(next(named, path))
            )
            raise InputError(subject + error.problem, error.fix, place) from None

    def place(self, path: Sequence[str]) -> Place:
        return locate_key(self.text, self.name, path)

    def get(self, key: str, kind: Any, default: Any) -> Any:
        with self.at(key):
            return convert(self.keys.get(key, default), kind)

    def read(self, engine: Engine) -> Experiment:
        self._read_axes()
        maps, title = self._names("maps"), self.get("title", str, Path(self.name).stem)
        looks = self._looks()
        with self.at("algos"):
            specs = read_specs(self._names("algos"))
        rewards = self.options.get("reward", [None])
        with self.at(*self.paths.get("reward", ["algos"])):
            refuse_unused(self.options, specs, rewards)
        # Each learner crosses only the axes that it has, so that no run is made twice.
        plans = [(e, self._axes_of(e, reward)) for e in specs for reward in rewards]
        plans = [plan for k, plan in enumerate(plans) if plan not in plans[:k]]
        count = len(maps) * _size(self.map_keys) * sum(_size(axes) for _, axes in plans)
        if count > MAX_SETTINGS:
            problem = f"this makes more settings than the limit of {MAX_SETTINGS:,}"
            raise InputError(problem, "List fewer values, or split it.", Place(self.name))
        listed = isinstance(self.keys.get("seeds"), list)
        wanted = self.get("seeds", list[int] if listed else int, SEEDS)
        with self.at("seeds"):
            seeds = read_seeds(wanted, count)
        selection = None
        if "select" in self.keys:
            with self.at("select"):
                most = MAX_RUNS // (len(maps) * _size(self.map_keys) * len(specs))
                selection, looks = read_selection(self.keys["select"], looks, seeds, most)
        with self.at("seeds"):
            looks.check_room(count * len(seeds), detailed=False)
        settings = []
        for name, changes, world in self._worlds(maps):
            own = []
            for spec, axes in plans:
                for common in _combinations(axes):
                    given = common | spec.own
                    with self.at("algos", subject=f"{spec.label} on {name}: "):
                        setup = Setup.checked(world, spec.learner, given, engine, looks)
                    values = changes | {option: given.get(option) for option in self.options}
                    own.append(Setting(name, spec.label, values, setup))
            with self.at("algos"):
                setups = on_equal_terms([setting.setup for setting in own])
            settings += [s._replace(setup=setup) for s, setup in zip(own, setups, strict=True)]
        axes, conditions = self.map_keys | self.options, [*self.map_keys, *BUDGETS]
        return Experiment(title, seeds, axes, settings, looks, selection, conditions)

    def _looks(self) -> Looks:
        checkpoints, points = self.get("checkpoints", int, CHECKPOINTS), self.keys.get("points")
        with self.at("checkpoints"):
            Looks.checked(checkpoints, None, None)
        with self.at("points"):
            Looks.checked(checkpoints, points, None)
        with self.at("metrics"):
            return Looks.checked(
                checkpoints, points, [*self._listed("metrics"), *self.more_metrics]
            )

    def _listed(self, key: str) -> list[Any]:
        names = self.keys.get(key, [])
        return list(names) if type(names) in (list, tuple) else [names]

    def _names(self, key: str) -> list[Any]:
        names = self.keys.get(key)
        if not names:
            fix = 'For example: maps = ["cliff"] and algos = ["sarsa", "qlearning"], at the top.'
            raise InputError(f"{key} is missing or empty", fix, self.place([key]))
        names = self._listed(key)
        with self.at(key):
            return _distinct(key, [os.fspath(n) if isinstance(n, Path) else n for n in names])

    def _read_axes(self) -> None:
        for key, value in self.keys.items():
            if key in COMMON_OPTIONS:
                self._add_axis((key,), value)
            elif key not in OWN_KEYS + MEASURING_KEYS:
                fix = suggest(str(key), OWN_KEYS + MEASURING_KEYS + COMMON_OPTIONS)
                fix += "\nA learner's option goes below [options], and a map's key below [set]."
                raise InputError(f"'{key}' is not a known key", fix, self.place([key]))
        for table in "options", "set":
            self._add_axis((table,), self.get(table, dict[str, Any], {}))

    def _add_axis(self, path: tuple[str, ...], value: Any) -> None:
        if isinstance(value, dict) and path[0] not in COMMON_OPTIONS and len(path) < 6:
            for key, inner in value.items():
                self._add_axis((*path, str(key)), inner)
            return
        name = ".".join(path[1:] or path)
        of_map = path[0] == "set" or name == "gamma"
        name = name if of_map else canonical(name)
        if name in OWN_KEYS[1:] + MEASURING_KEYS or path[1:2] == ("select",):
            name = path[1] if path[1] == "select" else name
            fix = f"Move '{name}' up, above the first [table] line."
            raise InputError(f"'{name}' is in the wrong place", fix, self.place(path))
        if name in self.paths:
            raise InputError(f"{name} is given twice", place=self.place(path))
        values = list(value) if isinstance(value, list | tuple | range) else [value]
        if name in LISTS and not all(isinstance(item, list) for item in values):
            values = [values]
        self.paths[name] = path
        with self.at(*path):
            (self.map_keys if of_map else self.options)[name] = _distinct(name, values)

    def _axes_of(self, spec: LearnerSpec, reward: Any) -> Axes:
        axes = self.options | ({} if reward is None else {"reward": [reward]})
        return {name: values for name, values in axes.items() if spec.takes(name, reward, axes)}

    def _worlds(self, maps: list[str]) -> Iterator[tuple[str, dict[str, Any], World]]:
        states = 0
        for name, changes in product(maps, _combinations(self.map_keys)):
            with self.at("maps"):
                name = convert(name, str)
                source = name if name.startswith("gym:") else find_map(name, Path(self.name).parent)
                world = load(source, changes)
                if (states := states + world.states) > MAX_STATES:
                    raise InputError(f"the maps have more states than the limit of {MAX_STATES:,}")
            note_if_unreachable(world)
            yield name, changes, world


def _distinct(name: str, values: list[Any]) -> list[Any]:
    if not 1 <= len(values) <= MAX_SETTINGS:
        raise InputError(f"{name} must list from 1 value to the limit of {MAX_SETTINGS:,}")
    if len(set(map(spelled, values))) < len(values):
        raise InputError(f"{name} lists a value twice")
    return values


def _size(axes: Axes) -> int:
    return math.prod(map(len, axes.values()))


def _combinations(axes: Axes) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
