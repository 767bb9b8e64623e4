"""What one run learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridkit.arrays import Bools, Floats, Ints
from gridkit.files import PathLike
from gridkit.grading.grade import Grade, best_actions, grade, greedy_policy
from gridkit.grading.reshaping import describe_change
from gridkit.grading.route import Route, find_route
from gridkit.grading.verdict import Verdict, judge
from gridkit.planning.problem import row_max
from gridkit.solution import exact_solution
from gridkit.tables import Tables, for_all_states
from gridkit.training.history import History
from gridkit.training.settings import Settings
from gridkit.training.trace import Trace
from gridkit.view import Frame, Replay, View
from gridkit.wording import counted, number
from gridkit.world import World


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tables):
    world: World
    settings: Settings
    seed: int
    steps: int
    episodes: int
    """Whole episodes: one that the budget stopped midway is not counted."""
    learned: Floats
    """[state, action]"""
    visits: Ints
    """[state, action]"""
    history: History
    frames: Sequence[Frame] = ()
    replays: Sequence[Replay] = ()
    trace: Trace = Trace()  # noqa: RUF009 (it is immutable)
    interrupted: bool = False
    settled: bool = False
    """Whether the learner stopped by itself before its budget was spent."""
    reshaped: Sequence[int] | None = None
    """States where the reward scheme changes the optimal policy; None if it keeps state."""

    @property
    def state_q(self) -> Floats:
        return self.learned

    @cached_property
    def state_values(self) -> Floats:
        return row_max(self.learned)

    @cached_property
    def state_policy(self) -> Ints:
        return for_all_states(self.world, greedy_policy(self.world, self.learned, self.visits), -1)

    @cached_property
    def state_best(self) -> Bools:
        return for_all_states(self.world, best_actions(self.learned[: self.world.live]), False)

    @cached_property
    def unvisited(self) -> Bools:
        return for_all_states(self.world, self.visits[: self.world.live].sum(axis=1) == 0, False)

    @cached_property
    def grade(self) -> Grade:
        return grade(self.world, self.state_policy[: self.world.live])

    @cached_property
    def route(self) -> Route:
        policy = self.state_policy[: self.world.live]
        return find_route(self.world.table, policy, int(self.grade.telling_start))

    @cached_property
    def verdict(self) -> Verdict | None:
        """None for an environment with no table, which has no exact solution."""
        return judge(self) if self.world.model else None

    def save(self, path: PathLike) -> None:
        """Store the whole run in a `.npz` file, which `gridkit.load_result` reads."""
        from gridkit.storage import save_result

        save_result(self, path)

    def _details(self) -> dict[str, Any]:
        names = "steps", "episodes", "seed", "interrupted"
        whole = {name: getattr(self, name) for name in names}
        whole |= {"algo": self.settings.algo, "settings": self.settings._asdict()}
        whole["online_return"] = self.history.mean_return
        whole["verdict"] = self.verdict and self.verdict._asdict()
        if self.reshaped is not None:
            layout = self.world.layout
            whole["reshaped"] = [layout.cell(s) if layout else s for s in self.reshaped]
        if self.trace.events:
            whole["trace"] = self.trace.to_list(self.world)
        return whole

    def view(self) -> View:
        world, settings = self.world, self.settings
        spent = f"{counted(self.steps, 'step')}, {counted(self.episodes, 'episode')}"
        spent += ", interrupted" if self.interrupted else ", settled" if self.settled else ""
        view = View(
            title=f"{world.title or world.name}: {settings.algo}",
            facts=[
                world.describe(),
                f"seed {self.seed}, {spent}, cut at {counted(settings.max_steps, 'step')}",
                *filter(None, [settings.describe()]),
            ],
            world=world,
            values=self.state_values,
            q=self.learned,
            policy=self.state_policy,
            best=self.state_best,
            visits=self.visits.sum(axis=1),
            unvisited=self.unvisited,
            charts=self.history.charts(),
            frames=self.frames,
            replays=self.replays,
        )
        if self.verdict is None:
            online = f"The mean return in training was {number(self.history.mean_return)}."
            lines = ["No exact verdict: this environment has no transition table."]
            return view._replace(verdict=lines + [online] * bool(self.episodes))
        lines = list(self.verdict.lines)
        if settings.reward and self.reshaped is not None:
            lines.append(describe_change(world, settings.reward, list(self.reshaped)))
        wrong = for_all_states(world, self.grade.wrong, False) & ~self.unvisited
        view = view._replace(verdict=lines, path=self.route.states, wrong=wrong)
        if settings.reward:
            # The exact tables are in the map's own reward, so they are no yardstick for these.
            remark = "The values drawn are in the scheme's reward; all else is in the map's own."
            rounding = 1e-13 * np.abs(world.table.reward).max()
            values = np.where(np.abs(self.state_values) < rounding, 0, self.state_values)
            return view._replace(facts=[*view.facts, remark], values=values)
        solution = exact_solution(world)
        return view._replace(exact_values=solution.state_values, exact_q=solution.state_q)

    def __repr__(self) -> str:
        outcome = self.verdict.lines[0] if self.verdict else "no exact verdict"
        return f"<Result of {self.settings.algo} on {self.world.name}: {outcome}>"
