"""A planner's answer, set against the exact solution."""

from typing import Literal, NamedTuple

import numpy as np

from gridkit.base.arrays import Floats, Ints
from gridkit.base.wording import counted, number
from gridkit.contracts.plan import Plan, action_values, policy_values
from gridkit.mdp.world import World
from gridkit.planning.optimum import Optimum
from gridkit.planning.problem import TIE, TOLERANCE, chosen
from gridkit.rounds.slips import known_slip

Outcome = Literal["right", "rough", "finished", "stopped", "wrong", "unsettled"]

ROUGH = 2e-3
"""As a share of the largest value: what an evaluation loop with a usual threshold may leave."""


class Evidence(NamedTuple):
    world: World
    exact: Optimum
    plan: Plan
    truth: Floats
    """[state]: the optimal values, with 0 where they are unbounded."""
    before: Floats
    """The values that the last round began with."""
    values: Floats
    policy: Ints | None
    """The planner's own, if it keeps one."""
    rounds: int
    ending: str
    """still, slow (its error never rose), moving, diverged, or stopped by the user."""


class Judgement(NamedTuple):
    outcome: Outcome
    lines: list[str]
    """The headline, and then why."""


def tolerance(exact: Optimum, truth: Floats) -> Floats:
    """[state]: how far a right value may be from the exact solver's."""
    return TOLERANCE + exact.error_bound + 1e-12 * np.abs(truth)


def judge(run: Evidence) -> Judgement:
    with np.errstate(all="ignore"):
        return _judge(run)


def _judge(run: Evidence) -> Judgement:
    errors, margin = np.abs(run.values - run.truth), tolerance(run.exact, run.truth)
    state, rounds = int(errors.argmax()), counted(run.rounds, "round")
    value = number(run.values[state]) if np.isfinite(run.values[state]) else run.values[state]
    worst = f"the value at {run.world.where(state)} is {value}, not {number(run.truth[state])}"
    if run.ending == "diverged":
        return Judgement(
            "wrong", [f"Wrong: its values run away. After {rounds}, {worst}.", *_why(run)]
        )
    if (errors <= margin).all():
        if not (fault := _policy_fault(run, margin)):
            return Judgement("right", [f"After {rounds}, its answer agrees with the exact one."])
        if run.ending == "stopped":
            return Judgement("stopped", [f"After {rounds} its values are right, but {fault}"])
        return Judgement("wrong", [f"Wrong: its values are right, but {fault}"])
    if run.ending == "stopped":
        return Judgement("stopped", [f"After {rounds}, {worst}."])
    if cause := _no_fault_of_its_own(run, margin):
        words = f"The exact solver finished this, because {cause}. After {rounds}, the planner was"
        return Judgement("finished", [f"{words} still {errors.max():.3g} from the optimum."])
    if run.ending != "still":
        return Judgement(
            "unsettled", [f"Stopped: it does not settle. After {rounds}, {worst}.", *_why(run)]
        )
    loose = margin + ROUGH * np.abs(run.truth).max()
    if (errors <= loose).all() and not _slip(run) and not _policy_fault(run, loose):
        why = "A loop inside a round may stop at too large a change."
        return Judgement("rough", [f"Nearly right: it settled after {rounds}, but {worst}.", why])
    return Judgement("wrong", [f"Wrong: it settled after {rounds}, but {worst}.", *_why(run)])


def _policy_fault(run: Evidence, margin: Floats) -> str:
    if run.policy is None:
        return ""
    world, q = run.world, action_values(run.plan, run.truth)
    loss = run.truth - q[np.arange(len(q)), run.policy]
    if world.gamma < 1 and loss.max() <= margin.min() * (1 - world.gamma):
        return ""  # lost at every step, that would still be within the margin
    if not (short := ~(policy_values(run.plan, run.policy) >= run.truth - 2 * margin)).any():
        return ""
    loss[~short] = -np.inf
    state = int(loss.argmax())
    taken, best = (world.actions[policy[state]] for policy in (run.policy, run.exact.policy))
    if loss[state] > margin[state] or world.gamma < 1:
        return f"its policy takes {taken} at {run.world.where(state)}, where {best} is better."
    return (
        f"from {run.world.where(state)} its policy goes in circles. At gamma 1 a free step ties "
        "with progress, so change an action only for a better one, as greedy_policy(plan) does."
    )


def _no_fault_of_its_own(run: Evidence, margin: Floats) -> str:
    """Why the books' methods themselves fall short here, if the last round did all they do."""
    plan, truth = run.plan, run.truth
    swept = action_values(plan, run.before).max(axis=1)
    rounding = TIE * np.abs(run.before).max()
    if run.ending != "still":
        as_good = np.abs(run.values - truth) <= np.abs(swept - truth) + rounding
        return (
            "sweeps are far too slow on this map" if run.ending == "slow" and as_good.all() else ""
        )
    if np.abs(swept - run.before).max() > rounding or _stuck(run, margin):
        return ""
    return "what is left to gain in a round is lost in rounding"


def _stuck(run: Evidence, margin: Floats) -> str:
    """At gamma 1 the Bellman equation has false solutions too."""
    live, resting = run.world.live, run.exact.limits.resting
    if run.world.gamma < 1:
        return ""
    if (high := resting & (run.values > run.truth + margin)[:live]).any():
        where = run.world.where(int(high.argmax()))
        return f"At gamma 1 a free loop keeps up any value that is too high, as at {where}."
    if (low := resting & (run.values < -margin)[:live]).any():
        where = run.world.where(int(low.argmax()))
        return f"At gamma 1 staying for ever at {where} is worth 0, but it only ties with going on."
    return ""


def _slip(run: Evidence) -> str:
    return known_slip(run.plan, run.before, run.values)


def _why(run: Evidence) -> list[str]:
    plan, values, world = run.plan, run.values, run.world
    if not np.isfinite(values).all():
        if not plan.allowed.all():
            return ["An action that is not allowed pays -inf here. plan.allowed says which."]
        return ["At gamma 1, a policy that never ends has no values."] * (world.gamma == 1)
    if values[plan.terminal].any():
        return ["A terminal state must keep the value 0. The table gives it no outcomes."]
    if not values.any() and not _slip(run):
        return ["Every value is 0. Write the new values into plan.v, or return them."]
    q = action_values(plan, values)
    gaps = np.abs(q.max(axis=1) - values)
    if gaps.max() <= TIE * np.abs(values).max():
        return list(filter(None, [_stuck(run, tolerance(run.exact, run.truth))]))
    state = int(gaps.argmax())
    best = f"{world.actions[q[state].argmax()]}, is worth {number(q[state].max())}"
    lines = [
        f"By its own values, the best action at {run.world.where(state)}, {best}, "
        f"but it gives that state {number(values[state])}."
    ]
    slip = _slip(run)
    if not slip and np.allclose(chosen(np.ascontiguousarray(q), plan.policy), values, atol=1e-4):
        slip = "These are the values of its policy, so it is the improvement that falls short."
    return [slip, *lines] if slip else lines
