"""The learners of an experiment, each with its own options and its share of the common ones."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from gridkit.base.errors import InputError, suggest
from gridkit.contracts import options
from gridkit.contracts.budgets import BUDGETS
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.contracts.options import canonical
from gridkit.registry.installed import installed
from gridkit.registry.specs import label, listed
from gridkit.training.settings import router_for

Algo = str | Learner | tuple[str | Learner, Mapping[str, Any]]

MAX_LEARNERS, MAX_ALGO_LENGTH = 100, 1000


class LearnerSpec(NamedTuple):
    label: str
    learner: Learner
    own: dict[str, Any]
    """Options for this spec alone. They win over the common ones."""
    rival_has_temperature: bool = False
    """Then a common temperature is that learner's, and must not switch this one to softmax."""

    def takes(self, name: str, reward: Any, common: Collection[str]) -> bool:
        """Whether one of the common options is for this spec, given the common reward scheme."""
        if name == "temperature" and self.rival_has_temperature and "explore" not in common:
            return "explore" in self.own and not self.overrides(name)
        return not self.overrides(name) and name in self.known(reward)

    def overrides(self, name: str) -> bool:
        return name in self.own or (name in BUDGETS and bool(self.own.keys() & BUDGETS))

    def known(self, reward: Any) -> set[str]:
        router = router_for(self.learner, find_scheme(self.own.get("reward", reward)))
        return {"reward", *router.routes}

    def given(self, common: Mapping[str, Any]) -> dict[str, Any]:
        reward = common.get("reward")
        return {k: v for k, v in common.items() if self.takes(k, reward, common)} | self.own


def find_scheme(reward: Any) -> RewardScheme | None:
    """`none` stands for the map's own reward, so that it can be listed beside schemes."""
    return None if reward is None or reward == "none" else installed().find(RewardScheme, reward)


def read_specs(algos: Algo | Iterable[Algo], predicts: bool = False) -> list[LearnerSpec]:
    """From `a,b:alpha=0.5`, or a list of such texts, of learners, or of (learner, options)."""
    specs: dict[str, LearnerSpec] = {}
    for wanted, given in listed(algos, Learner, "td0" if predicts else "sarsa"):
        spec = _spec(wanted, given, predicts)
        if specs.setdefault(spec.label, spec) is not spec:
            fix = f"Give each its own options, as in {spec.learner.name}:alpha=0.5"
            raise InputError(f"'{spec.label}' is listed twice", fix)
        if len(specs) > MAX_LEARNERS:
            raise InputError(f"there are more learners than the limit of {MAX_LEARNERS}")
    if not specs:
        raise InputError("give at least one learner")
    owners = {k for k, s in specs.items() if "temperature" in options.fields(s.learner.options)}
    return [
        spec._replace(rival_has_temperature=bool(owners) and key not in owners)
        for key, spec in specs.items()
    ]


def _spec(wanted: str | Learner, given: Mapping[str, Any], predicts: bool) -> LearnerSpec:
    if isinstance(wanted, str) and {*wanted} & {*":="}:
        fix = "Write a learner's options as in qlearning:alpha=0.5:epsilon=linear:1:0.1"
        raise InputError(f"'{wanted[:200]}' is not a learner with options", fix)
    learner = installed().find_learner(wanted, predicts)
    own = {canonical(name): value for name, value in given.items()}
    named = label(learner.name, {name: spelled(value) for name, value in own.items()})
    if len(named) > MAX_ALGO_LENGTH:
        raise InputError(f"'{named[:200]}' is longer than {MAX_ALGO_LENGTH:,} characters")
    return LearnerSpec(named, learner, own)


def spelled(value: Any) -> str:
    return value.name if isinstance(value, RewardScheme) else options.spelled(value)


def refuse_unused(
    names: Collection[str], specs: Sequence[LearnerSpec], rewards: Iterable[Any]
) -> None:
    """A common option goes to the learners that have it, and is a mistake if none does."""
    known = {name for reward in rewards for spec in specs for name in spec.known(reward)}
    for name in names:
        if name not in known:
            fix = suggest(name, [name for name in known if "." not in name])
            raise InputError(f"none of the learners has an option '{name}'", fix)
