"""The checks that a plugin does just what a reference does, with the most telling first."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gridkit.base.errors import InputError
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.contracts.options import Router, fields
from gridkit.contracts.planner import Planner
from gridkit.testing import learners, planners
from gridkit.testing.against import acting, starts, updates
from gridkit.testing.against.pairing import Pairing
from gridkit.testing.against.pay import same_pay
from gridkit.testing.files import Reload, reloader
from gridkit.testing.repeating import repeatable, same_bits
from gridkit.testing.trial import Trial, busy_world
from gridkit.training.settings import router_for

Tests = dict[str, Callable[[], str]]


def comparison(found: Any, other: Any, given: dict[str, Any], reload: Reload) -> Tests:
    if type(found) is not type(other) or not isinstance(found, Learner | RewardScheme | Planner):
        names = f"'{found.name}' and '{other.name}' cannot be compared"
        raise InputError(f"{names}: only learners, reward schemes or planners of one kind can")
    if isinstance(found, Planner):
        return planners.tests(found, other, given)
    # Each takes the options that it has. One that neither has is refused in the reference's name.
    ours = {key: value for key, value in given.items() if _takes(found, key)}
    theirs = {key: value for key, value in given.items() if _takes(other, key) or key not in ours}
    trial, reference = Trial.of(found, ours, reload), Trial.of(other, theirs, reloader(other))
    if isinstance(found, Learner):
        tests = _learner_comparison(Pairing(trial, reference))
    else:
        tests = {f"same pay as {other.name}": partial(same_pay, trial, reference)}
    tests["repeatable by seed"] = partial(repeatable, trial)
    if not reload:  # a file is judged as the Python that it is written in
        tests["same bits both ways"] = partial(same_bits, trial)
    return tests


def _learner_comparison(pairing: Pairing) -> Tests:
    learner, other = pairing.learner, pairing.other
    if other.predicts != learner.predicts:
        names = f"'{learner.name}' and '{other.name}'"
        fix = "An estimator has predicts=True, and learns agent.v."
        raise InputError(f"{names} cannot be compared: only one of them is an estimator", fix)
    pairing.reference.job(busy_world(), "interpreted")  # a wrong value is refused at once
    tests: Tests = {f"same updates as {other.name}": partial(updates.same_updates, pairing)}
    tests[f"acts like {other.name}"] = partial(acting.same_acting, pairing)
    if starts.chooses_starts(pairing):
        tests[f"starts like {other.name}"] = partial(starts.same_starts, pairing)
    if pairing.chooses_in_update:
        tests["cuts"] = partial(learners.cuts, pairing.trial)
    return tests


def _takes(plugin: Learner | RewardScheme, option: str) -> bool:
    if isinstance(plugin, Learner):
        return option in router_for(plugin, None)
    return option in Router(reward=fields(plugin.options))
