"""Where a figure goes. Files are made without pyplot, so no back end is chosen or changed."""

from collections.abc import Iterator, ValuesView
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gridkit.plugin import InputError, View
from gridkit_builtin.renderers._drawing.sheet import Sheet
from gridkit_builtin.renderers.figure import Options

DPI = 130
# Without dates and random names, the same command writes the same file.
UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def save(view: View, extension: str, options: Options) -> bytes:
    if extension == ".gif":
        from gridkit_builtin.renderers._drawing.animation import animate

        return animate(view, options)
    file, dpi = BytesIO(), options.dpi or DPI
    with rc_context({"svg.hashsalt": "gridkit"}):
        figure = Sheet(view, options).fill(Figure(dpi=dpi))
        figure.savefig(file, format=extension[1:], dpi=dpi, metadata=UNDATED.get(extension))
    return file.getvalue()


def plot(view: View, axes: Any, options: Options) -> Figure:
    """A figure that pyplot knows of, or else the one that holds the caller's axes."""
    sheet = Sheet(view, options, whole=axes is None)
    if axes is None:
        from matplotlib import pyplot

        return sheet.fill(pyplot.figure(dpi=options.dpi))
    sheet.draw_on(given := _listed(axes))
    figure: Figure = given[0].figure.figure  # the root, if the axes are in a subfigure
    return figure


def _listed(axes: Any) -> list[Axes]:
    problem = "ax must be a matplotlib Axes, or a list or array of them"
    try:
        given = list(np.ravel(list(axes) if isinstance(axes, Iterator | ValuesView) else axes))
    except ValueError:
        raise InputError(
            f"{problem}, but its rows differ in length", "Give one flat list."
        ) from None
    if not given:
        raise InputError(f"{problem}, but it is empty")
    for item in given:
        if not isinstance(item, Axes):
            raise InputError(f"{problem}, not {type(item).__name__}")
    return given


def show(view: View, options: Options) -> None:
    from matplotlib import pyplot
    from matplotlib.backends.registry import BackendFilter, backend_registry

    fix = "Write the figure to a file instead: -o figure.png"
    registry: Any = backend_registry  # its methods have no types
    try:
        if pyplot.get_backend().lower() in registry.list_builtin(BackendFilter.NON_INTERACTIVE):
            raise InputError("there is no display to open a window on", fix)
        plot(view, None, options)
    except ImportError as error:
        raise InputError(f"cannot open a window: {error}", fix) from None
    pyplot.show()
