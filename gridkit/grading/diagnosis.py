"""From the causes of a shortfall to one piece of advice."""

from dataclasses import replace

import numpy as np

from gridkit.base.blame import blame
from gridkit.base.progress import stage
from gridkit.base.wording import counted
from gridkit.contracts.advice import Cause, Shortfall
from gridkit.contracts.budgets import BUDGETS
from gridkit.contracts.describing import describe_task
from gridkit.contracts.kinds import Learner
from gridkit.contracts.options import spelled
from gridkit.grading import causes
from gridkit.grading.evidence import Evidence
from gridkit.grading.graded_run import GradedRun
from gridkit.grading.record import Diagnosis
from gridkit.grading.remedies import Changes, Command, longer, toward
from gridkit.grading.representable import Limit, limit_of_policy, limit_of_values
from gridkit.grading.world_causes import hidden_goal, short_episodes
from gridkit.planning.exact import exact_optimum
from gridkit.planning.route import steps_to_goal

MOST_CAUSES = 2
# Where there is chance, a gap below this share of the optimum is a matter of the seed.
SAMPLING_SHARE = 0.01
A_MATTER_OF_LUCK = "So small a gap is within the luck of the samples: no flag is sure to close it."
A_MATTER_OF_DRAWS = "Drawing actions by chance leaves a small gap: no flag is sure to close it."
DIVERGED = "The learned values diverged: they grew past what a number can hold."
NEVER_LOOKS_BACK = "It does not go back to check what it knows. Try a learner that keeps exploring."
MORE_IS_NO_USE = "It needs finer features, and not more training."


@stage("advising")
def diagnose(run: GradedRun, command: Command) -> Diagnosis:
    """For a run that is not optimal from the start."""
    if final := _beyond_advice(run):
        return Diagnosis((final,))
    limit = _limit_of_features(run, command)
    if limit and limit.binds:
        words = (DIVERGED,) * run.diverged + (limit.words, MORE_IS_NO_USE)
        return Diagnosis(words, {"features": "table"}, limit.attainable)
    words, changes, _ = _diverged(run, command) if run.diverged else _by_causes(run, command)
    return Diagnosis((limit.words, *words) if limit else words, changes)


def _limit_of_features(run: GradedRun, command: Command) -> Limit | None:
    if not command.learner.weights:
        return None
    world, features = run.world, command.task.features
    if run.probabilities is None:
        return limit_of_values(world, features, run.learned)
    return limit_of_policy(world, features, run.probabilities, float(run.grade.value))


def _by_causes(run: GradedRun, command: Command) -> Diagnosis:
    if own := _own_causes(run, command):
        return _by_the_learner(run, command, own)
    evidence = Evidence(run, command.learner)
    world_causes = list(filter(None, [hidden_goal(evidence), short_episodes(run, command)]))
    mended = {name: v for cause in world_causes for name, v in cause.changes.items()}
    if mended:
        world = replace(run.world, **mended)
        task = command.task
        if "gamma" in mended:
            task = describe_task(world)._replace(features=task.features)
        command = replace(command, task=task._replace(max_steps=world.max_steps))
    found = {test: said for test in causes.tests_for(run) if (said := test(evidence))}
    if causes.own_exploring in found:  # to say that it also explores too little would mislead
        found.pop(causes.too_little_exploring, None)
    words = [*(cause.words for cause in world_causes), *found.values()][:MOST_CAUSES]

    target = command.tuned(command.chosen_options)
    changes = mended | toward(command, target, run.steps)
    if command.sets_softmax:
        changes |= _cooling(evidence)
    lasting = mended or found.keys() & causes.LASTING
    if 2 * run.steps <= target.budget and not run.settled and not lasting:
        spent = f"{counted(run.steps, 'step')}, where the tuned preset takes {target.budget:,}"
        words.append(f"The budget is too small: it had {spent}.")
    unexplained, words = not words, words or [causes.mistake(evidence)]
    if _within_sampling_error(run) and not changes:
        return Diagnosis((*words, _small_gap(run)))
    if changes:
        return Diagnosis((*_unusual_options(command) * unexplained, *words), changes)
    if causes.outdated in found and not evidence.epsilon:
        return Diagnosis((*words, NEVER_LOOKS_BACK))
    return _already_tuned(evidence, command, words)


def diagnose_unrecorded(run: GradedRun) -> Diagnosis:
    """For a run that was saved without its diagnosis: the causes that need no learner."""
    if final := _beyond_advice(run):
        return Diagnosis((final,))
    evidence = Evidence(run, Learner(run.settings.algo))
    words = list(filter(None, (test(evidence) for test in causes.tests_for(run))))
    words = words[:MOST_CAUSES] or [causes.mistake(evidence)]
    return Diagnosis((*words, "This file holds no advice. For that, run its command again."))


