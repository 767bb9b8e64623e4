"""The one sampler: a uniform draw picks a start, or the outcome of a step. All of it compiles.

Training, the Gymnasium environments and `play` bring their own draws, and share the rest.
"""

from typing import NamedTuple

import numpy as np

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.jit.hints import below, nonnegative, rarely, with_shape
from gridkit.mdp.model import Model

TICKS = 2**53
"""A uniform draw is a whole number of 1 / TICKS. A step takes that number, which is quicker."""
GUIDE_BINS, GUIDE_SHIFT = 2**10, 53 - 10
INDICES_ARE_TRUSTED = True


class Sampler(NamedTuple):
    """A model, ready for sampling."""

    successor: Ints
    reward: Floats
    success: Bools
    noise: Floats
    """Like `reward`, or with no rows."""
    thresholds: Ints
    """Like `Model.probability`, in ticks. A draw picks the first slot that it is below."""
    guide: Ints
    """[bin, action]: the first slot that a draw in the bin can pick, and nearly always does."""
    starts: Ints
    start_thresholds: Floats

    @classmethod
    def of(cls, model: Model) -> "Sampler":
        thresholds = np.ceil(_thresholds(model.probability) * TICKS).astype(np.int64)
        edges = np.arange(GUIDE_BINS, dtype=np.int64) << GUIDE_SHIFT
        guide = (edges[:, None, None] >= thresholds.max(axis=0)).sum(axis=2, dtype=np.uint32)
        noise = model.reward[:0] if model.noise is None else model.noise
        successor = np.ascontiguousarray(model.successor, np.int32).view(np.uint32)
        reward, noise = (np.ascontiguousarray(part, float) for part in (model.reward, noise))
        outcomes = successor, reward, np.ascontiguousarray(model.success), noise
        starts = model.starts.astype(np.int64), _thresholds(model.start_probability)
        return cls(*outcomes, thresholds, guide, *starts)


def _thresholds(probabilities: Floats) -> Floats:
    totals = np.cumsum(probabilities, axis=-1)
    whole = totals[..., -1:]
    return np.divide(totals, whole, out=np.ones(totals.shape), where=whole > 0)


def sample_start(sampler: Sampler, draw: float) -> int:
    low, high = 0, len(sampler.starts) - 1
    while low < high:
        middle = (low + high) // 2
        if draw < sampler.start_thresholds[middle]:
            high = middle
        else:
            low = middle + 1
    return int(sampler.starts[low])


def sample_slot(sampler: Sampler, state: int, action: int, ticks: int) -> int:
    thresholds = sampler.thresholds
    row = state if len(thresholds) > 1 else 0
    slot = int(sampler.guide[below(ticks >> GUIDE_SHIFT, GUIDE_BINS), action])
    while rarely(ticks >= thresholds[row, action, slot]):
        slot = nonnegative(slot + 1)
    return slot


def sized(sampler: Sampler, actions: int, slots: int, shared: bool) -> Sampler:
    """The same sampler, with sizes that the compiler can count on."""
    outcomes = len(sampler.successor), slots
    return Sampler(
        with_shape(sampler.successor, outcomes),
        with_shape(sampler.reward, outcomes),
        with_shape(sampler.success, outcomes),
        sampler.noise,
        with_shape(sampler.thresholds, (1 if shared else outcomes[0], actions, slots)),
        with_shape(sampler.guide, (GUIDE_BINS, actions)),
        sampler.starts,
        sampler.start_thresholds,
    )
