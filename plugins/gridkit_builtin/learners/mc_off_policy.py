"""Monte Carlo control by weighted importance sampling (Sutton and Barto, section 5.7)."""

from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import (
    Agent,
    Defaults,
    Episode,
    Floats,
    Learner,
    Step,
    Task,
    action_chance,
    best_value,
    hookimpl,
    monte_carlo_defaults,
    nudge,
    option,
)
from gridkit_builtin.learners._starts import RandomStarts, default_share, start


class Options(NamedTuple):
    forget: Annotated[float, option("old weight lost per update", ge=0, le=1)] | None = None
    random_starts: RandomStarts = None


class Weights(NamedTuple):
    total: Floats
    """[state, action]: the book's C."""
    behaviour: Floats
    """[time]: how likely the action of each step was."""


def memory(task: Task, options: Options) -> Weights:
    return Weights(np.zeros((task.states, task.actions)), np.zeros(task.max_steps))


def defaults(task: Task, options: Options) -> Defaults:
    # Returns from earlier, worse policies would otherwise stay in the average for good.
    forget = 0.0 if task.by_hand else 1.0 if task.deterministic else 0.001
    chosen = {"forget": forget, "random_starts": default_share(task)}
    return monte_carlo_defaults(task)._replace(epsilon="exponential:0.3:0.01", options=chosen)


def remember(agent: Agent, step: Step) -> None:
    agent.memory.behaviour[step.time] = action_chance(agent, step.state, step.action)


def update(agent: Agent, episode: Episode) -> None:
    q, (total, behaviour) = agent.q, agent.memory
    value, weight = best_value(q, episode.states[episode.length]), 1.0
    for t in range(episode.length - 1, -1, -1):
        pair = episode.states[t], episode.actions[t]
        value = episode.rewards[t] + agent.gamma * value
        total[pair] = (1 - agent.options.forget) * total[pair] + weight
        nudge(q, pair, value, weight / total[pair])
        if q[pair] < best_value(q, pair[0]):
            break  # the greedy policy would not have come this way
        weight = min(weight / behaviour[t], 1e100)


@hookimpl
def gridkit_learners() -> list[Learner]:
    return [
        Learner(
            "mc-off-policy",
            "Monte Carlo control by weighted importance sampling",
            after_step=remember,
            after_episode=update,
            start=start,
            options=Options,
            memory=memory,
            defaults=defaults,
            ignores=("alpha",),
        )
    ]
