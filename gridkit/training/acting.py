"""How the loop chooses an action: by the learner's own `act`, or by the built-in exploration."""

from collections.abc import Callable

import numpy as np

from gridkit.base.arrays import Ints, spaced_zeros
from gridkit.contracts.agent import Agent, is_allowed
from gridkit.contracts.choosing import (
    FEW_ACTIONS,
    REPEATED,
    TIES,
    epsilon_greedy,
    explore_or,
    pick_from,
    tie_mask,
)
from gridkit.contracts.rng import draw_bits
from gridkit.jit.hints import rarely, with_shape
from gridkit.training.state import Run

INDICES_ARE_TRUSTED = True
# A state's tie list holds its best actions, then their count and their bit mask.
COUNT, MASK, WIDTH = 14, 15, 16
MOST_LISTED = 14


def chooser(act: Callable[[Agent, int], int], actions: int) -> Callable[[Run, int], int]:
    if act is epsilon_greedy and actions <= MOST_LISTED:
        return _epsilon_greedy

    def choose(run: Run, state: int) -> int:
        action = act(run.agent, state) | 0  # which refuses all but whole numbers
        if not 0 <= action < actions:
            raise IndexError("act returned an action that does not exist")
        if not is_allowed(run.agent, state, action):
            raise IndexError("act returned an action that is not allowed in that state")
        return action

    return choose


def new_tie_lists(states: int, actions: int) -> Ints:
    return spaced_zeros((states, WIDTH), np.uint8 if actions <= 8 else np.uint16)


def _epsilon_greedy(run: Run, state: int) -> int:
    """The very choice of `epsilon_greedy`, sooner.

    A state's best actions seldom change. Reading them from a list, while checking it on the side,
    lets the processor run ahead of the comparisons, which makes a step 1.7 times as fast.
    """
    agent, actions = run.agent, run.agent.q.shape[1]
    lists, tied = with_shape(run.tie_lists, (len(agent.q), WIDTH)), tie_mask(agent.q, state)
    if rarely(tied != lists[state, MASK]):
        lists[state, MASK] = tied
        if actions <= FEW_ACTIONS:
            for place in range(REPEATED):
                lists[state, place] = TIES[tied, place]
        else:
            count = 0
            for action in range(actions):
                lists[state, count] = action
                count += tied >> action & 1
            lists[state, COUNT] = count
    bits = draw_bits(agent.rng)
    length = REPEATED if actions <= FEW_ACTIONS else int(lists[state, COUNT])
    return explore_or(agent, state, bits, int(lists[state, pick_from(bits, length)]))
