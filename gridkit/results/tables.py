"""Values, action values and a policy: by state for code, and by cell for people."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.base.display import Viewable
from gridkit.base.progress import stage
from gridkit.mdp.world import World

Policy = list[list[list[str] | None]]


class Grids(NamedTuple):
    values: Floats
    q: Floats
    policy: Policy


def _unshared(grid: np.ndarray) -> Policy:
    return [[cell and cell.copy() for cell in row] for row in grid.tolist()]


class Tables(Viewable):
    """What solutions, evaluations and runs have in common. Grids show the starting mode."""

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
    def policy(self) -> Policy:
        """[row][column]: the best actions' names, the followed one first; None if no choice."""
        return _unshared(self._policy_grid())

    @checks_arguments
    def in_mode(self, mode: int | str) -> Grids:
        """`values`, `q` and `policy` in another mode than the starting one, such as "has key"."""
        values, q = (self.world.on_grid(t, mode=mode) for t in (self.state_values, self.state_q))
        return Grids(values, q, _unshared(self._policy_grid(mode)))

    def _policy_grid(self, mode: int | str = 0) -> np.ndarray:
        """`policy` as an array, in which cells with the same choice share one list."""
        states = self.world.on_grid(np.arange(self.world.states), -1, mode)
        names, first = (
            self.world.actions,
            np.where(states < 0, -1, self.state_policy[states]).ravel(),
        )
        best = self.state_best[states.ravel()]
        choices = np.column_stack([first.astype(np.int16)[:, None].view(np.uint8), best])
        keys = choices.view(f"V{choices.shape[1]}").ravel().tolist()
        listed = {}
        for key, state in dict(zip(keys, range(len(keys)), strict=True)).items():
            tied = [k for k in np.flatnonzero(best[state]) if k != first[state]]
            listed[key] = [names[k] for k in (first[state], *tied)] if first[state] >= 0 else None
        return np.fromiter(map(listed.get, keys), object, len(keys)).reshape(states.shape)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each state: its cell, value, action and q."""
        from gridkit.results.dataframes import states_frame

        return states_frame(self.view(), self.world)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Numbers that are not finite become null there."""
        return self._document(lambda row: row)

    @stage("writing")
    def to_json(self) -> bytes:
        # Row by row, because a large map's numbers take ten times the memory as Python lists.
        encode = msgspec.json.encode
        return encode(self._document(lambda row: msgspec.Raw(encode(row))))

    def _document(self, pack: Callable[[list[Any]], Any]) -> dict[str, Any]:
        world, values = self.world, self.values
        q = [
            pack([cell if ok else None for cell, ok in zip(row.tolist(), finite, strict=True)])
            for row, finite in zip(self.q, np.isfinite(values).tolist(), strict=True)
        ]
        head = {"map": world.name, "gamma": world.gamma, "actions": list(world.actions)}
        grids = {"values": [pack(row.tolist()) for row in values], "q": q}
        grids["policy"] = [pack(row.tolist()) for row in self._policy_grid()]
        return head | grids | self._details()

    def _details(self) -> dict[str, Any]:
        """The keys of `to_dict` beyond the tables."""
        raise NotImplementedError
