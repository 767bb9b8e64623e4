"""First-visit and every-visit Monte Carlo prediction (Sutton and Barto, section 5.1)."""

import numpy as np

from gridkit.plugin import Agent, Episode, Learner, Task, hookimpl
from gridkit_builtin.learners._returns import Tally, learn


def memory(task: Task, options: None) -> Tally:
    return Tally(np.zeros(task.states, int), np.zeros(task.states, int))


def average(agent: Agent, episode: Episode, first_visit: bool) -> None:
    for t in range(episode.length if first_visit else 0):
        agent.memory.pending[episode.states[t]] += 1
    value = agent.v[episode.states[episode.length]]  # 0 after an ending; an estimate after a cut
    for t in range(episode.length - 1, -1, -1):
        value = episode.rewards[t] + agent.gamma * value
        learn(agent, agent.v, episode.states[t], value, first_visit)


def first_visits(agent: Agent, episode: Episode) -> None:
    average(agent, episode, True)


def every_visit(agent: Agent, episode: Episode) -> None:
    average(agent, episode, False)


@hookimpl
def gridkit_learners() -> list[Learner]:
    shared = Learner("", predicts=True, memory=memory, ignores=("epsilon",))
    return [
        shared._replace(name=name, summary=f"estimates values from {what}", after_episode=rule)
        for name, what, rule in (
            ("mc-first-visit", "the return after each first visit", first_visits),
            ("mc-every-visit", "the return after every visit", every_visit),
        )
    ]
