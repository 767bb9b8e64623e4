"""Which learner leads on each measure, and whether its lead is more than noise."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gridkit.experiments.statistics import (
    LEVEL,
    RESAMPLES,
    TITLES,
    Measures,
    differences,
    p_value,
)


class Difference(NamedTuple):
    """The leader on one measure, against one other learner."""

    measure: str
    leader: str
    other: str
    p_value: float
    within_noise: bool


def find_differences(measures: Mapping[str, Measures]) -> Iterator[Difference]:
    """The leader is chosen after the fact, so the level is shared among all possible pairs."""
    pairs = len(measures) * (len(measures) - 1) // 2
    for measure in Measures._fields if pairs else ():
        sign = -1 if measure == "steps_until_optimal" else 1
        scores = {label: sign * getattr(own, measure) for label, own in measures.items()}
        scores = {label: own for label, own in scores.items() if not np.isnan(own).all()}
        leader = next(iter(scores), "")
        for label, own in scores.items():
            if differences(own, scores[leader]).sum() > 0:
                leader = label
        for other in (label for label in scores if label != leader):
            change = differences(scores[leader], scores[other])
            chance = p_value(change, max(RESAMPLES, 100 * pairs))
            clear = change.sum() > 0 and chance < LEVEL / pairs
            yield Difference(measure, leader, other, chance, not clear)


def describe_differences(found: Sequence[Difference]) -> Iterator[str]:
    for measure, title in (TITLES | {"optimal_share": "share optimal"}).items():
        own = [difference for difference in found if difference.measure == measure]
        beaten = ", ".join(d.other for d in own if not d.within_noise)
        close = ", ".join(d.other for d in own if d.within_noise)
        if beaten:
            rest = f", and is within noise of {close}" if close else ""
            yield f"{title.capitalize()}: {own[0].leader} beats {beaten}{rest}."
        elif len(own) == 1:
            yield f"{title.capitalize()}: the difference is within noise."
        elif own:
            yield f"{title.capitalize()}: {own[0].leader} is within noise of all the others."
