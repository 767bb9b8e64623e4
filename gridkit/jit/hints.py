"""Functions that do nothing in Python, and tell the compiler something when compiled."""

from typing import TypeVar

Array = TypeVar("Array")


def with_shape(array: Array, shape: tuple[int, ...]) -> Array:
    """The same C-ordered array, whose shape must be this. Known sizes let loops unroll."""
    return array


def signed(number: int) -> int:
    """The same number, below 2**63. Compiled, unsigned and signed would mix into a float."""
    return number
