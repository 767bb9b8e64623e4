"""A policy's true value, set against the optimum."""

from typing import NamedTuple

import numpy as np

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.base.progress import stage
from gridkit.grading.nearby import Nearby, regions
from gridkit.grading.reach import Reach
from gridkit.mdp.world import World
from gridkit.planning.chains import policy_values
from gridkit.planning.exact import exact_optimum
from gridkit.planning.heading import toward_an_end
from gridkit.planning.linear import DENSE_STATES
from gridkit.planning.problem import QUIT, TIE, available, chosen, one_hot, row_max
from gridkit.training.settings import Settings

# Under a hidden goal, a policy is going in circles if it scores less than this share of the best
# policy's arrival, provided that the best policy arrives at all.
LAGGING = 0.1
NO_ARRIVAL = 1e-6


class Grade(NamedTuple):
    """For one policy, or with a leading axis for several."""

    value: Floats
    """The policy's exact value from the start; -inf if it never ends and gamma is 1."""
    from_start: Bools
    everywhere: Bools
    """Optimal in every state that can be reached from a start."""
    wrong: Bools
    """[live]: states where the policy's own action is at fault."""
    telling_start: Ints
    """The first start from which the policy is not optimal, or else the first start."""


def greedy_policy(world: World, q: Floats, visits: Ints, settings: Settings | None = None) -> Ints:
    """[live]: a best action of a learned table [state, action]; of ties, the one most tried.

    A value that was seldom tested can tie by accident, and lead to cells that were never learned.
    Given the run's `settings`, a table that learned nothing is credited with the worst actions.
    """
    model, q = world.model, q[: world.live]
    if model and settings and is_blank(world, q, settings):
        return np.asarray(np.where(available(model), exact_optimum(world).q, np.inf).argmin(axis=1))
    if model and model.allowed is not None:
        best = best_actions(np.where(model.allowed, q, -np.inf))
        tries = np.where(model.allowed, np.where(best, visits[: world.live], -1), -2)
    else:
        tries = np.where(best_actions(q), visits[: world.live], -1)
    policy: Ints = tries.argmax(axis=1)
    if world.gamma == 1 and model and model.has_free_steps:
        # Standing still then ties with progress even in the true table, so among tied actions
        # that the learner has tried, one that gets on goes first.
        onward = toward_an_end(model, tries > 0, np.zeros(world.live, bool))
        policy = np.where(onward == QUIT, policy, onward)
    return policy


def is_blank(world: World, q: Floats, settings: Settings) -> bool:
    """Whether no action that is allowed has moved from the value that it began with."""
    if settings.reward and world.gamma == 1 and world.table.has_free_steps:
        return False  # shaping can make every true value 0 there
    return bool(((q[: world.live] == settings.initial_q) | (q[: world.live] == -np.inf)).all())


def best_actions(q: Floats) -> Bools:
    return np.asarray(q == row_max(q)[:, None])


@stage("grading")
def grade(world: World, policies: Ints, nearby: Nearby | None = None, blames: bool = True) -> Grade:
    """Grade a policy [live], or several [policy, live] at once. A used `nearby` is quicker.

    Unless it `blames`, states that are `wrong` may be missed.
    """
    model, optimum = world.table, exact_optimum(world)
    target, enough = optimum.values[: model.live], optimum.enough
    if model.deterministic or model.live <= DENSE_STATES:
        values = policy_values(optimum.problem, policies)[..., : model.live]
    else:
        values = np.apply_along_axis(_values_that_matter, -1, policies, world, nearby)
    optimal = values >= enough
    wrong = ~optimal & ~chosen(optimum.best, policies)
    if (blames or optimal[..., model.starts].all(axis=-1).any()) and optimum.arrival:
        # Values that round alike only because the discount hides the goal are not a match.
        measure, arrival = optimum.arrival[0], optimum.arrival[1][: model.live]
        lagging = policy_values(measure, policies)[..., : model.live] < LAGGING * arrival
        lagging &= arrival > NO_ARRIVAL
        wrong |= lagging & optimal & (policies != optimum.policy)
        optimal &= ~lagging
    optimal |= ~np.isfinite(target)
    start_value = np.asarray(model.at_start(values) + optimum.problem.offset)
    return Grade(
        start_value,
        np.asarray(optimal[..., model.starts].all(axis=-1)),
        np.asarray((optimal | ~model.reachable).all(axis=-1)),
        wrong & ~optimal,
        model.starts[optimal[..., model.starts].argmin(axis=-1)],
    )


def _values_that_matter(policy: Ints, world: World, nearby: Nearby | None) -> Floats:
    """Exact values where the policy can go from a start, and an upper bound elsewhere.

    The bound serves only if it already shows that the policy is not optimal everywhere.
    """
    model, optimum = world.table, exact_optimum(world)
    bound = chosen(optimum.q, policy)
    needed = np.ones(model.live, bool)
    if ((bound < optimum.enough) & model.reachable).any():
        if (values := _from_nearby(world, policy, nearby)) is not None:
            bound[model.starts] = values
            return bound
        needed = model.reachable_through(
            model.slot_probabilities(one_hot(policy, model.actions)) > 0
        )
    exact = policy_values(optimum.problem, np.where(needed, policy, QUIT))[: model.live]
    return np.where(needed, exact, bound)


def _from_nearby(world: World, policy: Ints, nearby: Nearby | None) -> Floats | None:
    """[start]: the values, if the states near the start settle them to the last digits."""
    if not (limits := list(regions(len(world.table.starts), world.live, growth=4))):
        return None
    reach, nearby = Reach(world, 0.0, False), nearby or Nearby(exact_optimum(world))
    for limit in limits:
        states = reach.follow(policy, limit)
        values = nearby.start_values(states, policy[states], TIE / 1000)
        if values is not None or len(states) < limit:
            return values
    return None
