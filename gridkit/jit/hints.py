"""Plain Python that the compiler knows a faster way to do. `intrinsics.py` has those ways."""

import ctypes
from typing import Any, TypeVar, get_type_hints

Array = TypeVar("Array")
Item = TypeVar("Item")


def with_shape(array: Array, shape: tuple[int, ...]) -> Array:
    """The same C-ordered array, whose shape must be this. Known sizes let loops unroll."""
    return array


def borrowed(arrays: Array) -> Array:
    """The same arrays, or tuples of them, which the caller keeps alive. They are not counted."""
    return arrays


def signed(number: int) -> int:
    """The same number, below 2**63. Compiled, unsigned and signed would mix into a float."""
    return number


def nonnegative(index: int) -> int:
    """The same index, from 0 up to 2**32. Knowing that spares the check for a negative one."""
    return index


def below(index: int, limit: int) -> int:
    """The same index, which must be from 0 up to the limit. Knowing that spares its checks."""
    return index


def rarely(condition: bool) -> bool:
    """The same condition, which is mostly false. The registers then go to the usual path."""
    return condition


def usually(condition: bool) -> bool:
    return condition


def held(record: Item) -> Item:
    """The same record, which nothing else may touch until `put_back`. It can live in registers."""
    return record


def put_back(record: Item, held: Item) -> None:
    """Only compiled code works on a copy."""


def lanes(row: Array, count: int) -> Array:
    """The same `count` floats, as one value for the left of `+`, `*` and `/`, or for `largest`."""
    return row


def largest(row: Any) -> float:
    return float(row.max())


def ties_of_four(a: float, b: float, c: float, d: float) -> int:
    """A bit for each number, set unless another is larger."""
    even, odd = a if a > c else c, b if b > d else d
    best = even if even > odd else odd
    return (not a < best) | (not b < best) << 1 | (not c < best) << 2 | (not d < best) << 3


def spliced(function: Item) -> Item:
    """Copied into its callers before types are known, as one that returns an iterator must be."""
    function.spliced = True  # type: ignore[attr-defined]
    return function


class Record(ctypes.Structure):
    """Numbers that interpreted and compiled code both read and write, as attributes."""

    @property
    def data(self) -> "Record":
        """numba asks a record for its bytes by this name."""
        return self


def record(cls: type[Item]) -> type[Item]:
    """Lay out a `Record` from its annotations, each `int` or `float`."""
    kinds: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
    fields = [(name, kinds[kind]) for name, kind in get_type_hints(cls).items() if name[0] != "_"]
    # Spare room keeps the next record off its cache lines, which two threads would fight over.
    cls._fields_ = fields + [(f"_spare{k}", ctypes.c_int64) for k in range(16)]  # type: ignore[attr-defined]
    return cls
