"""Handing plain functions to numba, and saying in a line why it refuses one."""

import re
import warnings
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from types import CellType, FunctionType, ModuleType, NoneType
from typing import Any

import numba
import numpy as np

from gridkit.jit import CompileError, extensions
from gridkit.jit.fingerprint import fingerprint, is_library, members, names_used, type_signature

_COMPILABLE = np.ndarray, np.generic, np.random.Generator, int, float, str, Enum, NoneType


def compile_function(
    function: Callable[..., Any], arguments: tuple[Any, ...]
) -> Callable[..., Any]:
    """Machine code for a function and the plain functions it calls, for arguments like these."""
    types = type_signature(arguments)
    for argument in arguments:
        _refuse_objects(argument, type(argument).__name__.lower())
    toolchain = [Path(file).read_bytes() for file in (__file__, extensions.__file__)]
    key = fingerprint(function, types, toolchain)
    # A later process could not look up a type that was defined in a script or inside a function.
    cache = not re.search("__main__|<locals>", repr(types))
    failure: Exception | None = None
    # Reference counting halves the speed, so it is used only for rules that allocate arrays.
    # The last try does without the disk cache, which may be damaged or have no room.
    for allocates, cached in ((False, cache), (True, cache), (True, False)):
        try:
            with warnings.catch_warnings(action="ignore"):
                entry = _Copier(f"{key}{allocates:d}", allocates).entry(function, cached)
                compiled: Callable[..., Any] = entry.compile(tuple(map(numba.typeof, arguments)))
                return compiled
        except Exception as error:
            failure = error
            if allocates and isinstance(error, numba.core.errors.NumbaError):
                break
    raise CompileError(_cause(str(failure))) from failure


def _refuse_objects(value: Any, name: str) -> None:
    """numba would not name the culprit, and would lose what a rule writes to a list or a set."""
    if isinstance(value, tuple):
        for k, item in enumerate(value):
            fields = getattr(value, "_fields", None)
            _refuse_objects(item, f"{name}.{fields[k]}" if fields else f"{name}[{k}]")
    elif not isinstance(value, _COMPILABLE) or getattr(value, "dtype", None) == object:  # noqa: E721
        raise CompileError(f"{name} is a {type(value).__name__}, not arrays and numbers")


class _Copier:
    """Copies functions so that they call compiled copies of their helpers.

    Users' functions are never altered or registered, so a redefined helper is always noticed.
    """

    def __init__(self, key: str, allocates: bool) -> None:
        self.key = key
        self.flags: dict[str, Any] = {"_nrt": allocates, "error_model": "numpy"}
        self.flags["no_cfunc_wrapper"] = True
        self.flags["pipeline_class"] = extensions.Pipeline
        self.copies: dict[Any, Any] = {}

    def entry(self, function: Any, cached: bool) -> Any:
        dispatcher = self._function(function, nogil=True, boundscheck=False)
        if cached:
            try:
                dispatcher.enable_caching()
            except RuntimeError:  # no folder is writable
                return dispatcher
        return dispatcher

    def _function(self, function: FunctionType, **flags: bool) -> Any:
        cells = tuple(CellType() for _ in function.__closure__ or ())
        namespace = {"__name__": function.__module__}
        copy = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        copy.__qualname__ = f"{function.__name__.strip('<>')}_{len(self.copies)}_{self.key}"
        self.copies[function] = numba.njit(**self.flags, **flags)(copy)
        names = names_used(function.__code__)
        for name, value in members(function.__globals__, names).items():
            namespace[name] = self._value(value, names)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._value(original.cell_contents, names)
        return self.copies[function]

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        value = getattr(value, "py_func", value)
        if isinstance(value, FunctionType) and not is_library(value.__module__):
            if value in extensions.REPLACEMENTS:
                return extensions.REPLACEMENTS[value]
            if value in self.copies:
                return self.copies[value]
            checked = not value.__globals__.get("INDICES_ARE_TRUSTED")
            return self._function(
                value, forceinline=True, no_cpython_wrapper=True, boundscheck=checked
            )
        if isinstance(value, ModuleType) and not is_library(value.__name__):
            if (value, names) not in self.copies:
                copy = self.copies[value, names] = ModuleType(value.__name__)
                for name, member in members(vars(value), names).items():
                    setattr(copy, name, self._value(member, names))
            return self.copies[value, names]
        return value


def _cause(report: str) -> str:
    """The first complaint in numba's long report, and the innermost line that it points at."""
    lines = [line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", report).splitlines()]
    complaint = next((line for line in lines if line and not line.startswith("Failed in")), "")
    places = re.findall(r'File "([^"]+)", line (\d+)', report)
    where = f" ({Path(places[0][0]).name}, line {places[0][1]})" if places else ""
    return complaint[:140].rstrip(".:") + where
