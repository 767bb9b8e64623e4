"""The first updates of a run, with their numbers, for any learner and without changing the run.

The loop is interpreted while it is watched. Calls of `nudge` are seen as they happen; a rule that
writes to its table directly is seen by comparing the table before and after.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from gridkit import jit
from gridkit.training import loop
from gridkit.training.agent import Agent, Episode, Step, nudge
from gridkit.training.session import Session
from gridkit.validation import whole_number
from gridkit.world import World

MAX_UPDATES = 100_000
# A learner that has updated nothing in this many steps is watched no further.
MAX_SILENT_STEPS = 200_000
SHOWN_STEPS = 60


class Move(NamedTuple):
    step: int
    episode: int
    state: int
    action: int
    greedy: bool | None
    """None where the action was not the table's to choose."""
    reward: float
    next_state: int


class Update(NamedTuple):
    state: int
    action: int | None
    """None for a state value."""
    old: float
    new: float
    target: float | None
    alpha: float | None

    @property
    def error(self) -> float | None:
        return None if self.target is None else self.target - self.old


class Event(NamedTuple):
    """A step or a whole episode, and the updates that followed it."""

    moves: list[Move]
    updates: list[Update]
    returns: list[float] | None = None
    """For an episode: the discounted rewards from each step to where it stopped."""
    ended: bool = True


class Trace(NamedTuple):
    events: tuple[Event, ...] = ()

    @property
    def updates(self) -> list[Update]:
        return [update for event in self.events for update in event.updates]

    def to_list(self, world: World) -> list[dict[str, Any]]:
        def named(item: Move | Update) -> dict[str, Any]:
            fields = item._asdict()
            for key in fields.keys() & {"state", "next_state"} if world.layout else ():
                fields[key] = world.layout and world.layout.cell(fields[key])
            fields["action"] = None if item.action is None else world.actions[item.action]
            return fields

        return [
            {
                "moves": [named(move) for move in event.moves],
                "returns": event.returns,
                "updates": [named(update) | {"error": update.error} for update in event.updates],
            }
            for event in self.events
        ]

    def lines(self, world: World) -> list[str]:
        lines, count = [], 0
        for event in self.events:
            if event.returns is None:
                lines.append(_move_line(world, event.moves[0]))
            else:
                lines += _episode_lines(world, event, event.returns)
            for update in event.updates:
                count += 1
                lines.append(f"  update {count}: {_update_line(world, update)}")
        return lines


def _move_line(world: World, move: Move) -> str:
    how = {True: " (greedy)", False: " (explored)", None: ""}[move.greedy]
    return (
        f"step {move.step}, episode {move.episode}: {world.where(move.state)} "
        f"{world.actions[move.action]}{how} -> {world.where(move.next_state)}, "
        f"reward {move.reward:.6g}"
    )


def _episode_lines(world: World, event: Event, returns: list[float]) -> list[str]:
    how = "ended" if event.ended else "was cut"
    steps = [
        f"  {_move_line(world, move)}, return {value:.6g}"
        for move, value in zip(event.moves, returns, strict=True)
    ]
    if len(steps) > SHOWN_STEPS:
        steps[SHOWN_STEPS // 2 : -SHOWN_STEPS // 2] = [
            f"  ... {len(steps) - SHOWN_STEPS} steps ..."
        ]
    return [f"episode {event.moves[0].episode} {how} after {len(returns)} steps", *steps]


def _update_line(world: World, update: Update) -> str:
    place = world.where(update.state)
    name = f"V[{place}]" if update.action is None else f"Q[{place}, {world.actions[update.action]}]"
    numbers = {"old": update.old, "target": update.target, "error": update.error}
    numbers |= {"alpha": update.alpha, "new": update.new}
    return name + "".join(f"  {key} {x + 0.0:.6g}" for key, x in numbers.items() if x is not None)


