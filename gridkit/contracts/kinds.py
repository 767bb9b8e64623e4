"""The kinds of plugin, and the hooks that register them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pluggy

from gridkit.base.arrays import Floats
from gridkit.contracts.advice import Cause, Shortfall
from gridkit.contracts.agent import Agent, Episode, Scheme, Step
from gridkit.contracts.checkpoint import Checkpoint
from gridkit.contracts.defaults import Defaults
from gridkit.contracts.planner import Planner, Round
from gridkit.contracts.task import Task
from gridkit.contracts.view import View
from gridkit.contracts.web import WebDrawing
from gridkit.mdp.world import World

hookimpl = pluggy.HookimplMarker("gridkit")


class Learner(NamedTuple):
    """A way to learn from samples. It needs `after_step`, `after_episode` or both."""

    name: str
    summary: str = ""
    after_step: Callable[[Agent, Step], None] | None = None
    after_episode: Callable[[Agent, Episode], None] | None = None
    act: Callable[[Agent, int], int] | None = None
    """Chooses the action in a state, in place of the built-in exploration."""
    start: Callable[[Agent], tuple[int, int]] | None = None
    """Chooses each episode's first state and action, in place of the map's start."""
    looks_ahead: bool = False
    """Choose the next action before `after_step`, as SARSA needs."""
    predicts: bool = False
    """An estimator for `gridkit evaluate`: it follows `agent.policy` and learns `agent.v`."""
    options: type | None = None
    """A NamedTuple class whose fields are the learner's options."""
    memory: Callable[[Task, Any], Any] | None = None
    """Makes `agent.memory` for one run: an array, or a NamedTuple of arrays and numbers."""
    defaults: Callable[[Task, Any], Defaults] | None = None
    ignores: Sequence[str] = ()
    """Shared settings that it never reads, such as "epsilon". Setting one is then an error."""
    book: Mapping[str, Any] = {}
    """The `book` preset's constants, where they are not the usual: shared settings, or options."""
    policy: Callable[[Agent], Floats] | None = None
    """[state, action] chances: the policy to grade and draw, in place of the greedy one."""
    values: Callable[[Agent], Floats] | None = None
    """[state, action] or [state]: the values of a learner that does not keep them in the table."""
    explain: Callable[[Shortfall], Iterable[Cause]] | None = None
    """Causes of a shortfall that only this learner could know."""
    uses_features: bool = False
    """It takes `--features`, and finds them in `task.features` and `agent.features`."""
    weights: Callable[[Agent], Floats] | None = None
    """[feature] or [action, feature], if its values or preferences are linear in the features."""
    fixed_point: Callable[[Any], float] | None = None
    """For a linear estimator, from its options: the lambda of the TD(lambda) that it follows."""
    off_policy: bool = False
    """An estimator that weighs its samples by `agent.ratio`, and so takes `--behaviour`."""
    rounds: Callable[[Agent], Round] | None = None
    """For a learner that works in rounds. It then takes `--policy`, and has a frame for each."""


class RewardScheme(NamedTuple):
    """A change to what the learner is paid. Curves and verdicts keep the map's own reward."""

    name: str
    summary: str
    reward: Callable[[Scheme, Step], float]
    options: type | None = None
    memory: Callable[[World, Any], Any] | None = None
    """Makes `scheme.memory`. Unlike a learner, a scheme may look at the world."""
    keeps_state: bool = False
    """Whether `reward` writes to its memory, which is otherwise read-only."""


class Renderer(NamedTuple):
    """A way to draw a `View`."""

    name: str
    summary: str
    draw: Callable[[View, str, Any], str | bytes | None]
    """(view, extension, options) to the content. The extension is "" when no file was asked for."""
    extensions: Sequence[str] = ()
    """The file types it writes, such as ".png"."""
    options: type | None = None
    plot: Callable[[View, Any, Any], Any] | None = None
    """(view, axes or None, options) to a live matplotlib figure, for `.plot()`."""
    web: Callable[[], WebDrawing] | None = None
    """Lends its drawing code to `gridkit studio`, which asks the renderer called `html`."""


class WorldMaker(NamedTuple):
    """A world that is loaded by name, like a bundled map. `--set` gives its options."""

    name: str
    summary: str
    make: Callable[[Any], World]
    """From its options."""
    options: type | None = None


class Metric(NamedTuple):
    """A number to follow through training. It needs `at_checkpoint` or `per_episode`."""

    name: str
    summary: str = ""
    at_checkpoint: Callable[[Checkpoint], float] | None = None
    per_episode: Callable[..., float] | None = None
    """A rule, compiled like a learner's. The curve is its mean over each group of episodes.
    It takes the episode, and then the metric's options if it has any."""
    lower_is_better: bool | None = False
    """None if neither way is better."""
    options: type | None = None


Plugin = Learner | Planner | RewardScheme | Renderer | WorldMaker | Metric


class Kind(NamedTuple):
    """All that finding, vetting, listing and generating plugins need to know of one kind."""

    key: str
    """For `gridkit new plugin --kind`, and the name of its template."""
    noun: str
    hook: str
    """Hooks only register. None of them runs during training."""
    usage: str
    """The command that uses one, up to its name."""
    signatures: Mapping[str, str]
    """The arguments of each field that is a function."""


KINDS: dict[type[Plugin], Kind] = {
    Learner: Kind(
        "learner",
        "learner",
        "gridkit_learners",
        "run MAP --algo",
        {
            "after_step": "agent, step",
            "after_episode": "agent, episode",
            "act": "agent, state",
            "start": "agent",
            "memory": "task, options",
            "defaults": "task, options",
            "policy": "agent",
            "values": "agent",
            "explain": "shortfall",
            "weights": "agent",
            "rounds": "agent",
            "fixed_point": "options",
        },
    ),
    Planner: Kind(
        "planner",
        "planner",
        "gridkit_planners",
        "solve MAP --method",
        {"improve": "plan", "evaluate": "plan", "memory": "plan", "sweeps": "options"},
    ),
    RewardScheme: Kind(
        "reward",
        "reward scheme",
        "gridkit_reward_schemes",
        "run MAP --reward",
        {"reward": "scheme, step", "memory": "world, options"},
    ),
    Renderer: Kind(
        "renderer",
        "renderer",
        "gridkit_renderers",
        "run MAP --render",
        {"draw": "view, extension, options"},
    ),
    WorldMaker: Kind("world", "world", "gridkit_worlds", "run", {"make": "options"}),
    Metric: Kind(
        "metric",
        "metric",
        "gridkit_metrics",
        "run MAP --metric",
        {"at_checkpoint": "checkpoint", "per_episode": "episode"},
    ),
}
