"""Tabular reinforcement learning on text gridworlds, graded against the exact solution."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from gridkit.errors import GridkitError, InputError, PluginError
    from gridkit.grading.verdict import Verdict
    from gridkit.learning import run
    from gridkit.maps import load, parse
    from gridkit.plugins.registry import register
    from gridkit.result import Result
    from gridkit.solution import Solution, solve
    from gridkit.world import World

# Each name is imported on first use, so that a short command pays only for what it needs.
_HOMES = {
    "GridkitError": "errors",
    "InputError": "errors",
    "PluginError": "errors",
    "Result": "result",
    "Solution": "solution",
    "Verdict": "grading.verdict",
    "World": "world",
    "load": "maps",
    "parse": "maps",
    "register": "plugins.registry",
    "run": "learning",
    "solve": "solution",
}
__all__ = [
    "GridkitError",
    "InputError",
    "PluginError",
    "Result",
    "Solution",
    "Verdict",
    "World",
    "load",
    "parse",
    "register",
    "run",
    "solve",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gridkit' has no attribute '{name}'")
    return getattr(import_module(f"gridkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
