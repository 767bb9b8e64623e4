"""Everything that a plugin needs. The built-in plugins import nothing else from gridkit."""

from typing import TYPE_CHECKING, Any

import gridkit
from gridkit.base.arrays import Bools, Floats, Ints
from gridkit.base.errors import InputError, note, plain
from gridkit.contracts.advice import Cause, Shortfall
from gridkit.contracts.agent import (
    ANY_ACTION,
    ANY_STATE,
    FINISHED,
    Agent,
    Episode,
    Scheme,
    Step,
    best_value,
    exploration,
    is_allowed,
    nudge,
    state_visits,
    step_size,
)
from gridkit.contracts.budgets import budget
from gridkit.contracts.checkpoint import Checkpoint
from gridkit.contracts.choosing import (
    action_chance,
    epsilon_greedy,
    expected_value,
    greedy,
    random_action,
)
from gridkit.contracts.defaults import (
    Defaults,
    monte_carlo_defaults,
    off_policy_defaults,
    on_policy_defaults,
    prediction_defaults,
)
from gridkit.contracts.draws import random_choice, random_dirichlet, random_gamma, random_normal
from gridkit.contracts.features import Features, add_features, linear_value, nudge_weights
from gridkit.contracts.kinds import Learner, Metric, Renderer, RewardScheme, WorldMaker, hookimpl
from gridkit.contracts.options import option
from gridkit.contracts.plan import (
    Plan,
    action_value,
    action_values,
    greedy_policy,
    outcomes,
    policy_values,
)
from gridkit.contracts.planner import Planner, Round
from gridkit.contracts.rng import random, random_below
from gridkit.contracts.task import Task
from gridkit.contracts.view import Chart, Frame, Replay, Series, Table, View
from gridkit.contracts.web import WebDrawing
from gridkit.mdp.layout import FENCE_BELOW, FENCE_RIGHT, Layout, Mode, Tile
from gridkit.mdp.states import Coordinate, StateSpace
from gridkit.mdp.world import ARROWS, ASCII_ARROWS, HEADINGS, Phase, World

Outcome = tuple[Any, ...]
"""(chance, next state, reward, ended), with the reward's standard deviation as a fifth if noisy."""


def _imported_when_called(name: str) -> Any:
    """Every command imports every plugin, and few of them go on to make its world."""

    def function(*arguments: Any, **keywords: Any) -> Any:
        return getattr(gridkit, name)(*arguments, **keywords)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The same as `gridkit.{name}`."
    return function


if TYPE_CHECKING:
    from gridkit.worlds.functions import from_function
    from gridkit.worlds.loading import load
    from gridkit.worlds.maps.building import parse
    from gridkit.worlds.sparse import from_arrays
else:
    from_arrays, from_function, load, parse = map(
        _imported_when_called, ("from_arrays", "from_function", "load", "parse")
    )

__all__ = [
    "ANY_ACTION",
    "ANY_STATE",
    "ARROWS",
    "ASCII_ARROWS",
    "FENCE_BELOW",
    "FENCE_RIGHT",
    "FINISHED",
    "HEADINGS",
    "Agent",
    "Bools",
    "Cause",
    "Chart",
    "Checkpoint",
    "Coordinate",
    "Defaults",
    "Episode",
    "Features",
    "Floats",
    "Frame",
    "InputError",
    "Ints",
    "Layout",
    "Learner",
    "Metric",
    "Mode",
    "Outcome",
    "Phase",
    "Plan",
    "Planner",
    "Renderer",
    "Replay",
    "RewardScheme",
    "Round",
    "Scheme",
    "Series",
    "Shortfall",
    "StateSpace",
    "Step",
    "Table",
    "Task",
    "Tile",
    "View",
    "WebDrawing",
    "World",
    "WorldMaker",
    "action_chance",
    "action_value",
    "action_values",
    "add_features",
    "best_value",
    "budget",
    "epsilon_greedy",
    "expected_value",
    "exploration",
    "from_arrays",
    "from_function",
    "greedy",
    "greedy_policy",
    "hookimpl",
    "is_allowed",
    "linear_value",
    "load",
    "monte_carlo_defaults",
    "note",
    "nudge",
    "nudge_weights",
    "off_policy_defaults",
    "on_policy_defaults",
    "option",
    "outcomes",
    "parse",
    "plain",
    "policy_values",
    "prediction_defaults",
    "random",
    "random_action",
    "random_below",
    "random_choice",
    "random_dirichlet",
    "random_gamma",
    "random_normal",
    "state_visits",
    "step_size",
]
