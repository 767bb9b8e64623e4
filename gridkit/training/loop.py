"""The training loop, made by a factory from a learner's rules.

It takes one run or two, and steps them in turn: a step waits on the one before it, and the other
run fills that wait. Runs share nothing that changes, and the loop can stop after any step and go on
later. So pairing, progress, checkpoints and tracing all leave a run just as it would have been.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gridkit.base.arrays import Floats
from gridkit.contracts.agent import (
    ANY_ACTION,
    ANY_STATE,
    FINISHED,
    Agent,
    Episode,
    Scheme,
    Step,
    is_allowed,
    state_visits,
    step_size,
)
from gridkit.jit.hints import below, borrowed, held, nonnegative, put_back, rarely, usually
from gridkit.training.history import tally
from gridkit.training.state import BETWEEN_EPISODES, NEVER, Plan, Run, Traits, set_levels, sized
from gridkit.training.stepping import Stepping

INDICES_ARE_TRUSTED = True

Loop = Callable[[Sequence[Run], Any, Plan], None]
Move = tuple[int, int, float, int]
"""The state, the action, the reward and the next state."""


class Rules(NamedTuple):
    choose: Callable[[Run, int], int]
    start: Callable[[Agent], tuple[int, int]]
    shape: Callable[[Scheme, Step], float]
    after_step: Callable[[Agent, Step], None]
    after_episode: Callable[[Agent, Episode], None]
    measure: Callable[[Episode, Floats], None]
    """Adds an episode's metrics to its row of the history."""


def make_loop(rules: Rules, stepping: Stepping, traits: Traits) -> Loop:
    choose, start, shape, after_step, after_episode, measure = rules
    sized_world, reset, transition, succeeds = stepping

    def train(runs: Sequence[Run], world: Any, plan: Plan) -> None:
        """Go on until each run has reached its stop."""
        runs, world, plan = borrowed((runs, world, plan))
        first = sized(runs[0], held(runs[0].now), plan, traits)
        second = sized(runs[-1], held(runs[-1].now), plan, traits)
        world = sized_world(world)
        one = prepare(first, world, plan)
        two = len(runs) > 1 and prepare(second, world, plan)
        while one or two:
            if usually(one):
                one = take_step(first, world, plan)
            if len(runs) > 1 and usually(two):
                two = take_step(second, world, plan)
        put_back(runs[-1].now, second.now)
        put_back(runs[0].now, first.now)

    def take_step(run: Run, world: Any, plan: Plan) -> bool:
        """Returns whether the run goes on."""
        now = run.now
        state, action = below(now.state, plan.states), now.action
        if not traits.chooses_early or action == ANY_ACTION:
            action = choose(run, state)
        action = below(action, traits.actions)
        outcome, next_state, reward, halted = transition(world, run.source, state, action)
        next_state = below(next_state, plan.states)
        now.steps, now.state, now.earned = now.steps + 1, next_state, now.earned + reward
        move, ended = (state, action, reward, next_state), next_state >= plan.live
        if rarely(ended) or halted or rarely(now.steps >= now.quiet_until):
            cut = not ended and (halted or now.steps == now.cut_at)
            learn(run, move, ended, cut, succeeds(world, state, outcome))
            if ended or cut:
                end_episode(run, plan, ended, halted)
            return prepare(run, world, plan)
        # A call of its own, so that the usual step is compiled knowing that its episode goes on.
        learn(run, move, False, False, succeeds(world, state, outcome))
        return True

    def learn(run: Run, move: Move, ended: bool, cut: bool, success: bool) -> None:
        now, agent, (state, action, reward, next_state) = run.now, run.agent, move
        time, discount = nonnegative(now.steps - 1 - now.began), 0.0 if ended else agent.gamma
        if ended or cut or traits.goes_on_after_goals:
            now.succeeded |= success
        agent.visits[state, action] = count = agent.visits[state, action] + 1
        next_action = ANY_ACTION
        if traits.looks_ahead:
            next_action = 0 if ended else choose(run, next_state)
        if traits.chooses_early:
            now.action = next_action
        alpha = step_size(agent, state_visits(agent, state) if traits.predicts else count)
        rest = next_state, next_action, discount, alpha, ended, cut, success, time
        reward = float(shape(run.scheme, Step(state, action, reward, *rest)))
        after_step(agent, Step(state, action, reward, *rest))
        if traits.keeps_episode:
            run.actions[time], run.rewards[time] = action, reward
        if traits.keeps_states and time + 1 < len(run.states):
            run.states[time + 1] = next_state

    def end_episode(run: Run, plan: Plan, ended: bool, halted: bool) -> None:
        now, length = run.now, run.now.steps - run.now.began
        episode = Episode(run.states, run.actions, run.rewards, length, ended)
        after_episode(run.agent, episode)
        row = tally(run.history, now, length, ended, ended or halted or length == plan.max_steps)
        if row >= 0:
            measure(episode, run.history[row])
        now.began = BETWEEN_EPISODES

    def prepare(run: Run, world: Any, plan: Plan) -> bool:
        """All that is seldom due: stopping, moving the schedules, and beginning an episode."""
        now = run.now
        if rarely(now.steps >= now.stop_steps) or rarely(now.episodes >= now.stop_episodes):
            return False
        set_levels(now, plan)
        if now.began == BETWEEN_EPISODES:
            state, action = start(run.agent)
            if state == FINISHED:
                now.finished, now.stop_steps = 1, 0
                return False
            state = reset(world, run.source) if state == ANY_STATE else state
            if traits.chooses_early:
                if not (0 <= state < plan.live and ANY_ACTION <= action < traits.actions):
                    raise IndexError("start returned a state or an action that does not exist")
                if action != ANY_ACTION and not is_allowed(run.agent, state, action):
                    action = ANY_ACTION
                now.action, now.elsewhere = action, not plan.is_start[state]
            now.state, now.earned, now.succeeded = state, 0.0, 0
            now.began, now.cut_at = now.steps, min(now.steps + plan.max_steps, now.last_step)
            if traits.keeps_states:
                run.states[0] = state
        next_stage = now.next_stage if plan.by_steps else NEVER
        now.quiet_until = min(now.cut_at, now.stop_steps, next_stage)
        return True

    return train
