"""Dyna-Q (Sutton, 1990; Sutton and Barto, section 8.2).

The book remembers the last outcome of each pair, which suits a deterministic world. With chance in
it, a sample of each pair's outcomes is kept.
"""

from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import (
    Agent,
    Defaults,
    Floats,
    Ints,
    Learner,
    Step,
    Task,
    best_value,
    budget,
    hookimpl,
    nudge,
    off_policy_defaults,
    option,
    random_below,
    step_size,
)


class Options(NamedTuple):
    planning_steps: Annotated[int, option("replayed steps per real one", ge=0, le=100_000)] = 5
    outcomes: Annotated[int, option("recent outcomes kept per pair", ge=1, le=4096)] | None = None


class Experience(NamedTuple):
    tried: Ints
    """[k]: the k-th (state, action) to be tried."""
    size: Ints
    rewards: Floats
    """[state, action, outcome]"""
    next_states: Ints


def defaults(task: Task, options: Options) -> Defaults:
    plain = off_policy_defaults(task)
    outcomes = 1 if task.deterministic else min(256, max(4, 20_000_000 // task.pairs))
    return plain._replace(steps=budget(plain.steps / 2), options={"outcomes": outcomes})


def memory(task: Task, options: Options) -> Experience:
    shape = task.live, task.actions, options.outcomes or 1
    tried = np.zeros((task.pairs, 2), np.uint32)
    return Experience(tried, np.zeros(1, int), np.zeros(shape), np.zeros(shape, np.uint32))


def learn(agent: Agent, state: int, action: int, reward: float, next_state: int) -> None:
    target = reward + agent.gamma * best_value(agent.q, next_state)
    nudge(agent.q, (state, action), target, step_size(agent, agent.visits[state, action]))


def update(agent: Agent, step: Step) -> None:
    tried, size, rewards, next_states = agent.memory
    learn(agent, step.state, step.action, step.reward, step.next_state)

    visits = agent.visits[step.state, step.action]
    if visits == 1:
        tried[size[0], 0], tried[size[0], 1] = step.state, step.action
        size[0] += 1
    newest = step.state, step.action, (visits - 1) % rewards.shape[2]
    rewards[newest], next_states[newest] = step.reward, step.next_state

    for _ in range(agent.options.planning_steps):
        k = random_below(agent, size[0])
        state, action = tried[k, 0], tried[k, 1]
        known = min(agent.visits[state, action], rewards.shape[2])
        outcome = state, action, random_below(agent, known) if known > 1 else 0
        learn(agent, state, action, rewards[outcome], next_states[outcome])


@hookimpl
def gridkit_learners() -> list[Learner]:
    summary = "Q-learning that also replays remembered steps"
    return [Learner("dyna-q", summary, update, options=Options, memory=memory, defaults=defaults)]
