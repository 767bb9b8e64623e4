"""The checks behind `gridkit check`, for use in a plugin's own tests.

@pytest.mark.parametrize("check", checks("my-q", against="qlearning"), ids=str)
def test_contract(check):
    check()
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from gridkit.base.errors import InputError, PluginError
from gridkit.contracts.kinds import Learner, Metric, Plugin, Renderer, RewardScheme, WorldMaker
from gridkit.contracts.options import build
from gridkit.contracts.planner import Planner
from gridkit.grading.metric_specs import read_metrics
from gridkit.testing import learners, metrics, planners, renderers, schemes, worlds
from gridkit.testing.against.comparison import comparison
from gridkit.testing.files import PluginFile, Reload, find, is_python_file, reloader
from gridkit.testing.trial import CheckFailed, Trial

__all__ = ["Check", "CheckFailed", "checks"]


class Check:
    """Calling it returns a line on what was found, or raises `CheckFailed`."""

    def __init__(self, name: str, test: Callable[[], str]) -> None:
        self.name, self._test = name, test

    def __call__(self) -> str:
        try:
            return self._test()
        except PluginError as error:
            raise CheckFailed(str(error)) from error

    def __repr__(self) -> str:
        return self.name


def checks(
    plugin: str | Path | Plugin,
    against: str | Plugin | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    own_act: bool = False,
) -> list[Check]:
    """The contract of a plugin, one check at a time. A path is a file that offers one.

    With `against`, the checks are that it does just what this other learner, reward scheme or
    planner does. `name` picks one of several plugins in a file. With `own_act`, a learner must
    choose its own actions.
    """
    given = {key.replace("-", "_"): value for key, value in (options or {}).items()}
    other = None if against is None else find(against)
    reload: Reload
    if isinstance(plugin, Path) or (isinstance(plugin, str) and is_python_file(plugin)):
        file = PluginFile(Path(plugin), type(other) if other else None, name)
        found, reload = file.plugin, file.reload
    else:
        found = find(plugin)
        reload = reloader(found) if other else None
    if own_act and not isinstance(found, Learner):
        raise InputError(f"'{found.name}' is not a learner, so it cannot have an act of its own")
    first = _bound({"own act": learners.own_act}, found) if own_act else []
    if other is None:
        return first + _contract(found, given, reload)
    return first + [Check(*item) for item in comparison(found, other, given, reload).items()]


def _contract(found: Plugin, given: dict[str, Any], reload: Reload) -> list[Check]:
    if isinstance(found, Learner | RewardScheme):
        tests = learners.CHECKS if isinstance(found, Learner) else schemes.CHECKS
        return _bound(tests, Trial.of(found, given, reload))
    build(found.options, given, found.name)
    if isinstance(found, Planner):
        return [Check(*item) for item in planners.tests(found, None, given).items()]
    if isinstance(found, Metric):
        measures = metrics.EPISODE_CHECKS if found.per_episode else metrics.CHECKS
        return _bound(measures, read_metrics([(found, given)])[0])
    if isinstance(found, WorldMaker):
        return _bound(worlds.CHECKS, worlds.Sample(found, given))
    assert isinstance(found, Renderer)
    return _bound(renderers.CHECKS, renderers.Canvas(found, given))


def _bound(tests: Mapping[str, Callable[[Any], str]], subject: object) -> list[Check]:
    return [Check(name, partial(test, subject)) for name, test in tests.items()]
