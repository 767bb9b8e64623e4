"""What the Monte Carlo learners share: moving a table toward an episode's returns."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from gridkit.plugin import Agent, Episode, Floats, Ints, Task, nudge, option, step_size


class VisitOptions(NamedTuple):
    first_visit: Annotated[bool, option("learn from only the first visit in an episode")] = True


class Tally(NamedTuple):
    updates: Ints
    """[state, action]: how many returns have been averaged."""
    pending: Ints
    """[state, action]: visits in this episode that the backward pass has yet to meet."""


def new_tally(task: Task, options: object) -> Tally:
    return Tally(*(np.zeros((task.states, task.actions), int) for _ in range(2)))


def average_returns(agent: Agent, episode: Episode, tally: Tally, beyond: float) -> None:
    """Q <- Q + alpha (G - Q) for each step. `beyond` stands for the rewards after the last one."""
    if agent.options.first_visit:
        for t in range(episode.length):
            tally.pending[episode.states[t], episode.actions[t]] += 1
    value = beyond
    for t in range(episode.length - 1, -1, -1):
        value = episode.rewards[t] + agent.gamma * value
        learn(
            agent,
            agent.q,
            (episode.states[t], episode.actions[t]),
            value,
            tally,
            agent.options.first_visit,
        )


def learn(
    agent: Agent, table: Floats, index: Any, value: float, tally: Tally, first_visit: bool
) -> None:
    if first_visit:
        tally.pending[index] -= 1
    if not first_visit or tally.pending[index] == 0:
        tally.updates[index] += 1
        nudge(table, index, value, step_size(agent, tally.updates[index]))
