"""Training as a GIF: the finished sheet is drawn once, and only its maps for each frame."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from gridkit.plugin import Frame, View, note
from gridkit_builtin.renderers import _palette as palette
from gridkit_builtin.renderers._drawing.board import Board
from gridkit_builtin.renderers._drawing.maps import Maps
from gridkit_builtin.renderers._drawing.sheet import Sheet
from gridkit_builtin.renderers.figure import Options

DPI = 90
FRAME_MILLISECONDS, LAST_MILLISECONDS = 200, 2500
# Actions whose exact values differ by a smaller share than this are equally good.
TIE = 1e-9

Canvas = Any  # FigureCanvasAgg, whose methods have no types


def animate(view: View, options: Options) -> bytes:
    sheet = Sheet(view, options, moving=bool(view.frames))
    canvas: Canvas = FigureCanvasAgg(sheet.fill(Figure(dpi=options.dpi or DPI)))
    canvas.draw()
    last = _snapshot(canvas)
    images = [last]
    if sheet.maps and view.frames:
        images = list(_frames(sheet, sheet.maps, canvas))
    else:
        note("only a run on a map has frames to animate, so the GIF is a still picture")
    # One palette for all frames keeps still parts from flickering, and the file small.
    sample = np.vstack([np.asarray(image) for image in (images[len(images) // 3], last)])
    colors = Image.fromarray(sample).quantize(method=Image.Quantize.FASTOCTREE)
    first, *rest = (image.quantize(palette=colors, dither=Image.Dither.NONE) for image in images)
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_MILLISECONDS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _frames(sheet: Sheet, final: Maps, canvas: Canvas) -> Iterator[Image.Image]:
    view, figure = sheet.view, canvas.figure
    for _, board in sheet.boards:
        _clear(board)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    clock = figure.text(0.98, 0.008, "", ha="right", **sheet.lettering.style(9))
    cursors = [
        axes.axvline(axes.get_xlim()[0], color=palette.WRONG, linewidth=1.2)
        for axes, chart in zip(sheet.chart_axes, sheet.charts, strict=True)
        if chart.x_label == "episode"
    ]
    for frame in view.frames:
        then = view if frame is view.frames[-1] else _view_at(view, frame)
        maps = Maps(then, sheet.options, final.scale)
        canvas.restore_region(background)
        for name, board in sheet.boards:
            maps.draw(name, board)
            for artist in sorted(_marks(board), key=lambda artist: artist.get_zorder()):
                figure.draw_artist(artist)
            _clear(board)
        clock.set_text(f"episode {frame.episodes:,}, step {frame.steps:,}")
        figure.draw_artist(clock)
        for cursor in cursors:
            cursor.set_xdata([frame.episodes] * 2)
            figure.draw_artist(cursor)
        yield _snapshot(canvas)


def _view_at(view: View, frame: Frame) -> View:
    policy, unvisited, wrong = frame.q.argmax(axis=1), frame.visits == 0, None
    if view.exact_q is not None:
        chosen = np.take_along_axis(view.exact_q, policy[:, np.newaxis], axis=1)[:, 0]
        wrong = ~np.isclose(chosen, view.exact_q.max(axis=1), rtol=TIE, atol=0) & ~unvisited
    values = frame.q.max(axis=1)
    return view._replace(
        values=values, policy=policy, best=None, path=(), unvisited=unvisited, wrong=wrong
    )


def _marks(board: Board) -> list[Artist]:
    axes = board.axes
    return [*axes.images, *axes.collections, *axes.lines, *axes.texts]


def _clear(board: Board) -> None:
    for artist in _marks(board):
        artist.remove()


def _snapshot(canvas: Canvas) -> Image.Image:
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
