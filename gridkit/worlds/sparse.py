"""A world's model to and from the form that other solvers take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.base.errors import InputError
from gridkit.mdp.listing import BYTES_PER_STATE
from gridkit.mdp.model import Model
from gridkit.mdp.states import Coordinate, StateSpace, number_rows
from gridkit.mdp.timing import with_horizon
from gridkit.mdp.world import World
from gridkit.worlds.assembly import action_names, assemble, checked_keys, start_chances
from gridkit.worlds.loading import load
from gridkit.worlds.stepper import LARGEST_REWARD, ROUNDING


class SparseModel(NamedTuple):
    """States are the world's own, so `world.on_grid` lays out a solver's answer."""

    transitions: tuple[csr_array, ...]
    """One [state, next state] matrix for each action. A terminal state leads to itself."""
    rewards: Floats
    """[state, action]: the mean reward, which is 0 in a terminal state."""
    start: Floats
    """[state]: the chance of starting there."""
    terminal: Bools
    """[state]"""
    gamma: float


def to_sparse(world: World | Any) -> SparseModel:
    """The model as scipy sparse matrices. It takes whatever `gridkit.load` takes."""
    world = load(world)
    model = world.table
    ends = np.arange(model.live, model.states, dtype=np.int32)
    transitions = []
    for action in range(model.actions):
        chances = np.broadcast_to(model.probability[:, action], model.successor.shape)
        kept = chances > 0
        rows = np.append(kept.nonzero()[0].astype(np.int32), ends)
        columns = np.append(model.successor[kept], ends)
        weights = np.append(chances[kept], np.ones(len(ends)))
        transitions.append(csr_array((weights, (rows, columns)), shape=(model.states,) * 2))
    rewards = np.pad(model.expect(model.reward), ((0, len(ends)), (0, 0)))
    start = np.bincount(model.starts, model.start_probability, model.states).astype(float)
    terminal = np.arange(model.states) >= model.live
    return SparseModel(tuple(transitions), rewards, start, terminal, world.gamma)


@checks_arguments
def from_arrays(
    transitions: Any,
    rewards: Any,
    start: Any = 0,
    terminal: Any = None,
    gamma: float | None = 1.0,
    horizon: int | None = None,
    *,
    actions: Sequence[Any] | None = None,
    name: str = "world",
    title: str = "",
    description: str = "",
    max_steps: int | None = None,
    max_states: int | None = None,
) -> World:
    """From dense or sparse `transitions[action][state, next]` and `rewards[state, action]`.

    Rewards that depend on where a step leads are a dense `rewards[action, state, next]`.
    `start` is a state or each state's chance, and `terminal` is a list of states or a mask. An
    action is not allowed where its chances are all 0, or its reward is -inf. Terminal states are
    numbered last, and `world.space["state"]` has each state's number in the arrays.
    """
    texts = {"title": title, "description": description}
    limits = {"horizon": horizon, "max_steps": max_steps, "max_states": max_states}
    keys = checked_keys(gamma=gamma, **texts, **limits)
    matrices, pay = _tables(transitions, rewards)
    names = action_names(len(matrices) if actions is None else actions)
    if len(names) != len(matrices):
        raise InputError(f"there are {len(names)} actions, but {len(matrices)} matrices")
    ended = _mask(terminal, len(pay), "terminal")
    single = not isinstance(start, list | tuple) and np.ndim(start) == 0
    chances = start_chances(_mask(start, len(pay), "start") if single else start)
    if chances.shape != ended.shape or chances[ended].any():
        raise InputError(f"start must be a state that is not terminal, or {len(pay):,} chances")
    order = np.argsort(ended, kind="stable")
    live = order[: np.count_nonzero(~ended)]
    outcomes = [
        _outcomes(matrix[live][:, order], pay[:, action], order, names[action])
        for action, matrix in enumerate(matrices)
    ]
    successor, reward, probability = _slots(outcomes, live, keys.max_states)
    starts, nowhere = np.flatnonzero(chances[order]), np.zeros(reward.shape, bool)
    model = Model(len(pay), successor, reward, nowhere, probability, starts, chances[order[starts]])
    space = StateSpace.of([Coordinate("state")], [order])
    world = assemble(name, names, model, space, keys, scored=False)
    world = with_horizon(world, keys.horizon, keys.max_states)
    return world.with_fields(max_steps=keys.max_steps or world.max_steps)


def _tables(transitions: Any, rewards: Any) -> tuple[list[csr_array], Floats]:
    """The rewards come back as [state, action, next]."""
    try:
        matrices = [
            csr_array(m if hasattr(m, "tocsr") else np.array(m, float)) for m in transitions
        ]
        pay = np.asarray(rewards, float)
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(f"transitions and rewards must be arrays of numbers: {error}") from None
    states = matrices[0].shape[0] if matrices else 0
    if not states or any(matrix.shape != (states, states) for matrix in matrices):
        fix = "If yours is [state, action, next], pass transitions.transpose(1, 0, 2)."
        raise InputError("transitions must hold a square [state, next] matrix for each action", fix)
    if pay.shape == (len(matrices), states, states):
        return matrices, pay.swapaxes(0, 1)
    if pay.shape != (shape := (states, len(matrices))):
        raise InputError(f"rewards must be [state, action], which is {shape}, not {pay.shape}")
    return matrices, np.broadcast_to(pay[..., np.newaxis], (*shape, states))


def _mask(given: Any, states: int, name: str) -> Bools:
    listed = [] if given is None else list(given) if type(given) is set else given
    try:
        numbers = np.atleast_1d(listed)
    except ValueError:  # lists of unequal lengths
        numbers = np.full(1, np.nan)
    # So many 0s and 1s cannot be a list of different states.
    is_mask = numbers.dtype == bool or (states > 2 and np.isin(numbers, (0, 1)).all())
    if is_mask and numbers.shape == (states,):
        return numbers.astype(bool)
    if numbers.dtype.kind not in "iuf" or not np.isin(numbers, np.arange(states)).all():
        raise InputError(f"{name} must give states from 0 to {states - 1:,}")
    return np.isin(np.arange(states), numbers)


def _outcomes(matrix: csr_array, rewards: Floats, order: Ints, action: str) -> tuple[Any, ...]:
    """One action's states, next states, rewards and chances."""
    entries = matrix.tocoo()
    pay = rewards[order[entries.row], order[entries.col]]
    kept = (entries.data != 0) & (pay != -np.inf)
    state, after, pay = entries.row[kept], entries.col[kept], pay[kept]
    chance = entries.data[kept].astype(float)
    total = np.bincount(state, chance)[state]
    for wrong, problem, shown in (
        (~(chance > 0), "a chance is {:.9g}", chance),
        (abs(total - 1) > ROUNDING, "the chances add up to {:.9g}, not 1", total),
        (~(abs(pay) <= LARGEST_REWARD), "the reward is {}", pay),
    ):
        if wrong.any():
            place = f"in state {order[state[wrong][0]]}, with action '{action}'"
            raise InputError(f"{place}, {problem.format(shown[wrong][0])}")
    return state, after, pay, chance / total


