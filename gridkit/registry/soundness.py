"""Slips that can be seen in a plugin before it runs."""

import dis
import inspect
import re
from collections.abc import Iterator
from itertools import pairwise
from types import FunctionType
from typing import Any

from gridkit.base.errors import GridkitError, PluginError
from gridkit.contracts import options
from gridkit.contracts.kinds import KINDS, Learner, Metric, Plugin, Renderer
from gridkit.contracts.planner import Planner

NAME = r"\w[\w-]*"


def sound(plugin: Plugin) -> Plugin:
    """The plugin, once its declaration is known to make sense."""
    name = plugin.name
    if not isinstance(name, str) or not re.fullmatch(NAME, name):
        raise PluginError(f"a plugin's name is made of letters, digits, - and _; not {name!r}")
    try:
        for problem in _problems(plugin):
            raise PluginError(problem)
        options.fields(plugin.options)
    except (GridkitError, NameError) as error:
        raise PluginError(f"{name}: {error}") from None
    return plugin


def _problems(plugin: Plugin) -> Iterator[str]:
    if not isinstance(plugin.summary, str):
        yield "the second argument is a summary, in text"
    for field, arguments in KINDS[type(plugin)].signatures.items():
        function = getattr(plugin, field)
        arguments += ", options" if field == "per_episode" and plugin.options else ""
        if function is not None and not _takes(function, arguments.split(", ")):
            yield f"{field} must be a function of ({arguments})"
    if isinstance(plugin, Learner):
        if not (plugin.after_step or plugin.after_episode):
            yield "a learner needs after_step or after_episode"
        if not plugin.looks_ahead and _reads_next_action(plugin.after_step):
            yield "it reads step.next_action, which is chosen only with looks_ahead=True"
        if plugin.weights and not (plugin.uses_features and (plugin.values or plugin.policy)):
            yield "a learner with weights needs uses_features=True, and values or a policy"
        if plugin.fixed_point and not (plugin.weights and plugin.predicts):
            yield "fixed_point is for an estimator that declares its weights"
        if plugin.off_policy and not plugin.predicts:
            yield "off_policy is for an estimator, which has predicts=True"
    if isinstance(plugin, Planner) and not plugin.improve:
        yield "a planner needs improve, a function that makes one round"
    if isinstance(plugin, Metric) and bool(plugin.at_checkpoint) == bool(plugin.per_episode):
        yield "a metric needs one of at_checkpoint and per_episode"
    if isinstance(plugin, Renderer) and not all(
        re.fullmatch(r"\.[^.A-Z]+", str(extension)) for extension in plugin.extensions
    ):
        yield 'extensions must be a list such as [".tex"], in lower case'


def _takes(function: Any, arguments: list[str]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def _reads_next_action(rule: Any) -> bool:
    if not isinstance(rule, FunctionType) or "next_action" not in rule.__code__.co_names:
        return False
    step = rule.__code__.co_varnames[1:2]
    # Newer Pythons load two variables with one instruction.
    loads = [i.argval if isinstance(i.argval, tuple) else (i.argval,) for i in dis.Bytecode(rule)]
    return any(a[-1:] == step and b == ("next_action",) for a, b in pairwise(loads))