def record_trace(session: Session, count: int) -> Trace:
    """Run the session until its learner has made `count` updates, and return those."""
    count = whole_number("trace", count, 0, MAX_UPDATES)
    if not count:
        return Trace()
    watcher = _Watcher(session, count)
    watched = {"act": watcher.act, "after_step": watcher.step, "after_episode": watcher.episode}
    train = jit.specialise(loop.train, **session.job.rules | watched)
    while watcher.wanted > 0 and not session.over and watcher.silence < MAX_SILENT_STEPS:
        session.run(steps=session.steps + 1, through=train)
    return Trace(tuple(watcher.events))


class _Watcher:
    def __init__(self, session: Session, wanted: int) -> None:
        self.session, self.learner, self.wanted = session, session.job.learner, wanted
        self.events: list[Event] = []
        self.moves: list[Move] = []
        self.choices: list[bool] = []
        self.silence = 0

    def act(self, agent: Agent, state: int) -> int:
        action: int = self.session.job.rules["act"](agent, state)
        if not self.learner.predicts and 0 <= action < agent.q.shape[1]:
            self.choices.append(bool(agent.q[state, action] == agent.q[state].max()))
        return action

    def step(self, agent: Agent, step: Step) -> None:
        if step.time == 0:
            self.moves = []
        # A learner that looks ahead has already made its choice for the next step.
        ahead = self.learner.looks_ahead and not step.ended
        greedy = self.choices.pop(0) if len(self.choices) > ahead else None
        if step.cut:
            self.choices.clear()
        when = self.session.steps + 1, self.session.episodes + 1
        pair = int(step.state), int(step.action)
        self.moves.append(Move(*when, *pair, greedy, float(step.reward), int(step.next_state)))
        self.silence += 1
        if self.learner.after_step:
            updates = self._updates(self.learner.after_step, agent, step)
            if updates or not self.learner.after_episode:
                self._keep(Event(self.moves[-1:], updates))

    def episode(self, agent: Agent, episode: Episode) -> None:
        if self.learner.after_episode:
            returns = [0.0]
            for move in reversed(self.moves):
                returns.append(move.reward + agent.gamma * returns[-1])
            updates = self._updates(self.learner.after_episode, agent, episode)
            self._keep(Event(self.moves, updates, returns[:0:-1], bool(episode.ended)))

    def _keep(self, event: Event) -> None:
        if self.wanted > 0:
            self.events.append(event._replace(updates=event.updates[: self.wanted]))
        if event.updates:
            self.wanted -= len(event.updates)
            self.silence = 0

    def _updates(self, rule: Callable[..., None], agent: Agent, sample: Any) -> list[Update]:
        table = self.session.table
        before = table.copy()
        updates = _nudges(rule, agent, sample)
        if updates:
            return updates
        changed = [tuple(index) for index in np.argwhere(table != before).tolist()]
        own = (sample.state, sample.action)[: table.ndim] if isinstance(sample, Step) else None
        if own and not changed and not self.learner.memory:
            changed = [own]  # a one-step rule whose error was 0
        for index in changed:
            old, new = float(before[index]), float(table[index])
            if index == own and sample.alpha:
                implied = old + (new - old) / sample.alpha
                updates.append(_update(index, old, new, implied, sample.alpha))
            else:
                updates.append(_update(index, old, new, None, None))
        return updates


def _nudges(rule: Callable[..., None], *arguments: Any) -> list[Update]:
    """Call a rule, and note each `nudge` that it makes."""
    updates, olds = [], []

    def observe(frame: FrameType, event: str, _: Any) -> None:
        if frame.f_code is nudge.__code__ and event in ("call", "return"):
            table, index, target, alpha = map(frame.f_locals.get, frame.f_code.co_varnames)
            value = float(table[index])  # type: ignore[index]
            if event == "call":
                olds.append(value)
            else:
                updates.append(_update(index, olds.pop(), value, target, alpha))

    previous = sys.getprofile()
    sys.setprofile(observe)
    try:
        rule(*arguments)
    finally:
        sys.setprofile(previous if callable(previous) else None)
    return updates


def _update(index: Any, old: float, new: float, target: Any, alpha: Any) -> Update:
    state, *action = map(int, index if isinstance(index, tuple) else (index,))
    known = [None if value is None else float(value) for value in (target, alpha)]
    return Update(state, action[-1] if action else None, old, new, *known)
