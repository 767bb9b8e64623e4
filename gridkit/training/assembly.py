"""The parts from which a job's loop is made: its rules, its traits and its plan."""

from collections.abc import Callable, Sequence

import numpy as np

from gridkit.base.errors import InputError
from gridkit.contracts import choosing
from gridkit.contracts.agent import ANY_ACTION, ANY_STATE, Agent, Episode, Scheme, Step
from gridkit.contracts.kinds import Learner, Metric, RewardScheme
from gridkit.mdp.world import World
from gridkit.training import history
from gridkit.training.acting import chooser
from gridkit.training.loop import Rules
from gridkit.training.schedules import Schedule, stages
from gridkit.training.settings import Settings
from gridkit.training.state import NEVER, TEMPERATURE, Plan, Traits

Start = Callable[[Agent], tuple[int, int]]


def rules_for(
    world: World,
    learner: Learner,
    scheme: RewardScheme | None,
    metrics: Sequence[Metric],
    settings: Settings,
) -> Rules:
    """The plugins' own functions, and the usual ones where they have none."""
    explore = choosing.softmax if settings.explore == "softmax" else choosing.epsilon_greedy
    act = learner.act or (choosing.follow_policy if learner.predicts else explore)
    start = learner.start
    if start and not world.model:
        start = _naming_no_state(start, learner.name, world.name)
    return Rules(
        chooser(act, len(world.actions)),
        start or _start_as_usual,
        scheme.reward if scheme else _own_reward,
        learner.after_step or _ignore_step,
        learner.after_episode or _ignore_episode,
        history.measurer([metric.per_episode for metric in metrics if metric.per_episode]),
    )


def keeps_episode(learner: Learner, metrics: Sequence[Metric]) -> bool:
    return bool(learner.after_episode or metrics)


def traits_for(
    world: World,
    learner: Learner,
    metrics: Sequence[Metric],
    schedules: Sequence[Schedule],
    paired: bool,
) -> Traits:
    model, keeps = world.model, keeps_episode(learner, metrics)
    return Traits(
        actions=len(world.actions),
        masked=model is not None and model.allowed is not None,
        predicts=learner.predicts,
        looks_ahead=learner.looks_ahead,
        chooses_early=learner.looks_ahead or learner.start is not None,
        keeps_states=not paired or keeps,
        keeps_episode=keeps,
        history_columns=history.COLUMNS + len(metrics),
        goes_on_after_goals=model is None or model.goes_on_after_goals,
        # A lone run leaves this switch on, so that one compiled loop serves any schedule.
        by_visits=not paired or any(schedule.decay for schedule in schedules),
    )


def plan_for(world: World, settings: Settings, schedules: Sequence[Schedule]) -> Plan:
    begins, levels = stages(schedules, settings.budget)
    levels[:, TEMPERATURE] *= settings.explore == "softmax"
    is_start = np.full(world.live, world.model is None)
    is_start[world.model.starts if world.model else []] = True
    sizes, ends = (world.states, world.live), np.append(begins[1:], NEVER)
    return Plan(*sizes, is_start, settings.max_steps, bool(settings.steps), ends, levels)


def _naming_no_state(start: Start, learner: str, world: str) -> Start:
    def checked_start(agent: Agent) -> tuple[int, int]:
        state, action = start(agent)
        if state >= 0:
            problem = f"{learner} chooses where episodes start, but {world}"
            fix = "Use a learner that starts where the environment puts it, such as qlearning."
            raise InputError(f"{problem} has no transition table and cannot be put there", fix)
        return state, action

    return checked_start


def _start_as_usual(agent: Agent) -> tuple[int, int]:
    return ANY_STATE, ANY_ACTION


def _own_reward(scheme: Scheme, step: Step) -> float:
    return step.reward


def _ignore_step(agent: Agent, step: Step) -> None:
    pass


def _ignore_episode(agent: Agent, episode: Episode) -> None:
    pass
