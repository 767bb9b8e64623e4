"""Turning a slip inside a plugin into an error that names it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridkit.errors import GridkitError, PluginError

NOT_THE_PLUGIN = {"gridkit", "numba", "numpy", "pluggy", *sys.stdlib_module_names}
WRONG_TYPE = "Check what it returns: an action is a whole number, and a reward is a number."


def describe_failure(error: BaseException) -> str:
    """The error in one line, with the last line of the plugin's own code that ran."""
    if isinstance(error, GridkitError):
        return error.problem
    what = f"it exits with {error.code!r}" if isinstance(error, SystemExit) else ""
    return f"{what or f'{type(error).__name__}: {error}'}{_place(error)}"


def _place(error: BaseException) -> str:
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in NOT_THE_PLUGIN and not frame.f_code.co_filename.startswith("<string"):
            return f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return ""


@contextmanager
def blame(culprit: str, fix: str = "") -> Iterator[None]:
    try:
        yield
    except (GridkitError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, TypeError) and not _place(error):
            fix = WRONG_TYPE  # the plugin's own code ran to its end
        raise PluginError(f"{culprit} failed: {describe_failure(error)}", fix) from error
