"""How the loop gets a first state and a transition: from a model, or from a simulator."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gridkit.base.arrays import Ints
from gridkit.contracts.rng import draw_ticks, standard_normal, uniform
from gridkit.jit.hints import rarely, signed
from gridkit.mdp.model import Model
from gridkit.mdp.sampling import Sampler, sample_slot, sample_start, sized
from gridkit.mdp.world import Simulator

INDICES_ARE_TRUSTED = True

Outcome = tuple[int, int, float, bool]
"""Which way it went, the next state, the reward, and whether the world cuts the episode."""


class Stepping(NamedTuple):
    sized: Callable[[Any], Any]
    """The world, with sizes that the compiler can count on."""
    reset: Callable[[Any, Any], int]
    """From the world and a run's source of chance."""
    transition: Callable[[Any, Any, int, int], Outcome]
    succeeds: Callable[[Any, int, int], bool]
    """Whether that way from a state reaches a goal. Few steps need to know."""


def stepping_of(model: Model | None) -> Stepping:
    if model is None:
        return Stepping(lambda world: world, _reset_simulator, _step_simulator, _succeeds_simulated)
    actions, slots, shared = model.actions, model.successor.shape[1], len(model.probability) == 1
    deterministic, noisy = model.deterministic, model.noise is not None

    def transition(sampler: Sampler, rng: Ints, state: int, action: int) -> Outcome:
        slot = action if deterministic else sample_slot(sampler, state, action, draw_ticks(rng))
        reward = sampler.reward[state, slot]
        if noisy and sampler.noise[state, slot] > 0:
            reward += sampler.noise[state, slot] * standard_normal(rng)
        return slot, signed(int(sampler.successor[state, slot])), reward, False

    return Stepping(
        lambda world: sized(world, actions, slots, shared), _reset, transition, _succeeds
    )


def _reset(world: Sampler, rng: Ints) -> int:
    if rarely(len(world.starts) > 1):
        return sample_start(world, uniform(rng))
    return int(world.starts[0])


def _succeeds(world: Sampler, state: int, slot: int) -> bool:
    return bool(world.success[state, slot])


def _reset_simulator(world: None, simulator: Simulator) -> int:
    return simulator.reset()


def _step_simulator(world: None, simulator: Simulator, state: int, action: int) -> Outcome:
    next_state, reward, success, halted = simulator.step(action)
    return success, next_state, reward, halted


def _succeeds_simulated(world: None, state: int, success: int) -> bool:
    return bool(success)
