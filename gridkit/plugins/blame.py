"""Turning a slip inside a plugin into an error that names it."""

import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridkit.errors import GridkitError, PluginError


def describe_failure(error: BaseException) -> str:
    """The error in one line, with the last line of the plugin's own code that ran."""
    if isinstance(error, GridkitError):
        return error.problem
    core = str(Path(__file__).parents[1]) + "/"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(core)
        and Path(frame.filename).parent.name not in ("pluggy", "metadata", "importlib")
        and Path(frame.filename).parent != Path(sysconfig.get_path("stdlib"))
        and not {"numpy", "numba"} & set(Path(frame.filename).parts)
        and not frame.filename.startswith("<frozen")
    ]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


@contextmanager
def blame(culprit: str, fix: str = "") -> Iterator[None]:
    try:
        yield
    except (GridkitError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"{culprit} failed: {describe_failure(error)}", fix) from error
