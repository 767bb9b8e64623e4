"""Which learner leads on each measure, and whether its lead is more than noise."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gridkit.experiments.measures import ALWAYS, Measure
from gridkit.experiments.outcomes import Run
from gridkit.experiments.statistics import LEVEL, RESAMPLES, p_value


class Difference(NamedTuple):
    """The leader on one measure, against one other learner."""

    measure: str
    leader: str
    other: str
    p_value: float
    within_noise: bool


def find_differences(
    runs: Mapping[str, Sequence[Run]], measures: Sequence[Measure] = ALWAYS
) -> Iterator[Difference]:
    """The leader is chosen after the fact, so the level is shared among all pairs (Bonferroni)."""
    pairs = math.comb(len(runs), 2)
    for measure in (measure for measure in measures if measure.shown):
        known = {k: own for k, own in runs.items() if not np.isnan(measure.samples(own)).all()}
        leader = next(iter(known), "")
        for label, own in known.items():
            if label != leader and measure.lead(own, known[leader]).sum() > 0:
                leader = label
        for other in (label for label in known if label != leader):
            change = measure.lead(known[leader], known[other])
            chance = p_value(change, max(RESAMPLES, 100 * pairs))
            clear = change.sum() > 0 and chance < LEVEL / pairs
            yield Difference(measure.key, leader, other, chance, not clear)


def fewest_seeds(learners: int) -> int:
    """With fewer, even a learner that wins on every seed could have been lucky."""
    return int(2 * math.comb(learners, 2) / LEVEL).bit_length()


def describe_differences(
    found: Sequence[Difference], measures: Sequence[Measure] = ALWAYS
) -> Iterator[str]:
    for measure in measures:
        own = [difference for difference in found if difference.measure == measure.key]
        beaten = ", ".join(d.other for d in own if not d.within_noise)
        close = ", ".join(d.other for d in own if d.within_noise)
        if beaten:
            rest = f", and is within noise of {close}" if close else ""
            leads = "is above" if measure.lower_is_better is None else "beats"
            yield f"{measure.heading}: {own[0].leader} {leads} {beaten}{rest}."
        elif len(own) == 1:
            yield f"{measure.heading}: the difference is within noise."
        elif own:
            yield f"{measure.heading}: {own[0].leader} is within noise of all the others."


def describe_contest(
    runs: Mapping[str, Sequence[Run]], found: Sequence[Difference], measures: Sequence[Measure]
) -> Iterator[str]:
    if min(map(len, runs.values())) < (needed := fewest_seeds(len(runs))):
        yield f"With so few seeds, every difference is within noise. Use at least {needed}."
    else:
        yield from describe_differences(found, measures)
