"""What one run learned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gridkit.base.arguments import checks_arguments
from gridkit.base.arrays import Floats
from gridkit.base.files import PathLike
from gridkit.contracts.view import View
from gridkit.grading.graded_run import GradedRun
from gridkit.grading.verdict import Verdict, judge
from gridkit.results.run_charts import round_of
from gridkit.results.run_view import PhaseOutcome, run_view
from gridkit.results.tables import Tables


@dataclass(frozen=True, eq=False, repr=False)
class Result(GradedRun, Tables):
    @property
    def state_q(self) -> Floats:
        return self.learned

    @cached_property
    def verdict(self) -> Verdict | None:
        """None for an environment with no table, which has no exact solution."""
        return judge(self) if self.world.model else None

    @cached_property
    def phases(self) -> list[PhaseOutcome]:
        """One for each phase that the run reached; none if its world never changes."""
        if not (self.whole_world and self.verdict):
            return []
        ends: list[GradedRun] = [*self.earlier_phases(), self]
        befores = [(0, 0, 0.0), *(end[:3] for end in self.phase_ends)]
        return [
            PhaseOutcome(
                judge(end), end.total_reward - reward, end.steps - steps, end.episodes - episodes
            )
            for end, (steps, episodes, reward) in zip(ends, befores, strict=True)
        ]

    @property
    def rounds(self) -> int | None:
        """The improvements made, by a learner that works in rounds."""
        return round_of(self.frames[-1]) if self.frames else None

    @checks_arguments
    def save(self, path: PathLike) -> None:
        """Store the whole run in a `.npz` file, which `gridkit.load_result` reads."""
        from gridkit.results.storage import saved_run

        saved_run.save(self, path)

    def _details(self) -> dict[str, Any]:
        names = "steps", "episodes", "seed", "interrupted", "regret", "total_reward", "diverged"
        whole = {name: getattr(self, name) for name in names}
        whole |= {"algo": self.settings.algo, "settings": self.settings._asdict()}
        whole["online_return"] = self.history.mean_return
        whole["verdict"] = self.verdict and self.verdict._asdict()
        if self.rounds is not None:
            whole["rounds"] = self.rounds
        if self.warm_start:
            whole["warm_start"] = self.warm_start
        if self.phases:
            whole["phases"] = [p._asdict() | {"verdict": p.verdict._asdict()} for p in self.phases]
        if self.metrics:
            whole["metrics"] = {label: reading.to_dict() for label, reading in self.metrics.items()}
        if self.probabilities is not None:
            chances = self.world.for_all_states(self.probabilities, np.nan)
            whole["probabilities"] = self.world.on_grid(chances).tolist()
        if self.reshaped is not None:
            layout = self.world.layout
            whole["reshaped"] = [layout.cell(s) if layout else s for s in self.reshaped]
        if self.trace.events:
            whole["trace"] = self.trace.to_list(self.world)
        return whole | ({} if self.versions is None else {"versions": self.versions})

    def view(self) -> View:
        return run_view(self, self.verdict, self.phases)

    def __repr__(self) -> str:
        outcome = self.verdict.lines[0] if self.verdict else "no exact verdict"
        return f"<Result of {self.settings.algo} on {self.world.name}: {outcome}>"


@checks_arguments
def load_result(path: PathLike) -> Result:
    """A run as it was saved. Nothing in the file is executed, and no other file is read."""
    from gridkit.results.storage import saved_run

    return Result(**vars(saved_run.load(path)))
