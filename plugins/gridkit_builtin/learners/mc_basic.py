"""MC Basic: policy iteration without a model (Zhao, section 5.2).

Each round starts some episodes from every state and action, averages their returns, and then
makes the policy greedy. It stops when a round leaves the policy as it was.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import (
    FINISHED,
    Agent,
    Defaults,
    Episode,
    Ints,
    Learner,
    Task,
    best_value,
    budget,
    greedy,
    hookimpl,
    nudge,
    option,
)


class Options(NamedTuple):
    episode_length: Annotated[int, option("steps before a cut", ge=1, le=10**8)] | None = None
    episodes_per_pair: Annotated[int, option("returns averaged in a round", ge=1)] | None = None
    rounds: Annotated[int, option("the most improvements to make", ge=1)] | None = None


class Plan(NamedTuple):
    policy: Ints
    episodes: Ints
    """[0]: how many have been played."""
    settled: Ints


def defaults(task: Task, options: Options) -> Defaults:
    # Long enough to cross the map, and for the rewards that a cut leaves out not to matter.
    longest = 1e5 if not task.episodic else task.live * (4 if task.deterministic else 20)
    length = options.episode_length or max(
        task.live + 1, math.ceil(min(task.horizon(1e-7), longest))
    )
    per_pair = options.episodes_per_pair or (1 if task.deterministic else 500)
    rounds = options.rounds or (2 * task.live + 10 if task.deterministic else task.distance + 10)
    chosen = {"episode_length": length, "episodes_per_pair": per_pair, "rounds": rounds}
    steps = budget(1.1 * rounds * task.pairs * per_pair * length)
    return Defaults(steps, max_steps=length, options=chosen)


def memory(task: Task, options: Options) -> Plan:
    return Plan(np.zeros(task.live, int), np.zeros(1, int), np.zeros(1, int))


def start(agent: Agent) -> tuple[int, int]:
    actions = agent.q.shape[1]
    rounds, pair = divmod(
        agent.memory.episodes[0] // agent.options.episodes_per_pair, agent.live * actions
    )
    if agent.memory.settled[0] or rounds == agent.options.rounds:
        return FINISHED, 0
    return pair // actions, pair % actions


def act(agent: Agent, state: int) -> int:
    return int(agent.memory.policy[state])


def evaluate(agent: Agent, episode: Episode) -> None:
    episodes, per_pair = agent.memory.episodes, agent.options.episodes_per_pair
    value = 0.0
    for t in range(episode.length - 1, -1, -1):
        value = episode.rewards[t] + agent.gamma * value
    pair, earlier = (episode.states[0], episode.actions[0]), episodes[0] % per_pair
    nudge(agent.q, pair, value, 1 / (earlier + 1))
    if earlier == 0:
        agent.q[pair] = value  # exactly, so that last round's value cannot break a tie
    episodes[0] += 1
    if episodes[0] % (per_pair * agent.live * agent.q.shape[1]) == 0:
        improve(agent)


def improve(agent: Agent) -> None:
    policy, settled = agent.memory.policy, agent.memory.settled
    settled[0] = 1
    for state in range(agent.live):
        if agent.q[state, policy[state]] < best_value(agent.q, state):
            policy[state] = greedy(agent, agent.q, state)
            settled[0] = 0


@hookimpl
def gridkit_learners() -> list[Learner]:
    return [
        Learner(
            "mc-basic",
            "policy iteration from sampled returns",
            after_episode=evaluate,
            act=act,
            start=start,
            options=Options,
            memory=memory,
            defaults=defaults,
            ignores=("alpha", "epsilon", "initial_q"),
        )
    ]
