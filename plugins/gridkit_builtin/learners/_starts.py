"""Random starts for Monte Carlo control.

Returns carry no news of a goal that no episode reached, and from a fixed start, episodes that fear
traps stay at home. Starting some of them elsewhere lets the way back from the goal be learned.
"""

from typing import Annotated

from gridkit.plugin import (
    ANY_ACTION,
    ANY_STATE,
    Agent,
    Task,
    monte_carlo_defaults,
    option,
    random,
    random_below,
)

RandomStarts = (
    Annotated[float, option("the share of episodes begun at a random pair", ge=0, le=1)] | None
)


def default_share(task: Task) -> float:
    """Zero when the user tunes the run, or keeps it short, to watch the textbook's algorithm."""
    left_to_us = not task.by_hand and task.allowance >= monte_carlo_defaults(task).steps / 10
    return 0.5 if task.starts_anywhere and left_to_us else 0.0


def random_pair(agent: Agent) -> tuple[int, int]:
    return random_below(agent, agent.live), random_below(agent, agent.q.shape[1])


def start(agent: Agent) -> tuple[int, int]:
    if random(agent) < agent.options.random_starts:
        return random_pair(agent)
    return ANY_STATE, ANY_ACTION
