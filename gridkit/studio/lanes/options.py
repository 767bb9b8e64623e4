"""A lane's options: read as `-p` reads them, and fixed so that an edit cannot shift them."""

import re
from typing import Any

from gridkit.base.errors import InputError
from gridkit.base.tomltext import parse_assignment
from gridkit.studio.setups import LaneSetup
from gridkit.training.job import Job
from gridkit.training.schedules import Schedule
from gridkit.training.settings import shared_options

ENDLESS = 10**15
LEVELS = "alpha", "epsilon", "temperature"
"""These can change in the middle of a run."""
POLICIES = "uniform", "optimal"
_LIKE_A_PATH = re.compile(r"[/\\~\x00]|\.[A-Za-z]|^[-.]+$")


def read_options(setup: LaneSetup) -> dict[str, Any]:
    given = {}
    for name, typed in setup.options.items():
        value = parse_assignment(f"value={typed.replace('−', '-')}", name)[1]
        if not isinstance(value, str | int | float) or _LIKE_A_PATH.search(str(value)):
            raise InputError(f"in the studio, {name} must be a number or a word, and not '{typed}'")
        if name.rpartition(".")[2] in ("policy", "behaviour") and value not in POLICIES:
            raise InputError(f"in the studio, {name} is {' or '.join(POLICIES)}")
        given[name] = value
    return given


def pinned(job: Job) -> dict[str, Any]:
    """Every setting that the job has, as options that give the same on any map."""
    settings, shared = job.settings, shared_options(job.learner)
    used = {"epsilon-greedy": "epsilon", "softmax": "temperature"}.get(settings.explore)
    names = "preset", "alpha", "explore", used, "initial_q", "features"
    found = {f"common.{name}": getattr(settings, name) for name in shared if name in names}
    found |= {f"learner.{name}": value for name, value in settings.options.items()}
    found |= {f"reward.{name}": value for name, value in settings.reward_options.items()}
    return {name: value for name, value in found.items() if value is not None}


def follows_budget(schedule: Schedule) -> bool:
    return schedule.first != schedule.last and not schedule.jumps