def _slots(outcomes: list[tuple[Any, ...]], live: Ints, limit: int) -> tuple[Ints, Floats, Floats]:
    """Outcomes of a state that have the same next state and reward share a slot."""
    actions = len(outcomes)
    action = np.repeat(np.arange(actions), [len(part[0]) for part in outcomes])
    state, after, pay, chance = map(np.concatenate, zip(*outcomes, strict=True))
    if not (counts := np.bincount(state, minlength=len(live))).all():
        fix = "List it in terminal, if episodes end there."
        raise InputError(f"in state {live[counts.argmin()]}, no action is allowed", fix)
    order = np.argsort(state, kind="stable")
    state, action, after, pay, chance = (
        part[order] for part in (state, action, after, pay, chance)
    )
    sure = len(state) == len(live) * actions and (chance == 1).all()
    alike = [action] if sure else [after, np.unique(pay, return_inverse=True)[1]]
    number = number_rows([state, *alike], len(state))[0]
    first = np.cumsum(counts) - counts
    slot = number - number[first][state]
    shape = 1 if sure else len(live), actions, int(slot.max()) + 1
    if 8 * np.prod(shape, dtype=float) > BYTES_PER_STATE * limit:
        problem = "the chances are past the limit: {:,} states x {} actions x {:,} outcomes"
        raise InputError(problem.format(*shape), "Raise max_states.")
    successor, reward = (part[first, None].repeat(shape[2], axis=1) for part in (after, pay))
    successor[state, slot], reward[state, slot] = after, pay
    probability = np.zeros(shape)
    probability[0 if sure else state, action, slot] = chance
    return successor.astype(np.int32), np.asarray(reward, float), probability
