"""The learning curve, in a fixed amount of memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gridkit.base.arrays import Floats
from gridkit.contracts.agent import Episode
from gridkit.contracts.view import Chart, Series
from gridkit.jit.hints import nonnegative
from gridkit.training.state import RunState

CAPACITY = 4096
COLUMNS = 7
EPISODES, STEPS, RETURN, SUCCESSES, CUTS, OTHER_EPISODES, OTHER_STEPS = range(COLUMNS)
INDICES_ARE_TRUSTED = True


class History(NamedTuple):
    """Totals for groups of consecutive episodes; a group is one episode in a short run.

    Only episodes from the world's own starts count.
    Returns are undiscounted sums of the map's own reward, whatever scheme the learner was paid by.
    """

    episodes: Floats
    steps: Floats
    total_return: Floats
    successes: Floats
    cuts: Floats
    other_episodes: Floats
    """Those that began elsewhere, since the group before. They only move the curves along."""
    other_steps: Floats

    @classmethod
    def of(cls, groups: Floats) -> "History":
        """From the loop's table. A group with nothing to show hands its others on to the next."""
        shown = groups[:, EPISODES] > 0
        columns = groups[shown, :COLUMNS].T.copy()
        others = groups[:, OTHER_EPISODES:COLUMNS].cumsum(axis=0)[shown].T
        columns[OTHER_EPISODES:] = np.diff(others, prepend=0)
        return cls(*columns)

    @property
    def episode(self) -> Floats:
        """The number of each group's last episode, from 1."""
        return np.cumsum(self.episodes + self.other_episodes)

    @property
    def returns(self) -> Floats:
        return self.total_return / self.episodes

    @property
    def lengths(self) -> Floats:
        return self.steps / self.episodes

    @property
    def mean_return(self) -> float:
        """The online return: the mean over the episodes of training."""
        return float(self.total_return.sum() / self.episodes.sum()) if len(self.steps) else np.nan

    def charts(self) -> list[Chart]:
        if not len(self.episodes):
            return []
        return [
            Chart(title, "episode", label, [Series(label, self.episode, smooth(raw), raw=raw)])
            for title, label, raw in (
                ("Return per episode, undiscounted", "return", self.returns),
                ("Steps per episode", "steps", self.lengths),
            )
        ]


def smooth(points: Floats) -> Floats:
    """A centred mean over a twentieth of the points, and over fewer at the very start."""
    totals = np.concatenate([[0], np.cumsum(points)])
    places = np.arange(len(points))
    reach = np.minimum(len(points) // 40, places)
    begins, ends = places - reach, np.minimum(places + reach + 1, len(points))
    return np.asarray((totals[ends] - totals[begins]) / (ends - begins))


def halve(groups: Floats) -> None:
    """Merge neighbouring groups, in place, to free half the rows."""
    half = len(groups) // 2
    groups[:half] = (groups[:-1] + groups[1:])[::2]  # numpy adds whole tables quickest
    groups[half:] = 0


def tally(groups: Floats, now: RunState, length: int, ended: bool, whole: bool) -> int:
    """Add an episode that has just stopped. Returns its row, or -1 if it is on no curve."""
    row = nonnegative(now.episodes >> now.group_shift)
    now.length = length
    now.episodes += whole
    if whole and not now.elsewhere:
        groups[row, EPISODES] += 1
        groups[row, STEPS] += length
        groups[row, RETURN] += now.earned
        groups[row, SUCCESSES] += now.succeeded
        groups[row, CUTS] += not ended
        return row
    now.untallied_reward += now.earned
    if whole:
        groups[row, OTHER_EPISODES] += 1
        groups[row, OTHER_STEPS] += length
    return -1


def measurer(rules: Sequence[Callable[[Episode], float]]) -> Callable[[Episode, Floats], None]:
    """One function that adds each rule's number to its column, which follow the usual ones."""
    if not rules:
        return _measure_nothing
    earlier, rule, column = measurer(rules[:-1]), rules[-1], COLUMNS + len(rules) - 1

    def measure(episode: Episode, row: Floats) -> None:
        earlier(episode, row)
        row[column] += rule(episode)

    return measure


def _measure_nothing(episode: Episode, row: Floats) -> None:
    pass
