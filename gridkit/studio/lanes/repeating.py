"""The command that gives a run's numbers. A short run is made again, to be sure that it does."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from gridkit.api.evaluate import evaluate
from gridkit.api.run import run
from gridkit.base.arrays import Floats
from gridkit.base.errors import InputError
from gridkit.contracts.options import canonical, spelled
from gridkit.mdp.matching import shared_states
from gridkit.mdp.world import World
from gridkit.results.result import Result
from gridkit.studio.lanes.copies import silenced
from gridkit.studio.lanes.lane import Repeat
from gridkit.studio.lanes.open_run import OpenRun
from gridkit.studio.lanes.options import pinned
from gridkit.studio.lanes.timeline import as_text, phases_from, same_stages, stages_of
from gridkit.training.engine import Engine
from gridkit.training.settings import router_for
from gridkit.worlds.maps.building import parse_without_files

CHECKED_SECONDS = 5
OWN_FLAGS = "preset", "steps", "alpha", "epsilon"
CHECKED = "The studio has run this command, and it gave the very same numbers."
UNCHECKED = "It should give the same numbers. The run is too long for the studio to check that."
WHOLE_BUDGET = "Its schedule follows the budget, so this is the whole run, of {:,} steps."
BY_NUMBER = "a learner that draws among all states meets the new ones only after the edit"


def flags(given: Mapping[str, Any], own: tuple[str, ...] = ()) -> list[str]:
    words = []
    for name, value in given.items():
        typed = repr(value) if isinstance(value, float) else spelled(value)
        words += [f"--{name}", typed] if name in own else ["-p", f"{canonical(name)}={typed}"]
    return words


def no_command(text: str, why: str) -> Repeat:
    return Repeat([], text, f"No command gives these numbers: {why}. After Restart, one does.")


def repeat_run(live: OpenRun, standing: Callable[[], Result]) -> Repeat:
    """The run must be between episodes, since a command's last step cuts the one under way."""
    name, seed = live.map.world.name, live.session.seed
    if live.unrepeatable:
        return no_command(live.map.text, live.unrepeatable)
    try:
        # An edit that came after the run's end still waits, and is no part of it.
        # Nor is one to a phase that was already over.
        as_written = same_stages(live.stages, stages_of(phases_from(live.map, 0, 0)))
        text = live.map.text if as_written else as_text(live.stages, live.map.world)
    except InputError:
        return no_command(live.map.text, "an edit did what a phase cannot, such as take out a key")
    world = parse_without_files(text, {}, name)
    given = _fewest_options(live, world)
    reward = ["--reward", live.reward] if live.reward else []
    arguments = ["run", "", "--algo", live.learner.name, *flags(given, OWN_FLAGS), *reward]
    arguments += ["--seed", str(seed)]
    if remark := _reason_not_to_check(live):
        return Repeat(arguments, text, remark.strip())
    ours, (learner, scheme) = standing(), live.fresh_rules()
    with silenced():
        theirs = run(world, learner, seed=seed, reward=scheme, options=given, engine=_engine(live))
    states = shared_states(ours.world, theirs.world)
    known = np.flatnonzero(states >= 0)
    same = all(
        np.array_equal(mine[known], other[states[known]], equal_nan=True)
        for mine, other in ((ours.learned, theirs.learned), (ours.visits, theirs.visits))
    )
    if same:
        return Repeat(arguments, text, CHECKED, theirs)
    why = f": {BY_NUMBER}" if live.edited and live.learner.start else ""
    return Repeat(arguments, text, f"It repeats the experiment, but not these very numbers{why}.")


def repeat_estimate(live: OpenRun, values: Floats) -> Repeat:
    world, text, seed = live.map.world, live.map.text, live.session.seed
    if live.edited or live.waiting or live.unrepeatable:
        return no_command(text, live.unrepeatable or "gridkit evaluate takes no phases")
    given = _fewest_options(live, world) | {"starts": "map"}
    given |= {"behaviour": live.behaviour} if live.behaviour else {}
    arguments = ["evaluate", "", "--policy", live.policy, "--method", live.learner.name]
    arguments += [*flags(given, ("steps", "alpha", "behaviour")), "--seed", str(seed)]
    if remark := _reason_not_to_check(live):
        return Repeat(arguments, text, remark.strip())
    method = live.fresh_rules().learner
    with silenced():
        theirs = evaluate(
            world, live.policy, method, seed=seed, options=given, engine=_engine(live)
        )
    if np.array_equal(theirs.found, values, equal_nan=True):
        return Repeat(arguments, text, CHECKED, theirs)
    return Repeat(arguments, text, "It repeats the experiment, but not these very numbers.")


def _engine(live: OpenRun) -> Engine:
    """A run that was short enough to interpret is not worth waiting for the compiler."""
    return "auto" if live.ever_compiled or live.seconds > 1 else "interpreted"


def _reason_not_to_check(live: OpenRun) -> str:
    session = live.session
    if not session.steps:
        return "Nothing has been learned yet, so this is a whole run with these settings."
    if not (live.endless or session.over):
        return WHOLE_BUDGET.format(session.total)
    if live.seconds <= CHECKED_SECONDS:
        return ""
    unsure = live.edited and live.learner.start
    return UNCHECKED + f" They will differ if it starts at random: {BY_NUMBER}." * bool(unsure)


def _fewest_options(live: OpenRun, world: World) -> dict[str, Any]:
    """Those that the user gave, and any whose default would be another on this world."""
    session, wanted = live.session, dict(live.pinned)
    router = router_for(live.learner, session.job.scheme)
    steps = wanted.pop("common.steps") if not live.endless else session.steps
    wanted.pop("common.steps", None)

    def short(name: str) -> str:
        bare = canonical(name.partition(".")[2])
        return bare if router.routes[bare] == router.routes[canonical(name)] else name

    typed = {router.routes[canonical(name)] for name in live.given} | {("common", "preset")}
    given = {short(n): v for n, v in wanted.items() if router.routes[canonical(n)] in typed}
    given |= {"steps": steps} if steps else {}
    implied = pinned(live.job_for(world, given, live.fresh_rules()))
    return given | {short(n): v for n, v in wanted.items() if implied.get(n) != v}
