"""`gridkit.solve`: the optimal values and policy, from the exact solver or from planners."""

from collections.abc import Mapping, Sequence
from typing import Any

from gridkit.base.arguments import checks_arguments
from gridkit.base.errors import InputError
from gridkit.base.progress import stage
from gridkit.base.validation import whole_number
from gridkit.contracts.planner import Planner
from gridkit.mdp.world import World
from gridkit.planning.epsilon_greedy import with_exploring
from gridkit.planning.exact import exact_optimum, note_if_unreachable
from gridkit.results.solution import Solution
from gridkit.worlds.loading import load

Method = str | Planner | tuple[str | Planner, Mapping[str, Any]]


@stage("solving")
@checks_arguments
def solve(
    world: World | Any,
    method: str | Planner | Sequence[Method] = "fast",
    *,
    gamma: float | None = None,
    epsilon: float = 0.0,
    phase: int = 0,
    rounds: int | None = None,
    sweeps: int | None = None,
    policy: Any = None,
    trace: bool = False,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Solution:
    """The optimal values and policy. `method` is `fast`, a planner, or several to compare.

    A planner starts from `policy`, and stops after `rounds` improvements, or after `sweeps`
    synchronous sweeps from zero. Its options go in `options`, or as further keywords.
    With `epsilon`, it is the best policy of those that act at random with that chance.
    `phase` counts from 0, in a world that changes.
    """
    world = load(world).with_gamma(gamma)
    phase = whole_number("phase", phase, 0, len(world.changes))
    world, solved = (world.phases[phase].world, phase) if world.changes else (world, None)
    rounds = None if rounds is None else whole_number("rounds", rounds, 0)
    sweeps = None if sweeps is None else whole_number("sweeps", sweeps, 0)
    if rounds is not None and sweeps is not None:
        raise InputError("rounds and sweeps both say when to stop", "Give one of them.")
    given = {**(options or {}), **{k: v for k, v in more_options.items() if v is not None}}
    fast = isinstance(method, str) and method == "fast"
    if fast and (trace or rounds is not None or sweeps is not None or policy is not None):
        method, fast = "value-iteration" if policy is None else "policy-iteration", False
    posed = with_exploring(world, epsilon)
    if not fast:
        from gridkit.api.planned import Request, plan

        request = Request(world, posed, float(epsilon), solved, rounds, sweeps, policy, bool(trace))
        return plan(request, method, given)
    for name in given.keys() - {"evaluation_sweeps"}:
        raise InputError(
            f"the method fast has no option '{name}'", "Choose a planner with --method."
        )
    note_if_unreachable(world)
    return Solution(world, exact_optimum(posed), epsilon=float(epsilon), phase=solved)
