"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, section 6.7).

One table picks the next action and the other values it. `agent.q` holds their mean.
"""

from typing import NamedTuple

import numpy as np

from gridkit.plugin import (
    Agent,
    Defaults,
    Floats,
    Ints,
    Learner,
    Step,
    Task,
    budget,
    greedy,
    hookimpl,
    nudge,
    off_policy_defaults,
    random_below,
    step_size,
)


class Twins(NamedTuple):
    """[table, state, action]"""

    q: Floats
    updates: Ints


def defaults(task: Task, options: None) -> Defaults:
    # One table's optimism can pick an action that the other knows is bad, so targets start low,
    # and it takes long random exploring to correct them.
    plain = off_policy_defaults(task)
    if not task.deterministic:
        return plain
    return plain._replace(steps=budget(100 * plain.steps), epsilon="linear:1:0")


def memory(task: Task, options: None) -> Twins:
    q = np.zeros((2, task.states, task.actions))
    q[:, : task.live] = task.initial_q
    return Twins(q, np.zeros(q.shape, int))


def update(agent: Agent, step: Step) -> None:
    (q, updates), pair = agent.memory, (step.state, step.action)
    this = random_below(agent, 2)
    choice = greedy(agent, q[this], step.next_state)
    target = step.reward + step.discount * q[1 - this, step.next_state, choice]
    updates[this][pair] += 1
    nudge(q[this], pair, target, step_size(agent, updates[this][pair]))
    agent.q[pair] = (q[0][pair] + q[1][pair]) / 2


@hookimpl
def gridkit_learners() -> list[Learner]:
    summary = "Q-learning with two tables, against overestimation"
    return [
        Learner(
            "double-qlearning",
            summary,
            after_step=update,
            memory=memory,
            defaults=defaults,
        )
    ]
