"""An exploration bonus that fades as a pair is tried (Strehl and Littman, 2008)."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import Ints, RewardScheme, Scheme, Step, World, hookimpl, option


class Options(NamedTuple):
    beta: Annotated[float, option("the bonus for a first try", ge=0, le=1e12)] = 0.1


def counts(world: World, options: Options) -> Ints:
    return np.zeros((world.live, len(world.actions)), int)


def reward(scheme: Scheme, step: Step) -> float:
    scheme.memory[step.state, step.action] += 1
    bonus = scheme.options.beta / math.sqrt(scheme.memory[step.state, step.action])
    return float(step.reward + bonus)


@hookimpl
def gridkit_reward_schemes() -> list[RewardScheme]:
    summary = "adds beta / sqrt(times tried)"
    return [RewardScheme("count-bonus", summary, reward, Options, counts, keeps_state=True)]
