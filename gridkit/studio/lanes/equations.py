"""An update as its equation, once in symbols and once with the numbers filled in."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from gridkit.base.errors import GridkitError
from gridkit.mdp.world import World
from gridkit.studio.lanes.copies import silenced
from gridkit.studio.lanes.open_run import OpenRun
from gridkit.training.session import Session
from gridkit.training.state import NEVER
from gridkit.training.trace import Event, Move, Update
from gridkit.training.tracing import Watcher

SHOWN = 3
TRIAL_STEPS = 20


def bootstrap_of(live: OpenRun) -> str:
    """The value that a rule adds to the reward, in symbols; or "" if it is none of the usual ones.

    Where values tie, as at the start, Expected SARSA's numbers are also Q-learning's. So the rule
    is tried in a run of its own, on a table with no ties.
    """
    with suppress(GridkitError), silenced():
        job = live.job_for(live.session.job.world, live.pinned, live.fresh_rules())
        trial = Session(job, 0)
        table, watcher = trial.table[: job.world.live], Watcher(trial, NEVER)
        table += np.random.default_rng(0).random(table.shape)
        for _ in range(TRIAL_STEPS):
            watcher.events.clear()
            watcher.take_step()
            for event in watcher.events:
                if event.updates and trial.mid_episode:
                    return next(iter(_fitting(trial, event)), "")
    return ""


def describe(
    session: Session, world: World, move: Move, event: Event | None, bootstrap: Callable[[], str]
) -> dict[str, Any]:
    """`event` holds the updates that this move led to. It is the last that the session made."""
    how = {True: " (greedy)", False: " (exploring)", None: ""}
    chose = f"{world.where(move.state)}: {world.actions[move.action]}{how[move.greedy]}"
    reached = f"reaches {world.where(move.next_state)}, reward {_number(move.reward)}"
    said: dict[str, Any] = {"move": f"At {chose}, {reached}."}
    updates = event.updates if event else []
    if not event or not updates:
        waits = session.job.learner.after_episode and not event
        return said | {"note": "No update until the episode ends." if waits else "No update."}
    forms = [_forms(world, u, _target(session, u, event, bootstrap)) for u in updates[:SHOWN]]
    more = len(updates) - len(forms)
    note = f"and {more:,} more update{'s' * (more > 1)}" if more else ""
    return said | {"rule": forms[0][0], "updates": [form[1:] for form in forms], "note": note}


def _forms(
    world: World, update: Update, target: tuple[str, str] | None
) -> tuple[str, str, str, str]:
    """The rule; and what is updated, the sum and its result."""
    letter = "π" if update.of == "chance" else "Q"
    symbol = "V(s)" if update.action is None else f"{letter}(s, a)"
    name = update.entry(world, letter)
    old, new = _number(update.old), _number(update.new)
    if target is None or update.alpha is None:
        return "", name, f"{old} + {_bracketed(update.new - update.old)}", new
    words, numbers = target
    rule = f"{symbol} ← {symbol} + α [{words} − {symbol}]"
    return (
        rule,
        name,
        f"{old} + {_number(update.alpha)} × [{numbers} − {_bracketed(update.old)}]",
        new,
    )


def _target(
    session: Session, update: Update, event: Event, bootstrap: Callable[[], str]
) -> tuple[str, str] | None:
    """In symbols and in numbers. A rule is any function, so the numbers must bear out a name."""
    move, agent, target = event.moves[-1], session.agent, update.target
    if target is None:
        return None
    if event.returns is not None:
        return "G" if any(_same(target, g) for g in event.returns) else "target", _number(target)
    if update is not event.updates[0] or update.state != move.state:
        return "target", _number(target)
    if move.next_state >= agent.live:
        return "r" if _same(target, move.reward) else "target", _number(target)
    if (fitting := _fitting(session, event)) and (words := bootstrap()) in fitting:
        numbers = f"{_number(move.reward)} + {_number(agent.gamma)} × {_bracketed(fitting[words])}"
        return f"r + γ {words}", numbers
    return "target", _number(target)


def _fitting(session: Session, event: Event) -> dict[str, float]:
    """The next state's values, by name, that would give the first update's target."""
    move, update = event.moves[-1], event.updates[0]
    if update.target is None or move.next_state >= session.agent.live:
        return {}
    row = session.table[move.next_state].flatten()
    for later in reversed(event.updates):
        if later.state == move.next_state and later.of == "value":
            row[later.action or 0] = later.old
    guesses = {"V(s′)": row[0]} if update.action is None else {"max Q(s′, ·)": row.max()}
    if session.job.learner.looks_ahead:
        guesses = {"Q(s′, a′)": row[session.now.action]} | guesses
    gamma = session.agent.gamma
    return {k: v for k, v in guesses.items() if _same(update.target, move.reward + gamma * v)}


def _same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)


def _number(value: float) -> str:
    return f"{value + 0.0:.4g}".replace("-", "−")


def _bracketed(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)
