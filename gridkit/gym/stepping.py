"""One step of many copies of a world. It compiles."""

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.jit.hints import signed
from gridkit.mdp.sampling import TICKS, Sampler, sample_slot, sample_start

INDICES_ARE_TRUSTED = True


def step_all(
    sampler: Sampler,
    max_steps: int,
    states: Ints,
    times: Ints,
    over: Bools,
    actions: Ints,
    draws: Floats,
    normals: Floats,
    rewards: Floats,
    ended: Bools,
    cut: Bools,
    success: Bools,
) -> None:
    for copy in range(len(states)):
        if over[copy]:
            state, time = sample_start(sampler, draws[copy]), 0
            rewards[copy], success[copy] = 0.0, False
        else:
            before, time = states[copy], times[copy] + 1
            slot = sample_slot(sampler, before, actions[copy], int(draws[copy] * TICKS))
            state = signed(int(sampler.successor[before, slot]))
            rewards[copy] = sampler.reward[before, slot]
            success[copy] = sampler.success[before, slot]
            if len(sampler.noise):
                rewards[copy] += sampler.noise[before, slot] * normals[copy]
        ended[copy] = state >= len(sampler.successor)
        cut[copy] = not ended[copy] and time >= max_steps
        states[copy], times[copy], over[copy] = state, time, ended[copy] or cut[copy]