def _beyond_advice(run: GradedRun) -> str:
    if run.interrupted:
        return "Training was interrupted before its budget was spent. Let it run to the end."
    paid = run.history.total_return.any() and not run.settings.reward
    if run.blank and run.table is None and (paid or run.history.successes.any()):
        return "The learner never wrote to agent.q, which is what is graded. No flag would help."
    if run.reshaped and run.grade.wrong[list({*run.reshaped} & {*run.route.states})].any():
        return "The reward scheme pays for another policy, so train without it, or with another."
    return ""


def _diverged(run: GradedRun, command: Command) -> Diagnosis:
    changes = toward(command, command.tuned(command.chosen_options), run.steps)
    hopeless = "Bootstrapping off-policy with features can do so at any step size."
    return Diagnosis((DIVERGED,), changes) if changes else Diagnosis((DIVERGED, hopeless))


def _own_causes(run: GradedRun, command: Command) -> list[Cause]:
    learner, model = command.learner, run.world.table
    if not learner.explain:
        return []
    best = steps_to_goal(model, exact_optimum(run.world).policy)
    distance = int(np.maximum(best, model.goal_distance)[model.starts].max())
    task = command.task._replace(by_hand=run.settings.preset == "book")
    options = learner.options(**run.settings.options) if learner.options else None
    with blame(f"the learner '{learner.name}'"):
        found = learner.explain(Shortfall(task, options, run.memory, run.settled, distance))
        return [Cause(str(words), dict(changes)) for words, changes in found]


def _by_the_learner(run: GradedRun, command: Command, own: list[Cause]) -> Diagnosis:
    changes = {name: v for cause in reversed(own) for name, v in cause.changes.items()}
    words = [cause.words for cause in own[:MOST_CAUSES]]
    if _within_sampling_error(run):
        return Diagnosis((*words, _small_gap(run)))
    with blame(f"the learner '{command.learner.name}'"):
        changes = command.keeping_preset(changes)
        if command.settings(changes) == command.settings({}):
            return Diagnosis((*words, "No flag would help."))
    if command.typed.keys() & BUDGETS and not changes.keys() & BUDGETS:
        needed = command.settings(changes | dict.fromkeys(BUDGETS)).budget
        changes |= {"steps": needed} if needed > (run.settings.steps or 0) else {}
    return Diagnosis(tuple(words), changes)


def _cooling(evidence: Evidence) -> Changes:
    """From a temperature at which most actions are tried, to one that tells close ones apart."""
    exact = evidence.exact_q[evidence.run.world.table.reachable]
    with np.errstate(invalid="ignore"):
        losses = exact.max(axis=1, keepdims=True) - exact
    losses = losses[np.isfinite(losses) & (losses > 1e-9 * np.abs(exact))]
    usual = float(f"{np.median(losses):.1g}") if losses.size else 1.0
    schedule = f"exponential:{usual:.12g}:{usual / 1000:.12g}"
    return {} if schedule == evidence.run.settings.temperature else {"temperature": schedule}


def _within_sampling_error(run: GradedRun) -> bool:
    model, best = run.world.table, exact_optimum(run.world).start_value
    chancy = not model.deterministic or model.noise is not None or run.probabilities is not None
    return chancy and best - float(run.grade.value) < SAMPLING_SHARE * abs(best)


def _small_gap(run: GradedRun) -> str:
    return A_MATTER_OF_LUCK if run.probabilities is None else A_MATTER_OF_DRAWS


def _unusual_options(command: Command) -> list[str]:
    """What an option does is known only to the learner, so it cannot be tested as a cause."""
    usual = command.tuned({}).options
    differences = [
        f"{name.removesuffix('_')} is {spelled(value)}, and usually {spelled(usual[name])}"
        for name, value in command.settings({}).options.items()
        if name in command.typed and name in usual and value != usual[name]
    ]
    options = "option" if len(differences) == 1 else "options"
    return [f"Its own {options} may be the cause: {'; '.join(differences)}."] * bool(differences)


def _already_tuned(evidence: Evidence, command: Command, words: list[str]) -> Diagnosis:
    """The last resorts: the learner's usual options, and then one larger budget."""
    run, usual = evidence.run, command.tuned({})
    if changes := toward(command, usual, run.steps):
        return Diagnosis((*_unusual_options(command), *words), changes)
    if run.settled:
        return Diagnosis((*words, "It stopped by itself, so more training would not be used."))
    if _stuck(evidence):
        why = "It has settled on this policy and stopped exploring, so more training would not help"
    elif changes := longer(usual, run.steps):
        return Diagnosis(tuple(words), changes)
    else:
        why = "It has had ample training"
    return Diagnosis((*words, f"{why}, and its settings are already tuned. Try another learner."))


def _stuck(evidence: Evidence) -> bool:
    """Whether nothing would ever make it try again an action that it has given up on."""
    run = evidence.run
    greedy = run.settings.epsilon == "0" and "epsilon" not in run.settings.ignored
    greedy &= run.table is None
    elsewhere = evidence.learner.start or run.settings.explore != "epsilon-greedy"
    hopeful = causes.lingering_optimism(evidence)
    return greedy and run.world.table.deterministic and not elsewhere and not hopeful
