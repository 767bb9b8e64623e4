"""What is installed, the controls that each plugin's options make, and its lane."""

from typing import Any

from msgspec import inspect

from gridkit.base.errors import GridkitError
from gridkit.contracts.kinds import Learner, RewardScheme
from gridkit.contracts.options import Field, canonical, fields, spelled
from gridkit.contracts.planner import Planner
from gridkit.registry.installed import installed
from gridkit.studio.editing.reading import Map
from gridkit.studio.lanes.copies import fresh
from gridkit.studio.lanes.estimating import EstimatingLane
from gridkit.studio.lanes.lane import Lane
from gridkit.studio.lanes.learning import LearningLane
from gridkit.studio.lanes.options import POLICIES
from gridkit.studio.lanes.planning import PlanningLane
from gridkit.studio.setups import LaneSetup
from gridkit.training.settings import Common, shared_options


def new_lane(setup: LaneSetup, map: Map, seed: int) -> Lane:
    found = installed().find_any(setup.algo, Learner, Planner)
    if isinstance(found, Planner):
        return PlanningLane(setup, map, *fresh(found))
    assert isinstance(found, Learner)
    return (EstimatingLane if found.predicts else LearningLane)(setup, map, found, seed)


def inherited(setup: LaneSetup, old: LaneSetup) -> LaneSetup:
    """A learner that takes another's place keeps those of its options that it has too."""
    if setup.algo == old.algo:
        return setup
    found: Any = installed().find_any(setup.algo, Learner, Planner)
    learns = isinstance(found, Learner)
    reward = setup.reward if learns and not found.predicts else None
    names = {*map(canonical, fields(found.options)), *(shared_options(found) if learns else ())}
    names |= {"policy"} if learns and found.predicts else set()

    def fits(name: str) -> bool:
        return name not in old.options or name in names or bool(reward and "." in name)

    return LaneSetup(setup.algo, reward, {k: v for k, v in setup.options.items() if fits(k)})


def catalog() -> dict[str, dict[str, str]]:
    """Names and summaries, by kind."""
    learners = [learner for learner, _ in installed().offers(Learner)]
    kinds: dict[str, list[Any]] = {
        "Learners": [learner for learner in learners if not learner.predicts],
        "Planners": [planner for planner, _ in installed().offers(Planner)],
        "Estimators": [learner for learner in learners if learner.predicts],
        "rewards": [scheme for scheme, _ in installed().offers(RewardScheme)],
    }
    return {kind: dict(sorted(each[:2] for each in found)) for kind, found in kinds.items()}


def controls(lane: Lane) -> list[dict[str, Any]]:
    setup, values = lane.setup, lane.settings()
    try:
        found: Any = installed().find_any(setup.algo, Learner, Planner)
        scheme = installed().find(RewardScheme, setup.reward) if setup.reward else None
    except GridkitError:
        return []
    known, own = {}, fields(found.options)
    if isinstance(found, Learner):
        unread = {"softmax": ("epsilon",), "uniform": ("epsilon", "temperature")}
        skipped = "episodes", *unread.get(values.get("explore", ""), ("temperature",)), *own
        known = {k: fields(Common)[k] for k in shared_options(found) if k not in skipped}
        if found.predicts:
            known["policy"] = Field(str, None, "the policy whose values it estimates")
    known |= own | {f"reward.{k}": field for k, field in fields(scheme and scheme.options).items()}
    return [_control(name, field, values.get(name)) for name, field in known.items()]


def _control(name: str, field: Field, value: Any) -> dict[str, Any]:
    kind = inspect.type_info(field.kind)
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    control = {"name": canonical(name), "about": field.description}
    control["value"] = "" if value is None else spelled(value)
    if name in ("policy", "behaviour"):
        return control | {"choices": [""] * (name == "behaviour") + list(POLICIES)}
    if isinstance(kind, inspect.LiteralType | inspect.BoolType):
        choices = list(map(spelled, getattr(kind, "values", (True, False))))
        return control | {"choices": [""] * (value is None) + choices}
    if name in ("alpha", "epsilon"):
        return control | {"range": [0.01 * (name == "alpha"), 1]}
    if isinstance(kind, inspect.FloatType) and kind.ge is not None and kind.le == 1:
        return control | {"range": [kind.ge, 1]}
    return dict(control)
