"""Tabular reinforcement learning on text gridworlds, graded against the exact solution."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from gridkit.errors import GridkitError, InputError, PluginError
    from gridkit.evaluation import Evaluation, evaluate
    from gridkit.experiments.comparison import Comparison, compare
    from gridkit.experiments.sweeping import sweep
    from gridkit.export import to_sparse
    from gridkit.grading.verdict import Verdict
    from gridkit.learning import run
    from gridkit.maps import load, parse
    from gridkit.maps.generate import generate
    from gridkit.plugins.registry import register
    from gridkit.result import Result
    from gridkit.solution import Solution, solve
    from gridkit.storage import load_result
    from gridkit.world import World

# Each name is imported on first use, so that a short command pays only for what it needs.
_HOMES = {
    "Comparison": "experiments.comparison",
    "Evaluation": "evaluation",
    "GridkitError": "errors",
    "InputError": "errors",
    "PluginError": "errors",
    "Result": "result",
    "Solution": "solution",
    "Verdict": "grading.verdict",
    "World": "world",
    "compare": "experiments.comparison",
    "evaluate": "evaluation",
    "generate": "maps.generate",
    "load": "maps",
    "load_result": "storage",
    "parse": "maps",
    "register": "plugins.registry",
    "run": "learning",
    "solve": "solution",
    "sweep": "experiments.sweeping",
    "to_sparse": "export",
}
__all__ = [
    "Comparison",
    "Evaluation",
    "GridkitError",
    "InputError",
    "PluginError",
    "Result",
    "Solution",
    "Verdict",
    "World",
    "compare",
    "evaluate",
    "generate",
    "load",
    "load_result",
    "parse",
    "register",
    "run",
    "solve",
    "sweep",
    "to_sparse",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gridkit' has no attribute '{name}'")
    return getattr(import_module(f"gridkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
