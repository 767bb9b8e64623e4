"""A world as a Gymnasium environment."""

from copy import deepcopy
from operator import index
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from gridkit.base.arrays import Floats
from gridkit.base.errors import InputError
from gridkit.gym.board import Board, Table, new_metadata
from gridkit.mdp.sampling import TICKS, sample_slot, sample_start
from gridkit.mdp.timetable import Timetable
from gridkit.worlds.loading import load


class GridEnv(gymnasium.Env[Any, Any]):
    """`map` is whatever `gridkit.load` takes. Further keywords override its keys or options."""

    metadata = new_metadata()
    steps_its_world = True
    """Tells `gridkit.load` that `world` is the whole truth, so that no trial is needed."""

    def __init__(self, map: Any = "maze", render_mode: str | None = None, **keys: Any) -> None:
        self.world = load(map, keys)
        self.render_mode, self.metadata = render_mode, deepcopy(self.metadata)
        self._timetable = Timetable(self.world)
        self._boards = [Board(world, render_mode) for world in self._timetable.worlds]
        self._board = board = self._boards[0]
        self.observation_space = Discrete(board.observations)
        self.action_space = Discrete(len(self.world.actions))
        self._actions = board.model.actions
        plain = board.masks is None and board.model.noise is None
        self._has_more = bool(self.world.changes) or not plain
        self._phase = self._steps = self._episodes = self._time = 0
        self.state = int(board.model.starts[0])
        """The current state's number in `world`."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if self.world.changes:
            self._choose_phase(anew=seed is not None)
        board, self._time = self._board, 0
        self.state = sample_start(board.plain_sampler, self.np_random.random())
        info = self._with_more({}) if self._has_more else {}
        return board.observation_of.item(self.state), info

    def _choose_phase(self, anew: bool) -> None:
        self._steps += self._time
        self._episodes += self._time > 0
        if anew:
            self._phase = self._steps = self._episodes = 0
        self._phase = int(self._timetable.phase_after(self._phase, self._steps, self._episodes))
        self._board = self._boards[self._phase]

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        board, state = self._board, self.state
        model, world = board.model, board.world
        try:
            slot = index(action)
        except TypeError:
            slot = -1
        if not 0 <= slot < self._actions:
            raise no_such_action(action, self._actions)
        if state >= world.live:
            return self.s, 0.0, True, False, self._with_more({"is_success": False})
        if not model.deterministic:
            random = self._np_random or self.np_random  # spares a call on every step
            slot = sample_slot(board.plain_sampler, state, slot, int(random.random() * TICKS))
        self.state, observation, reward, ended, success = board.outcome(state, slot)
        self._time += 1
        cut, info = self._time >= world.max_steps, {"is_success": success}
        if self._has_more:
            if model.noise is not None:
                reward += model.noise.item(state, slot) * self.np_random.standard_normal()
            cut |= bool(self._timetable.cuts(self._phase, self._steps + self._time))
            self._with_more(info)
        return observation, reward, ended, cut and not ended, info

    def _with_more(self, info: dict[str, Any]) -> dict[str, Any]:
        if self._board.masks is not None:
            info["action_mask"] = self._board.masks[self.state].copy()
        if self.world.changes:
            info["phase"] = self._phase
        return info

    def render(self) -> Any:
        return self._board.draw(self.state)

    @property
    def s(self) -> int:
        """The current observation. Setting it moves the agent, as in the toy-text worlds."""
        return int(self._board.observation_of[self.state])

    @s.setter
    def s(self, observation: int) -> None:
        states = np.flatnonzero((self._board.observation_of == observation) & self._board.present)
        if not len(states):
            raise InputError(f"observation {observation} is not one where the agent can stand")
        self.state = int(states[0])

    @property
    def initial_state_distrib(self) -> Floats:
        return self._board.start_chances

    @property
    def P(self) -> Table:
        """[observation][action], in the current phase."""
        return self._board.table


def no_such_action(action: Any, count: int) -> InputError:
    return InputError(f"an action is a whole number from 0 to {count - 1}, not {action!r}")
