"""Settings that follow from the map's size and rules, never from its exact answer."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from gridkit.world import World


class Task(NamedTuple):
    """The little that a learner is told about a world, to size its memory and its defaults."""

    states: int
    live: int
    """States from 0 to `live - 1` are not terminal."""
    actions: int
    gamma: float
    max_steps: int
    deterministic: bool
    episodic: bool
    """Whether anything ends an episode."""
    distance: int
    """The most steps that any state is from a goal, at best."""
    ceiling: float
    """No return can exceed this. It is 0 where optimism would never wear off."""
    outcomes: int
    """The most next states that one action can have."""
    initial_q: float = 0.0
    """What the table starts at. It is known to `memory`, but not yet to `defaults`."""

    @property
    def pairs(self) -> int:
        return self.live * self.actions

    def horizon(self, share: float) -> float:
        """Steps until the discount leaves only this share of a reward."""
        return math.log(share) / math.log(self.gamma) if 0 < self.gamma < 1 else self.gamma * 1e18


class Defaults(NamedTuple):
    """What a learner runs with, unless the user says otherwise."""

    steps: int
    alpha: float | str = 0.1
    epsilon: float | str = 0.1
    initial_q: float = 0.0
    """Used only if the user sets neither alpha nor epsilon, because it is tuned with them."""
    max_steps: int | None = None
    options: Mapping[str, Any] = {}
    """Values for the learner's own options, where their declared default is None."""


LARGEST_BUDGET = 2_000_000_000
LARGEST_SIMULATED_BUDGET = 300_000
"""An environment with no table is stepped in Python, thousands of times more slowly."""


def describe_task(world: World, rewards: Any = None) -> Task:
    """`rewards` [live, slot] replaces the model's own when a scheme changes them."""
    sizes = world.states, world.live, len(world.actions), world.gamma, world.max_steps
    model = world.model
    if model is None:
        return Task(*sizes, False, episodic=True, distance=10, ceiling=0.0, outcomes=world.states)
    reward = model.reward if rewards is None else rewards
    ending = model.successor >= model.live
    prize = float(reward.max(where=ending & model.possible, initial=0))
    wage = float(reward.max(where=~ending & model.possible, initial=-1))
    if world.gamma == 1:
        ceiling = prize if wage < 0 else 0.0
    else:
        ceiling = max(prize, wage / (1 - world.gamma))
    distance = int(model.goal_distance.max())
    distance = distance if distance > 0 else 2 * math.isqrt(world.live)
    outcomes = int((model.chance > 0).sum(axis=2).max())
    return Task(*sizes, model.deterministic, bool(ending.any()), distance, ceiling, outcomes)


def budget(steps: float) -> int:
    """A step budget as a round number."""
    steps = min(max(steps, 1), LARGEST_BUDGET)
    return int(round(steps, 1 - int(math.log10(steps))))


def off_policy_defaults(task: Task, options: Any = None) -> Defaults:
    """For rules that learn the best policy while following another, like Q-learning."""
    reach = task.distance if task.episodic else max(task.distance, task.horizon(1e-6))
    if task.deterministic:
        # One sample says all there is to know, and optimism leads the agent to every pair.
        steps = budget(max(5000, 10 * task.pairs * (min(reach, 1e4) + 10)))
        return Defaults(steps, 1.0, "linear:1:0.1:0.5", task.ceiling)
    steps = budget(max(2e6, 40_000 * task.pairs))
    rate = min(0.5, max(0.01, 2 * (1 - task.gamma)))
    return Defaults(steps, f"visits:{rate:.3g}", "linear:1:0.1", task.ceiling)


def on_policy_defaults(task: Task, options: Any = None) -> Defaults:
    """For rules that learn the value of their own exploring, so that it has to fade."""
    steps = off_policy_defaults(task).steps
    if task.deterministic:
        return Defaults(budget(10 * steps), 0.2, "linear:0.2:0:0.5", task.ceiling)
    return Defaults(steps, "exponential:0.2:0.002", "exponential:0.5:0.005", task.ceiling)


def monte_carlo_defaults(task: Task, options: Any = None) -> Defaults:
    """For rules that learn from whole episodes."""
    steps = budget(max(2e6, 20_000 * task.pairs))
    return Defaults(steps, "exponential:0.1:0.01", "exponential:0.5:0.001", task.ceiling)


def prediction_defaults(task: Task, options: Any = None) -> Defaults:
    """For estimators of a given policy's values."""
    return Defaults(budget(max(2e4, 5000 * task.live)), "visits")
