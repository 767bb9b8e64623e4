"""Seeded chance that gives the same numbers interpreted and compiled.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Unlike numpy's, it compiles inline, and a
block of its draws can be made side by side.
"""

import math
from hashlib import blake2b

import numpy as np

from gridkit.base.arrays import Ints, spaced_zeros
from gridkit.contracts.agent import Agent
from gridkit.jit.hints import below, rarely, signed

INDICES_ARE_TRUSTED = True
BLOCK = 128
# A generator is an array: a block of draws, how many of them are used, and the counter behind them.
USED, COUNTER = BLOCK, BLOCK + 1
_ALL_BITS = 2**64 - 1


def new_rng(seed: int, purpose: str) -> Ints:
    """Each purpose has a stream of its own, so that the agent's draws do not shift the world's."""
    digest = blake2b(f"{purpose} {seed}".encode(), digest_size=8).digest()
    rng = spaced_zeros(BLOCK + 2, np.uint64)
    rng[USED], rng[COUNTER] = BLOCK, int.from_bytes(digest, "little")
    return rng


def random(agent: Agent) -> float:
    """A seeded number from 0 up to 1, the same whether interpreted or compiled."""
    return uniform(agent.rng)


def random_below(agent: Agent, limit: int) -> int:
    """A seeded whole number from 0 to limit - 1."""
    return int(uniform(agent.rng) * limit)


def uniform(rng: Ints) -> float:
    return draw_ticks(rng) * 2.0**-53


def draw_ticks(rng: Ints) -> int:
    """A uniform draw times 2**53, which is a whole number."""
    return draw_bits(rng) >> 10


def standard_normal(rng: Ints) -> float:
    """By the method of Box and Muller."""
    radius = math.sqrt(-2 * math.log(1 - uniform(rng)))
    return radius * math.cos(2 * math.pi * uniform(rng))


def draw_bits(rng: Ints) -> int:
    """63 random bits."""
    used = signed(int(rng[USED]))
    if rarely(used == BLOCK):
        _draw_block(rng)
        used = 0
    rng[USED] = used + 1
    return signed(int(rng[below(used, BLOCK)]) >> 1)


def _draw_block(rng: Ints) -> None:
    counter = int(rng[COUNTER])
    for place in range(BLOCK):
        counter = bits = (counter + 0x9E3779B97F4A7C15) & _ALL_BITS
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _ALL_BITS
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _ALL_BITS
        rng[place] = bits ^ (bits >> 31)
    rng[COUNTER] = counter
