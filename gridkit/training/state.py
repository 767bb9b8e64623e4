"""What the loop works on: one run's state, and what all the runs of a job share."""

import math
from typing import Any, NamedTuple

from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.contracts.agent import Agent, Levels, Scheme
from gridkit.contracts.choosing import CHANCE_RANGE
from gridkit.jit.hints import Record, rarely, record, with_shape

INDICES_ARE_TRUSTED = True
BETWEEN_EPISODES = -1
NEVER = 2**62
ALPHA, EPSILON, TEMPERATURE = range(3)


@record
class RunState(Record, Levels):
    """Where a run stands. With its tables, this is all that is needed to go on."""

    steps: int
    episodes: int
    """Whole ones: an episode that the budget stopped midway is not counted."""
    finished: int
    """The learner has ended the run itself."""
    stage: int
    next_stage: int
    """When the schedules next move, in the budget's unit."""
    group_shift: int
    """Episode k is tallied in the history's row k >> group_shift."""
    untallied_reward: float
    """Of the episodes that are over, but are on no curve."""

    state: int
    action: int
    """Already chosen for the next step, or ANY_ACTION."""
    began: int
    """`steps` when this episode began, or BETWEEN_EPISODES."""
    cut_at: int
    """`steps` when it will be cut."""
    earned: float
    succeeded: int
    elsewhere: int
    """It began away from the world's starts, so it does not belong on the curves."""
    length: int
    """Of the last episode that is over."""

    stop_steps: int
    stop_episodes: int
    """The loop returns at either count."""
    last_step: int
    """Where the budget or the present model ends, which cuts the episode."""
    quiet_until: int
    """Until this many steps, nothing is due but the next step."""


class Run(NamedTuple):
    now: RunState
    agent: Agent
    source: Any
    """Of the world's chance: a generator, or a simulator."""
    scheme: Scheme
    history: Floats
    states: Ints
    """With `actions` and `rewards`, the episode so far."""
    actions: Ints
    rewards: Floats
    tie_lists: Ints
    """For `acting.py`."""


class Plan(NamedTuple):
    states: int
    live: int
    is_start: Bools
    max_steps: int
    by_steps: bool
    """Whether schedules follow the steps, and not the episodes."""
    stage_ends: Ints
    levels: Floats
    """[stage, ALPHA or EPSILON or TEMPERATURE]"""


class Traits(NamedTuple):
    """What is fixed when the loop is made, so that the compiler leaves out what does not apply."""

    actions: int
    masked: bool
    """Some actions are not allowed in some states."""
    goes_on_after_goals: bool
    predicts: bool
    looks_ahead: bool
    chooses_early: bool
    """An action may be chosen before its step: by looking ahead, or by `start`."""
    keeps_states: bool
    keeps_episode: bool
    history_columns: int
    by_visits: bool
    """alpha or epsilon falls with the visits."""


def set_levels(now: RunState, plan: Plan) -> None:
    spent = now.steps if plan.by_steps else now.episodes
    if rarely(spent >= now.next_stage):
        stage = now.stage
        while spent >= plan.stage_ends[stage]:
            stage += 1
        now.stage, now.next_stage = stage, plan.stage_ends[stage]
        now.alpha, now.epsilon = plan.levels[stage, ALPHA], plan.levels[stage, EPSILON]
        now.explore_below = math.ceil(now.epsilon * CHANCE_RANGE)
        now.temperature = plan.levels[stage, TEMPERATURE]


def sized(run: Run, now: RunState, plan: Plan, traits: Traits) -> Run:
    """The same run, with the sizes and switches that the compiler can count on."""
    given, size = run.agent, (plan.states, traits.actions)
    agent = Agent(
        with_shape(given.q, size),
        with_shape(given.visits, size),
        given.v,
        with_shape(given.policy, (len(given.policy), traits.actions)),
        with_shape(given.allowed, (plan.states if traits.masked else 0, traits.actions)),
        plan.live,
        given.gamma,
        given.options,
        given.memory,
        given.rng,
        now,
        traits.by_visits,
        given.features,
        given.ratio,
    )
    history = with_shape(run.history, (len(run.history), traits.history_columns))
    episode = run.states, run.actions, run.rewards
    return Run(now, agent, run.source, run.scheme, history, *episode, run.tie_lists)
