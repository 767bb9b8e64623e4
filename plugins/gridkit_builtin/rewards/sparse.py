"""Pay for reaching a goal, and for nothing else."""

from typing import Annotated, NamedTuple

from gridkit.plugin import RewardScheme, Scheme, Step, hookimpl, option


class Options(NamedTuple):
    prize: Annotated[float, option("paid on reaching a goal", ge=-1e12, le=1e12)] = 1.0


def reward(scheme: Scheme, step: Step) -> float:
    return float(scheme.options.prize if step.success else 0.0)


@hookimpl
def gridkit_reward_schemes() -> list[RewardScheme]:
    return [RewardScheme("sparse", "pays only for reaching a goal", reward, Options)]
