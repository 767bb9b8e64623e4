"""Potential-based shaping by distance to the goal (Ng, Harada and Russell, 1999)."""

from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import Floats, RewardScheme, Scheme, Step, World, hookimpl, option


class Options(NamedTuple):
    scale: Annotated[float, option("potential lost per step from the goal", ge=0, le=1e9)] = 1.0


def potentials(world: World, options: Options) -> Floats:
    """Terminal states keep a potential of 0; any other value would change the best policy."""
    distance = world.table.goal_distance
    potential = np.zeros(world.states)
    potential[: world.live] = -options.scale * np.where(distance < 0, distance.max() + 1, distance)
    return potential


def reward(scheme: Scheme, step: Step) -> float:
    potential = scheme.memory
    return float(step.reward + step.discount * potential[step.next_state] - potential[step.state])


@hookimpl
def gridkit_reward_schemes() -> list[RewardScheme]:
    summary = "adds a hint toward the goal that leaves the best policy alone"
    return [RewardScheme("potential", summary, reward, Options, potentials)]
