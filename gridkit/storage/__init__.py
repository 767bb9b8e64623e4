"""Results on disk: saved runs, and tidy CSV."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from gridkit.files import PathLike

if TYPE_CHECKING:
    from gridkit.result import Result
    from gridkit.storage.saved_run import SavedResult

EXTENSION = ".npz"


def is_saved_run(path: object) -> bool:
    """Whether this names a saved run. Only the name is looked at."""
    return isinstance(path, str | os.PathLike) and str(path).lower().endswith(EXTENSION)


def save_result(result: Result, path: PathLike) -> None:
    """Store a run with its world, so that the file needs nothing else to be read."""
    from gridkit.storage import saved_run

    saved_run.save(result, path)


def load_result(path: PathLike) -> SavedResult:
    """A run as it was saved. Nothing in the file is executed, and no other file is read."""
    from gridkit.storage import saved_run

    return saved_run.load(path)
