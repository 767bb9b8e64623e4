"""Objects that display themselves: in a terminal, to a file, or in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec

from gridkit.base.arguments import checks_arguments
from gridkit.base.files import PathLike
from gridkit.base.progress import stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def rendering() -> ModuleType:
    """The one import in gridkit that runs against the order of the layers."""
    import gridkit.results.rendering

    return gridkit.results.rendering


class Viewable:
    def view(self) -> Any:
        """The `View` that renderers draw."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    @stage("writing")
    def to_json(self) -> bytes:
        return msgspec.json.encode(self.to_dict())

    @checks_arguments
    def render(
        self, renderer: str | None = None, path: PathLike | None = None, **options: Any
    ) -> str | bytes | None:
        """Draw with a renderer, which by default follows from the path's extension."""
        content: str | bytes | None = rendering().render(self.view(), renderer, path, options)
        return content

    def plot(self, ax: Axes | Iterable[Axes] | None = None, **options: Any) -> Figure:
        """A matplotlib figure: a new one, or the one that holds `ax`, with a panel on each axes.

        The options are the `matplotlib` renderer's, such as `panels="policy"`.
        """
        figure: Figure = rendering().plot(self.view(), ax, options)
        return figure

    def curves_frame(self) -> Any:
        """A pandas DataFrame with a row for each point of the charts."""
        return rendering().curves_frame(self.view())

    def _repr_png_(self) -> Any:
        return rendering().for_notebook(self.view())

    def __str__(self) -> str:
        return str(self.render("ascii", color=False)).removesuffix("\n")
