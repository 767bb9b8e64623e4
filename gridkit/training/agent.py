"""What a rule is handed, and the helpers that it may call. All of it compiles."""

import math
from typing import Any, NamedTuple

from gridkit.arrays import Floats, Ints
from gridkit.jit.hints import signed

ANY_ACTION = -1
"""From `start`, in place of an action: let the learner choose as usual."""
ANY_STATE = -2
"""From `start`, in place of a state: let the world choose as usual."""
FINISHED = -1
"""From `start`, in place of a state: the learner is done, so the run ends."""


class Agent(NamedTuple):
    """All that a learner knows. It never sees the map."""

    q: Floats
    """[state, action]: the table to learn. Rows of terminal states are 0 and must stay so."""
    visits: Ints
    """[state, action]: how often each was taken, the current step included."""
    v: Floats
    """[state]: the table to learn, for an estimator."""
    policy: Floats
    """[state, action]: the chances under the policy that an estimator follows."""
    live: int
    """States from 0 to `live - 1` are not terminal."""
    gamma: float
    options: Any
    memory: Any
    luck: Ints
    leaders: Ints
    """[state]: the best actions when last seen, as a bit mask, a count and a list."""
    alpha: "Level"
    """Read it with `step_size`."""
    epsilon: "Level"
    """Read it with `exploration`."""
    temperature: float
    """Above 0 when exploring by softmax."""


class Level(NamedTuple):
    """A schedule as it stands now: max(floor, value / (1 + decay * (visits - 1)))."""

    value: float
    decay: float
    floor: float


class Step(NamedTuple):
    """One transition."""

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    """The action that will be taken next, for a learner with `looks_ahead`."""
    discount: float
    """gamma, or 0 if the episode has ended."""
    alpha: float
    """The step size for this visit."""
    ended: bool
    """The next state is terminal."""
    cut: bool
    """The episode stops here without having ended, so the next state still has a value."""
    success: bool
    """The step reached a goal."""
    time: int
    """The step's place in its episode, from 0."""


class Episode(NamedTuple):
    """Step t, for t in range(length), took actions[t] in states[t] and was paid rewards[t]."""

    states: Ints
    """states[length] is where the episode stopped."""
    actions: Ints
    rewards: Floats
    length: int
    ended: bool
    """False if it was cut."""


class Scheme(NamedTuple):
    """All that a reward scheme knows."""

    gamma: float
    options: Any
    memory: Any


def nudge(table: Floats, index: Any, target: float, alpha: float) -> None:
    """Move table[index] toward a target. `--trace` shows each call with its numbers."""
    table[index] += alpha * (target - table[index])


def step_size(agent: Agent, count: int) -> float:
    """alpha for the count-th update of something."""
    return _at_count(agent.alpha, count)


def exploration(agent: Agent, state: int) -> float:
    """epsilon in this state."""
    if agent.epsilon.decay > 0:
        return _at_count(agent.epsilon, state_visits(agent, state) + 1)
    return agent.epsilon.value


def _at_count(level: Level, count: int) -> float:
    if level.decay > 0:
        return max(level.floor, level.value / (1 + level.decay * (count - 1)))
    return level.value


def state_visits(agent: Agent, state: int) -> int:
    total = 0
    for action in range(agent.visits.shape[1]):
        total += agent.visits[state, action]
    return total


def best_value(q: Floats, state: int) -> float:
    """The largest action value of a state."""
    best: float = q[state, 0]
    for action in range(1, q.shape[1]):
        value = q[state, action]
        best = value if value > best else best
    return best


def greedy(agent: Agent, q: Floats, state: int) -> int:
    """A best action in a table. Ties are drawn evenly."""
    return _draw_leader(agent, q, state, draw_bits(agent.luck) >> 31)


def epsilon_greedy(agent: Agent, state: int) -> int:
    bits = draw_bits(agent.luck)
    pick, chance = bits >> 31, (bits & 0x7FFFFFFF) * 2.0**-31
    best, any_action = _draw_leader(agent, agent.q, state, pick), pick * agent.q.shape[1] >> 32
    return any_action if chance < exploration(agent, state) else best


REPEATED = 12
"""Up to four leaders are repeated to this length, so that a pick need not wait for their count."""


def _draw_leader(agent: Agent, q: Floats, state: int, pick: int) -> int:
    """The best action that 32 random bits pick.

    A state's list of best actions seldom changes. Reading the remembered list, while checking it on
    the side, lets the processor run ahead of the comparisons, which doubles its speed.
    """
    leaders, best = agent.leaders, best_value(q, state)
    tied = 0
    for action in range(min(q.shape[1], 31)):
        tied |= int(q[state, action] >= best) << action
    if tied != leaders[state, 0] or q.shape[1] > 31:
        count = 0
        for action in range(q.shape[1]):
            leaders[state, 2 + count] = action
            count += int(q[state, action] >= best)
        leaders[state, 0], leaders[state, 1] = tied, count
        for place in range(count, REPEATED if q.shape[1] <= 4 else 0):
            leaders[state, 2 + place] = leaders[state, 2 + place - count]
    length = REPEATED if q.shape[1] <= 4 else int(leaders[state, 1])
    return int(leaders[state, 2 + (pick * length >> 32)])


def softmax(agent: Agent, state: int) -> int:
    best = best_value(agent.q, state)
    choice, total = 0, 0.0
    for action in range(agent.q.shape[1]):
        weight = math.exp((agent.q[state, action] - best) / agent.temperature)
        total += weight
        if random(agent) * total < weight:
            choice = action
    return choice


def action_chance(agent: Agent, state: int, action: int) -> float:
    """How likely the built-in exploration is to take this action now."""
    q, best = agent.q, best_value(agent.q, state)
    total = 0.0
    if agent.temperature > 0:
        for other in range(q.shape[1]):
            total += math.exp((q[state, other] - best) / agent.temperature)
        return math.exp((q[state, action] - best) / agent.temperature) / total
    for other in range(q.shape[1]):
        total += q[state, other] == best
    epsilon = exploration(agent, state)
    return float(epsilon / q.shape[1] + ((1 - epsilon) / total if q[state, action] == best else 0))


def expected_value(agent: Agent, state: int) -> float:
    """The mean action value of a state under the built-in exploration."""
    q, best = agent.q, best_value(agent.q, state)
    total = weights = 0.0
    for action in range(q.shape[1]):
        weight = 1.0
        if agent.temperature > 0:
            weight = math.exp((q[state, action] - best) / agent.temperature)
        total += weight * q[state, action]
        weights += weight
    share = 1.0 if agent.temperature > 0 else exploration(agent, state)
    return float(best + share * (total / weights - best))


def follow_policy(agent: Agent, state: int) -> int:
    left = random(agent)
    choice = 0
    for action in range(agent.policy.shape[1]):
        chance = agent.policy[state, action]
        choice = action if left >= 0 and chance > 0 else choice
        left -= chance
    return choice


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
