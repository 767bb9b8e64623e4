"""Values, action values and a policy: by state for code, and by cell for people."""

from typing import Any

import numpy as np

from gridkit.arrays import Bools, Floats, Ints
from gridkit.view import Viewable
from gridkit.world import World


class Tables(Viewable):
    """What solutions, evaluations and runs have in common."""

    world: World

    @property
    def state_values(self) -> Floats:
        """[state]"""
        raise NotImplementedError

    @property
    def state_q(self) -> Floats:
        """[state, action]"""
        raise NotImplementedError

    @property
    def state_policy(self) -> Ints:
        """[state]: the action followed, or -1 where there is no choice."""
        raise NotImplementedError

    @property
    def state_best(self) -> Bools:
        """[state, action]: the followed action, and those that tie with it."""
        raise NotImplementedError

    @property
    def values(self) -> Floats:
        """[row, column]: 0 on terminal tiles, and NaN where nobody can stand."""
        return self.world.on_grid(self.state_values)

    @property
    def q(self) -> Floats:
        """[row, column, action], in the order of `world.actions`."""
        return self.world.on_grid(self.state_q)

    @property
    def policy(self) -> list[list[list[str] | None]]:
        """[row][column]: the best actions' names, the followed one first; None if no choice."""
        names = self.world.actions
        listed: dict[tuple[int, bytes], list[str]] = {}
        by_state = np.empty(self.world.states, object)
        ties = map(bytes, np.ascontiguousarray(self.state_best).view(f"V{len(names)}").ravel())
        for state, key in enumerate(zip(self.state_policy.tolist(), ties, strict=True)):
            first, tied = key
            if first >= 0:
                if key not in listed:
                    others = [name for k, name in enumerate(names) if tied[k] and k != first]
                    listed[key] = [names[first], *others]
                by_state[state] = listed[key].copy()
        rows: list[list[list[str] | None]] = self.world.on_grid(by_state, None).tolist()
        return rows

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each state: its cell, value, action and q."""
        from gridkit.dataframes import states_frame

        return states_frame(self.view(), self.world)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Numbers that are not finite become null there."""
        values, q = self.values, self.q.tolist()
        for row, column in np.argwhere(~np.isfinite(values)).tolist():
            q[row][column] = None
        world = self.world
        head = {"map": world.name, "gamma": world.gamma, "actions": list(world.actions)}
        return head | {"values": values.tolist(), "q": q}


def for_all_states(world: World, live: np.ndarray, terminal: Any) -> np.ndarray:
    """Extend an array over live states with one value for the terminal ones."""
    extra = np.full((world.states - world.live, *live.shape[1:]), terminal, live.dtype)
    return np.concatenate([live, extra])
