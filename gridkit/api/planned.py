"""`gridkit.solve` with planners."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from gridkit.api.policies import read_policy
from gridkit.base.arrays import Floats
from gridkit.base.blame import blame
from gridkit.base.errors import InputError, suggest
from gridkit.contracts import options
from gridkit.contracts.planner import Planner
from gridkit.mdp.world import World
from gridkit.planning.exact import exact_optimum, note_if_unreachable
from gridkit.planning.linear import BRIEF_STATES
from gridkit.registry.installed import installed
from gridkit.registry.specs import label, listed, own_options
from gridkit.results.planned import Attempt, Planned
from gridkit.rounds.planning import Planning
from gridkit.rounds.sweeping import sweep


class Request(NamedTuple):
    world: World
    posed: World
    """The world with any exploring built in."""
    epsilon: float
    phase: int | None
    rounds: int | None
    sweeps: int | None
    policy: Any
    trace: bool


def plan(request: Request, methods: Any, common: Mapping[str, Any]) -> Planned:
    world, planners = request.world, _planners(methods, common)
    first, name = (None, "") if request.policy is None else read_policy(world, request.policy)
    note_if_unreachable(world)
    if request.sweeps is None:
        attempts = [_in_rounds(request, *each, first) for each in planners]
    else:
        graded = world.live < BRIEF_STATES or request.trace or len(planners) > 1
        attempts = [_in_sweeps(request, *each, first, graded) for each in planners]
    own = attempts[0]
    solved = own.outcome in ("right", "finished")
    optimum = exact_optimum(request.posed) if solved else own.history.optimum(own.history.last)
    head = world, optimum, planners[0][0].name, own.sweeps, request.epsilon, request.phase
    return Planned(*head, attempts=attempts, first_policy=name, traced=request.trace)


def _planners(methods: Any, common: Mapping[str, Any]) -> list[tuple[Planner, dict[str, Any]]]:
    """Each with its own options, and those of the common ones that it has."""
    found, known = {}, {"evaluation_sweeps"}  # as a flag, it is taken with every method
    for named, typed in listed(methods, Planner, "value-iteration"):
        if named == "fast":
            raise InputError("fast has no rounds to compare", "Every chart shows its optimum.")
        planner = installed().find(Planner, _as_offered(named))
        fields = options.fields(planner.options)
        shared = {k: v for k, v in own_options(planner.options, common).items() if k in fields}
        given = shared | own_options(planner.options, typed)
        options.build(planner.options, given, planner.name)
        known |= set(map(options.canonical, fields))
        if (name := label(planner.name, given)) in found:
            raise InputError(f"'{name}' is listed twice")
        found[name] = planner, given
    if not found:
        raise InputError("give at least one method")
    for name in common:
        if options.canonical(name) not in known:
            raise InputError(f"no planner here has an option '{name}'", suggest(name, known))
    return list(found.values())


def _as_offered(named: str | Planner) -> str | Planner:
    """A name may be typed with underscores for hyphens."""
    if not isinstance(named, str) or "_" not in named:
        return named
    offered = {planner.name for planner, _ in installed().offers(Planner)}
    return named if named in offered else named.replace("_", "-")


def _sweeps_per_policy(planner: Planner, given: Mapping[str, Any]) -> float | None:
    with blame(f"the planner '{planner.name}'"):
        chosen = options.build(planner.options, given, planner.name)
        return float(planner.sweeps(chosen)) if planner.sweeps else None


def _in_rounds(
    request: Request, planner: Planner, given: dict[str, Any], first: Floats | None
) -> Attempt:
    planning = Planning(request.posed, planner, given, first)
    planning.run(request.rounds)
    each = _sweeps_per_policy(planner, given) or math.inf
    sweeps = int(planning.round * each) if math.isfinite(each) else None
    return Attempt(planning.history, planning.round, sweeps, planning.verdict(), planning.remark)


def _in_sweeps(
    request: Request, planner: Planner, given: dict[str, Any], first: Floats | None, graded: bool
) -> Attempt:
    """A few sweeps of a large map should not wait for its exact solution, unless `graded`."""
    if (each := _sweeps_per_policy(planner, given)) is None:
        raise InputError(f"{planner.name} is not counted in sweeps", "Use --rounds.")
    exact = None
    with suppress(InputError):  # sweeps also show how a value grows without bound
        exact = exact_optimum(request.posed) if graded else None
    count = request.sweeps or 0
    history, rounds = sweep(request.posed, label(planner.name, given), each, count, first, exact)
    return Attempt(history, rounds, count)
