"""A whole view as text, with the verdict last, where the eye lands."""

from gridkit.plugin import Layout, View, World
from gridkit_builtin.renderers._labels import is_study
from gridkit_builtin.renderers._text.cells import Cells
from gridkit_builtin.renderers._text.chart import legend, plot
from gridkit_builtin.renderers._text.overview import Thumbnail, list_states
from gridkit_builtin.renderers._text.pen import GAP, Panel, Pen
from gridkit_builtin.renderers._text.table import fitted
from gridkit_builtin.renderers.terminal import Options


def report(view: View, pen: Pen, options: Options) -> str:
    head = [pen.bold(line) for line in _sentence(view.title, pen)]
    blocks = [head + [pen.dim(line) for fact in view.facts for line in _sentence(fact, pen)]]
    world = view.world
    if world and world.layout and not is_study(view):
        blocks += _map(view, world, world.layout, pen, options)
    elif world and view.values is not None:
        blocks.append(list_states(view, world, pen, options.decimals))
    blocks += _charts(view, pen)
    if view.table:
        blocks += fitted(view.table, pen)
    verdict = [_sentence(line, pen) for line in view.verdict]
    blocks.append([line if k else pen.bold(line) for k, ls in enumerate(verdict) for line in ls])
    return "\n\n".join("\n".join(map(str.rstrip, block)) for block in blocks if block) + "\n"


def _sentence(text: str, pen: Pen) -> Panel:
    text = pen.clean(text)
    if not pen.wraps or len(text) <= pen.width:
        return [text]
    from textwrap import wrap

    return wrap(text, pen.width, subsequent_indent="  ", break_on_hyphens=False)


def _map(view: View, world: World, layout: Layout, pen: Pen, options: Options) -> list[Panel]:
    cells, thumbnail = Cells(view, world, layout, pen, options), Thumbnail(view, world, layout, pen)
    tiles, policy, values = cells.tiles(), cells.policy(), cells.values()
    panels = [tiles or thumbnail.tiles(), *filter(None, [policy])]
    too_large = not tiles or (view.policy is not None and not policy)
    if view.values is not None:
        panels.append(values or thumbnail.values())
        too_large |= not values
    *blocks, last = pen.flow(panels)
    last = last + cells.legend(marks=bool(policy or values), only_ends=not tiles)
    if too_large:
        rows, columns = layout.shape
        advice = "For more, add -o map.png, --json or a larger -p width=N."
        problem = f"This {rows}x{columns} map is too large to show in full in {pen.width} columns."
        last += map(pen.dim, _sentence(f"{problem} {advice}", pen))
    return [*blocks, last]


def _charts(view: View, pen: Pen) -> list[Panel]:
    """Charts that follow one another with the same lines share a legend."""
    beside_map = view.values is not None
    half = (pen.width - GAP) // 2
    width = half if len(view.charts) > 1 and half >= 34 else pen.width
    width, height = (min(width, 44), 5) if beside_map else (min(width, 64), 10)
    groups: list[tuple[Panel, list[Panel]]] = []
    for chart in view.charts:
        keys = legend(chart, pen)
        if not groups or groups[-1][0] != keys:
            groups.append((keys, []))
        groups[-1][1].append(plot(chart, pen, width, height))
    blocks: list[Panel] = []
    for keys, panels in groups:
        blocks += pen.flow(panels)
        blocks[-1] += keys
    return blocks
