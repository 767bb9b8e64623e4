"""What a rule is handed, and the helpers that read and update its tables. All of it compiles."""

from typing import Any, NamedTuple

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.contracts.features import Features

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
    allowed: Bools
    """[state, action], or with no rows if every action is. Read it with `is_allowed`."""
    live: int
    """States from 0 to `live - 1` are not terminal."""
    gamma: float
    options: Any
    memory: Any
    rng: Ints
    levels: "Levels"
    """Read them with `step_size` and `exploration`."""
    by_visits: bool
    features: Features
    """x(s), for a learner with `uses_features`; None for any other."""
    ratio: Floats
    """[state, action], for an estimator with `off_policy`; None for any other.

    The chance under the policy that is evaluated, over that under the one that is followed.
    """

    @property
    def temperature(self) -> float:
        """Above 0 when exploring by softmax."""
        return self.levels.temperature


class Levels:
    """The schedules as they stand now. Each is max(floor, level / (1 + decay * (visits - 1)))."""

    alpha: float
    alpha_decay: float
    alpha_floor: float
    epsilon: float
    epsilon_decay: float
    epsilon_floor: float
    explore_below: int
    """epsilon, on the scale of the bits that are drawn."""
    temperature: float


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
    levels = agent.levels
    if agent.by_visits and levels.alpha_decay > 0:
        return max(levels.alpha_floor, levels.alpha / (1 + levels.alpha_decay * (count - 1)))
    return levels.alpha


def exploration(agent: Agent, state: int) -> float:
    """epsilon in this state."""
    levels = agent.levels
    if agent.by_visits and levels.epsilon_decay > 0:
        visits = state_visits(agent, state)
        return max(levels.epsilon_floor, levels.epsilon / (1 + levels.epsilon_decay * visits))
    return levels.epsilon


def is_allowed(agent: Agent, state: int, action: int) -> bool:
    """Whether the world lets this action be taken here. If not, `agent.q` holds -inf for it."""
    return len(agent.allowed) == 0 or bool(agent.allowed[state, action])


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
