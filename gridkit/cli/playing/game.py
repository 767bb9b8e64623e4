"""Episodes that a person steps through, sampled from the world's model."""

import numpy as np

from gridkit.base.errors import plain
from gridkit.base.wording import counted, number
from gridkit.mdp.sampling import TICKS, Sampler, sample_slot, sample_start
from gridkit.mdp.timetable import Timetable
from gridkit.mdp.world import World
from gridkit.results.stills import Stills


class Game:
    def __init__(self, world: World, seed: int) -> None:
        self.timetable, self.random = Timetable(world), np.random.default_rng(seed)
        self.episode = self.steps = self.past_steps = self.past_episodes = 0
        self._enter(0)
        self.restart()

    def _enter(self, phase: int) -> None:
        self.phase, self.world = phase, self.timetable.worlds[phase]
        self.model, self.sampler = self.world.table, Sampler.of(self.world.table)
        self.stills = Stills(self.world.layout) if self.world.layout else None

    def restart(self) -> None:
        self.episode += 1
        self.past_steps += self.steps
        self.past_episodes += self.steps > 0
        phase = int(self.timetable.phase_after(self.phase, self.past_steps, self.past_episodes))
        if changed := phase != self.phase:
            self._enter(phase)
        self.trail: set[tuple[int, int]] = set()
        self.shown = sample_start(self.sampler, self.random.random())
        """The state that is drawn. That after an exit has no cell, so the walker stays on it."""
        self._arrive(self.shown)
        self.steps, self.total, self.discounted = 0, 0.0, 0.0
        self.ending = ""
        """How the episode ended, once it has."""
        news = f"episode {self.episode} starts at {plain(self.world.where(self.state))}"
        self.news = f"The map has changed; {news}" if changed else news

    def _arrive(self, state: int) -> None:
        self.state = state
        if self.world.layout and (cell := self.world.layout.cell(state)):
            self.shown, self.cell = state, cell
            self.trail.add(cell)

    def allows(self, action: str) -> bool:
        allowed, live = self.model.allowed, self.state < self.world.live
        return allowed is None or not live or allowed[self.state, self.world.actions.index(action)]

    def move(self, action: str) -> None:
        world, model, state = self.world, self.model, self.state
        ticks = int(self.random.random() * TICKS)
        slot = sample_slot(self.sampler, state, world.actions.index(action), ticks)
        reward = model.reward.item(state, slot)
        if model.noise is not None:
            reward += model.noise.item(state, slot) * self.random.standard_normal()
        self.total += reward
        self.discounted += world.gamma**self.steps * reward
        self.steps += 1
        self._arrive(model.successor.item(state, slot))
        self.news = plain(f"{action} to {world.where(self.state)}: reward {number(reward)}")
        steps = counted(self.steps, "step")
        if self.state >= world.live:
            reached = model.success.item(state, slot)
            self.ending = f"Reached the goal in {steps}." if reached else f"Ended after {steps}."
        elif self.timetable.cuts(self.phase, self.past_steps + self.steps):
            self.ending = f"Cut at {steps}, as the map changes."
        elif self.steps >= world.max_steps:
            self.ending = f"Cut at {steps}."

    @property
    def score(self) -> str:
        returns = f"undiscounted return {number(self.total)}, discounted {number(self.discounted)}"
        return f"step {self.steps:,}, {returns}"
