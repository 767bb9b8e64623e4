"""Reading users' text files and writing results, each in one way."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from gridkit.base import inputguard
from gridkit.base.drafts import new_draft, remove_leftovers
from gridkit.base.errors import GridkitError, InputError, Place
from gridkit.base.filekinds import kind_of

MAX_TEXT_BYTES = 32 * 2**20

PathLike = str | os.PathLike[str]


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a UTF-8 file, or of stdin for `-`."""
    place = Place("stdin" if path == "-" else str(path))
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {reason}", place=place) from None
    inputguard.reading(0 if path == "-" else path)
    if kind := kind_of(data):
        raise InputError(f"is {kind[0]}, not text", kind[1], place)
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit // 2**20} MB", place=place)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text", "Save it as UTF-8.", place) from None


def well_formed(text: str) -> str:
    """Text from a command line or a file name, with any bytes that were not UTF-8 replaced."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def extension_of(path: PathLike | None) -> str:
    return Path(path).suffix.lower() if path else ""


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless destination before any work is spent on what goes there."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {path.parent} is missing or read-only")
    inputguard.writing(path)


def write_atomically(
    path: PathLike, content: str | bytes | Iterable[bytes], tidy: bool = True
) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole.

    `tidy` first clears the folder of what killed writers left, which takes a look at every name.
    """
    check_writable(path)
    target = Path(path).resolve()
    content = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if tidy:
            remove_leftovers(target.parent)
        with new_draft(target.parent) as draft:
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise GridkitError(f"cannot write {path}: {error.strerror}") from None
