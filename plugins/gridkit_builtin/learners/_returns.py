"""What the Monte Carlo learners share: moving a table toward an episode's returns."""

from typing import Any, NamedTuple

import numpy as np

from gridkit.plugin import Agent, Episode, Floats, Ints, Task, best_value, nudge, step_size


class Tally(NamedTuple):
    updates: Ints
    """[state, action]: how many returns have been averaged."""
    pending: Ints
    """[state, action]: visits in this episode that the backward pass has yet to meet."""


def new_tally(task: Task, options: object) -> Tally:
    return Tally(*(np.zeros((task.states, task.actions), int) for _ in range(2)))


def average_returns(agent: Agent, episode: Episode) -> None:
    """Q <- Q + alpha (G - Q) for each step."""
    first_visit = agent.options.first_visit
    for t in range(episode.length if first_visit else 0):
        agent.memory.pending[episode.states[t], episode.actions[t]] += 1
    # After a cut, the table stands in for the rest of the episode. After an ending, it holds 0.
    value = best_value(agent.q, episode.states[episode.length])
    for t in range(episode.length - 1, -1, -1):
        value = episode.rewards[t] + agent.gamma * value
        learn(agent, agent.q, (episode.states[t], episode.actions[t]), value, first_visit)


def learn(agent: Agent, table: Floats, index: Any, value: float, first_visit: bool) -> None:
    tally = agent.memory
    if first_visit:
        tally.pending[index] -= 1
    if not first_visit or tally.pending[index] == 0:
        tally.updates[index] += 1
        nudge(table, index, value, step_size(agent, tally.updates[index]))
