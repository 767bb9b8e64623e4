"""Tables as aligned columns."""

from collections.abc import Sequence

from gridkit.plugin import Table
from gridkit_builtin.renderers._labels import is_numeric
from gridkit_builtin.renderers._text.pen import Panel, Pen, left, right, width_of


def columns(header: Sequence[str], rows: Sequence[Sequence[str]], pen: Pen) -> Panel:
    drawn = []
    for name, *cells in zip(header, *rows, strict=True):
        texts = [pen.clean(text) for text in (name, *cells)]
        width, align = width_of(texts), right if is_numeric(cells) else left
        name, *cells = (align(text, width) for text in texts)
        drawn.append([pen.bold(name), pen.dim(pen.glyph("─", "-") * width), *cells])
    return ["  ".join(line) for line in zip(*drawn, strict=True)]


def fitted(table: Table, pen: Pen) -> list[Panel]:
    """In a terminal, columns that do not fit go below, beside a copy of the first."""

    def part(chosen: list[int]) -> Panel:
        header, *rows = ([row[k] for k in chosen] for row in (table.header, *table.rows))
        return columns(header, rows, pen)

    groups = [[0]]
    for column in range(1, len(table.header)):
        if pen.wraps and len(groups[-1]) > 1 and width_of(part([*groups[-1], column])) > pen.width:
            groups.append([0])
        groups[-1].append(column)
    return [part(group) for group in groups]
