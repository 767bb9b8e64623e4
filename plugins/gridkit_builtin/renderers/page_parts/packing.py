"""Arrays made small enough to hand out. `assets/unpack.js` is the other half."""

import zlib
from typing import Any, NamedTuple

import numpy as np

from gridkit.plugin import Floats


class Precision(NamedTuple):
    bits: int
    """How many of a float's 52 fraction bits are kept."""
    digits: int
    """How many significant digits can then be trusted, and are shown."""


FINE = Precision(28, 6)
COARSE = Precision(12, 3)


def rounded(numbers: Floats, precision: Precision = FINE) -> Floats:
    """Floats with their last bits cleared, which compress well and keep float64's range."""
    dropped = 52 - precision.bits
    bits = np.ascontiguousarray(numbers, np.float64).view(np.uint64)
    return np.asarray((bits + (1 << (dropped - 1))) >> dropped << dropped).view(np.float64)


def pack(*layers: np.ndarray) -> dict[str, Any]:
    """Arrays of one size and type, such as a table at each moment of training.

    Each layer is stored as its change from the one before, and bytes of like significance are
    put together, so that most of what zlib sees is zeros.
    """
    stack = np.stack([layer.ravel() for layer in layers])
    kind = {"f": "f8", "i": "i4", "u": "u1", "b": "u1"}[stack.dtype.kind]
    stack = stack.astype(f"<{kind}", copy=False)
    octets = stack.view(np.uint8).reshape(*stack.shape, stack.itemsize)
    octets[1:] ^= octets[:-1]
    planes = zlib.compress(octets.transpose(2, 0, 1).tobytes(), 3)
    return {"packed": planes, "kind": kind, "layers": len(layers)}
