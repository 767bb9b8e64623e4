"""A safety margin: charge the learner for arriving beside a trap."""

from typing import Annotated, NamedTuple

import numpy as np

from gridkit.plugin import Floats, InputError, RewardScheme, Scheme, Step, World, hookimpl, option


class Options(NamedTuple):
    penalty: Annotated[float, option("charged for arriving beside a trap", ge=0, le=1e9)] = 5.0


def charges(world: World, options: Options) -> Floats:
    """[state]: what arriving there costs. Terminal states cost nothing."""
    layout = world.layout
    if layout is None:
        raise InputError(f"margin needs cells, and {world.name} has none")
    is_trap = np.array([tile.role == "trap" for tile in layout.tiles])
    traps = np.pad(is_trap[layout.tile_index], 1)
    beside = traps[:-2, 1:-1] | traps[2:, 1:-1] | traps[1:-1, :-2] | traps[1:-1, 2:]
    charge = np.zeros(world.states)
    charge[: world.live] = options.penalty * beside.ravel()[layout.cell_of[: world.live]]
    return charge


def reward(scheme: Scheme, step: Step) -> float:
    return float(step.reward - scheme.memory[step.next_state])


@hookimpl
def gridkit_reward_schemes() -> list[RewardScheme]:
    summary = "charges for arriving beside a trap"
    return [RewardScheme("margin", summary, reward, options=Options, memory=charges)]
