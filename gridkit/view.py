"""What a renderer is given: everything to draw, already computed, whatever command made it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from gridkit.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from gridkit.files import PathLike
    from gridkit.world import World


class Series(NamedTuple):
    """A line, with a band from `low` to `high` if given. Points may be NaN or infinite."""

    label: str
    x: Floats
    y: Floats
    low: Floats | None = None
    high: Floats | None = None
    raw: Floats | None = None
    """The points before smoothing, if `y` is smoothed."""


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    x_ticks: Sequence[str] = ()
    """Names for x = 0, 1, 2, ... when the axis lists settings and not amounts."""


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Frame(NamedTuple):
    """The learner's tables at one moment of training."""

    steps: int
    episodes: int
    q: Floats
    """[state, action]"""
    visits: Ints
    """[state]"""


class Replay(NamedTuple):
    """One episode as it happened in training. A very long one keeps only its first states."""

    episode: int
    states: Ints
    length: int
    reward: float


class View(NamedTuple):
    """Arrays are indexed by state; `world.on_grid` lays them out. Absent parts are None or empty.

    All text may come from a user, so escape it for the output's format.
    """

    title: str
    facts: Sequence[str] = ()
    """The settings in use, a line each."""
    verdict: Sequence[str] = ()
    """The outcome in words, headline first."""
    world: World | None = None
    values: Floats | None = None
    """Not finite where a value is unbounded."""
    q: Floats | None = None
    policy: Ints | None = None
    """The action followed, or -1 where there is no choice."""
    best: Bools | None = None
    """[state, action]: the followed action, and those that tie with it."""
    path: Sequence[int] = ()
    """The states along the policy's route from a start."""
    exact_values: Floats | None = None
    exact_q: Floats | None = None
    visits: Ints | None = None
    unvisited: Bools | None = None
    wrong: Bools | None = None
    """Visited states where the followed action is not an optimal one."""
    charts: Sequence[Chart] = ()
    table: Table | None = None
    frames: Sequence[Frame] = ()
    replays: Sequence[Replay] = ()


class Viewable:
    """Anything that can be drawn: in a terminal, to a file, or in a notebook."""

    def view(self) -> View:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_json(self) -> bytes:
        return msgspec.json.encode(self.to_dict())

    def render(
        self, renderer: str | None = None, path: PathLike | None = None, **options: Any
    ) -> str | bytes | None:
        """Draw with a renderer, which by default follows from the path's extension."""
        from gridkit.rendering import render

        return render(self.view(), renderer, path, options)

    def plot(self, ax: Axes | Iterable[Axes] | None = None, **options: Any) -> Figure:
        """A matplotlib figure: a new one, or the one that holds `ax`, with a panel on each axes.

        The options are the `matplotlib` renderer's, such as `panels="policy"`.
        """
        from gridkit.rendering import plot

        figure: Figure = plot(self.view(), ax, options)
        return figure

    def curves_frame(self) -> Any:
        """A pandas DataFrame with a row for each point of the charts."""
        from gridkit.dataframes import curves_frame

        return curves_frame(self.view())

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """What a notebook shows: at twice the resolution, to be sharp on a dense screen."""
        from gridkit.rendering import choose_renderer, draw

        png = draw(self.view(), choose_renderer("matplotlib", None), ".png", {"dpi": 170})
        assert isinstance(png, bytes)
        return png, {"width": int.from_bytes(png[16:20]) // 2}

    def __str__(self) -> str:
        return str(self.render("ascii", color=False)).removesuffix("\n")
