"""Going on from an earlier run's tables and memory."""

from copy import deepcopy

import numpy as np

from gridkit.base.arrays import Ints
from gridkit.base.errors import InputError
from gridkit.base.files import PathLike
from gridkit.base.trees import leaves
from gridkit.base.wording import counted
from gridkit.contracts.describing import describe_task
from gridkit.grading.record import RunRecord
from gridkit.mdp.matching import counterparts
from gridkit.results.result import load_result
from gridkit.training.session import Session


def warm_start(session: Session, source: RunRecord | PathLike) -> str:
    """States are matched by their coordinates, and actions by their names. The rest start fresh.

    Returns a line that says what was carried over.
    """
    earlier = source if isinstance(source, RunRecord) else load_result(source)
    world, agent, learner = session.job.world, session.agent, session.job.learner
    old, theirs = earlier.world, counterparts(world, earlier.world)
    if theirs.max() < 0 or not {*world.actions} & {*old.actions}:
        lacking = "state" if theirs.max() < 0 else "action"
        problem = f"the run on {old.name} shares no {lacking} with {world.name}"
        raise InputError(problem, "States are matched by their coordinates, and actions by name.")
    if learner.memory:
        _copy_memory(session, earlier, theirs)
    elif np.isnan(earlier.learned).any() and earlier.settings.algo != learner.name:
        raise InputError(f"the run of {earlier.settings.algo} has no action values to go on from")
    own = earlier.settings.algo == learner.name
    table = earlier.table if own and earlier.table is not None else earlier.learned
    states, names = np.flatnonzero(theirs >= 0), earlier.world.actions
    for action, name in enumerate(world.actions):
        if name in names:
            then = theirs[states], names.index(name)
            known = np.isfinite(table[then]) & np.isfinite(agent.q[states, action])
            agent.q[states[known], action] = table[then][known]
            agent.visits[states[known], action] = earlier.visits[then][known]
    covered = f"{len(states):,} of {counted(world.live, 'state')}"
    return f"{covered} go on from a run of {earlier.settings.algo} on {old.name}"


def _copy_memory(session: Session, earlier: RunRecord, theirs: Ints) -> None:
    """Only the learner knows what its memory means, so it cannot be fitted to other states."""
    world, old, name = session.job.world, earlier.world, session.job.learner.name
    if earlier.settings.algo != name or earlier.memory is None:
        problem = f"{name} has a memory, and this run of {earlier.settings.algo} holds none for it"
        raise InputError(
            problem, "Go on from a run of its own, or with a learner such as qlearning."
        )
    alike = (world.live, world.states, world.actions) == (old.live, old.states, old.actions)
    if not (alike and np.array_equal(theirs, np.arange(world.live))):
        problem = f"the memory of {name} is for the states and actions of {old.name}, which differ"
        raise InputError(problem, "To move walls under such a learner, give the map [[phases]].")
    kept, fresh = dict(leaves(earlier.memory)), dict(leaves(session.agent.memory))
    for path in sorted(kept.keys() | fresh.keys()):
        source, target = kept.get(path), fresh.get(path)
        if getattr(source, "shape", ()) != getattr(target, "shape", ()) or (path in kept) != (
            path in fresh
        ):
            problem = f"{path} of {name} has another size than in the earlier run"
            raise InputError(problem, _why_sizes_differ(session, earlier))
        if isinstance(target, np.ndarray) and target.flags.writeable:
            target[...] = source
    if not all(isinstance(leaf, np.ndarray | np.number | int | float) for leaf in fresh.values()):
        agent = session.agent._replace(memory=deepcopy(earlier.memory))
        session.state = session.state._replace(agent=agent)


def _why_sizes_differ(session: Session, earlier: RunRecord) -> str:
    then, now = describe_task(earlier.whole_world or earlier.world), session.job.task
    if (then.outcomes, then.deterministic) == (now.outcomes, now.deterministic):
        return "Give the options and the max_steps that the earlier run had."
    cause = (
        f"An action had up to {counted(then.outcomes, 'outcome')} there, and {now.outcomes} here"
    )
    return f"{cause}. Give the map [[phases]], or go on with a learner such as qlearning."
