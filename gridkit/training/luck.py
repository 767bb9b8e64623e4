"""Seeded chance that gives the same numbers interpreted and compiled."""

from gridkit.arrays import Ints
from gridkit.jit.hints import signed
from gridkit.training.agent import Agent


def random(agent: Agent) -> float:
    """A seeded number from 0 up to 1, the same whether interpreted or compiled."""
    return draw(agent.luck)


def random_below(agent: Agent, limit: int) -> int:
    """A seeded whole number from 0 to limit - 1."""
    return int(draw(agent.luck) * limit)


_ALL_BITS = 2**64 - 1


def draw(luck: Ints) -> float:
    return (draw_bits(luck) >> 10) * 2.0**-53


def draw_bits(luck: Ints) -> int:
    """63 bits of SplitMix64 (Steele, Lea and Flood, 2014). Unlike numpy's, it compiles inline."""
    bits = (int(luck[0]) + 0x9E3779B97F4A7C15) & _ALL_BITS
    luck[0] = bits
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _ALL_BITS
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _ALL_BITS
    return signed((bits ^ (bits >> 31)) >> 1)
