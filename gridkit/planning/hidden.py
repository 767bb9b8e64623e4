"""Goals so far away that the discount sinks their reward below the rounding of the values.

Walking on then ties with walking in circles. It is the better of the two, and only a search
can show it.
"""

from dataclasses import replace

import numpy as np

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.planning.chains import policy_values
from gridkit.planning.heading import toward
from gridkit.planning.linear import BRIEF_STATES
from gridkit.planning.problem import QUIT, TIE, UNDERFLOW, Problem, chosen, one_hot, row_max
from gridkit.planning.undiscounted import no_limits
from gridkit.planning.wavefront import sweep_outward

FAINT = 1e-4
# A slippery walk is taken to last at most this many times the distance.
SLOWEST = 30
# Scores of arrival are only ever compared roughly, and never below a millionth.
ARRIVAL_ERROR = 1e-8
PATIENCE = 200
"""Backups for each state. By then, solving exactly would have been as quick."""


def may_hide_goal(problem: Problem) -> bool:
    """Whether some state is far enough from the goal for that."""
    return 0 < problem.gamma < 1 and int(problem.model.goal_distance.max()) > _sight(problem)


def hides_goal(problem: Problem, values: Floats, tied: Bools) -> bool:
    """Whether, far from a goal worth going to, `tied` actions differ in how they near it."""
    model = problem.model
    distance = model.goal_distance
    choices = tied.view(np.uint8) @ np.ones(model.actions, np.uint16)
    states = np.flatnonzero((choices > 1) & (distance > _sight(problem)))
    at_goal = values[: model.live][distance == 1].max()
    states = states[values[states] < at_goal - TIE * abs(at_goal) - UNDERFLOW]
    ahead = model.goal_search.depth[model.successor[states]]
    nearer = (ahead >= 0) & (ahead < distance[states, None] - 1)
    progress = model.expect(nearer, states)
    most, least = (row_max(np.where(tied[states], p, -1)) for p in (progress, -progress))
    torn = most + least > TIE
    if not torn.any():
        return False
    # Two ways round an obstacle can tie in full sight of the goal, so judge the walk's real pace.
    pace = float(np.median(most[torn])) - 0.5
    return bool(distance[states[torn]].max() > _sight(problem, pace))


def lead_to_goal(problem: Problem, policy: Ints, tied: Bools) -> Ints:
    """The policy, changed wherever `tied` actions lead to the goal to take the shortest way."""
    model = problem.model
    scoring = model.expect(model.success) * tied
    arrived = np.asarray(scoring.any(axis=1))
    onward = np.where(arrived, scoring.argmax(axis=1), toward(model, tied, arrived))
    return np.where(onward == QUIT, policy, onward)


def arrival(problem: Problem) -> Problem:
    """A problem whose values are near 1 for a policy that gets somewhere, and 0 for a loop."""
    model = problem.model
    arrives = model.expect(model.success | (model.successor >= model.live))
    gamma = 1 - 1 / (SLOWEST * int(model.goal_distance.max()))
    return replace(problem, gamma=gamma, expected_reward=arrives, offset=0.0)


def best_arrival(measure: Problem, policy: Ints) -> Floats:
    """The values of `arrival` for the best policy. It heads for the goal, so sweeps suit it."""
    model = measure.model
    if model.live >= BRIEF_STATES and not model.deterministic:
        only = no_limits(measure)._replace(safe=one_hot(policy, model.actions))
        allowed = ARRIVAL_ERROR * (1 - measure.gamma)
        values = sweep_outward(measure, only, allowed / 2, PATIENCE)
        if measure.residual(values, chosen(measure.backup(values), policy)) <= allowed:
            return values
    return policy_values(measure, policy)


def _sight(problem: Problem, pace: float = 0.0) -> float:
    """The distance within which a goal is sure to show, at `pace` cells a step or more."""
    steps = np.log(FAINT) / np.log(problem.gamma)
    return float(steps if problem.model.deterministic else steps * max(pace, 1 / SLOWEST))
