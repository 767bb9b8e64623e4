"""The first updates of a run, with their numbers, as data and as text."""

from typing import Any, Literal, NamedTuple

from gridkit.base.wording import counted
from gridkit.mdp.world import World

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
    of: Literal["value", "chance"] = "value"
    """A chance is that of the action, under a policy that the learner declares."""

    @property
    def error(self) -> float | None:
        return None if self.target is None else self.target - self.old

    def entry(self, world: World, chances: str = "chance") -> str:
        """What was updated, such as `Q[(0, 1), up]`. `chances` names a policy's table."""
        place = world.where(self.state % world.states)  # a rule's index may be negative
        if self.action is None:
            return f"V[{place}]"
        return f"{chances if self.of == 'chance' else 'Q'}[{place}, {world.actions[self.action]}]"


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
        f"  {_move_line(world, move)}, discounted return {value:.6g}"
        for move, value in zip(event.moves, returns, strict=True)
    ]
    if len(steps) > SHOWN_STEPS:
        steps[SHOWN_STEPS // 2 : -SHOWN_STEPS // 2] = [
            f"  ... {len(steps) - SHOWN_STEPS} steps ..."
        ]
    return [f"episode {event.moves[0].episode} {how} after {counted(len(returns), 'step')}", *steps]


def _update_line(world: World, update: Update) -> str:
    name = update.entry(world)
    numbers = {"old": update.old, "target": update.target, "error": update.error}
    numbers |= {"alpha": update.alpha, "new": update.new}
    return name + "".join(f"  {key} {x + 0.0:.6g}" for key, x in numbers.items() if x is not None)
