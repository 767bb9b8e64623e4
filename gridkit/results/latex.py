"""A table as LaTeX, for the booktabs package, narrow enough for an article's page."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap
from typing import Any, NamedTuple

from gridkit.base.arguments import checks_arguments
from gridkit.base.display import Viewable
from gridkit.base.errors import plain
from gridkit.base.files import PathLike, extension_of, write_atomically
from gridkit.contracts.view import Table

EXTENSION = ".tex"
ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
NUMBER = re.compile(r"(?<![^ \[])-?\d[\d,]*(?<!,)(\.\d+)?(e[+-]\d+)?(?![^ ,\]\\])")
# In points: the text of the article class, the gap between columns, and a character of each size.
PAGE, GAP, LETTER, SMALL_LETTER = 345, 8, 4.7, 4.1
PAGE_LINES = 40
NAME_LETTERS, HEADER_LETTERS, NOTE_LETTERS = 20, 12, 64


class Column(NamedTuple):
    """Its header and each of its cells, as lines of plain text."""

    header: list[str]
    cells: list[list[str]]
    numeric: bool

    @classmethod
    def of(cls, header: str, texts: Sequence[str]) -> "Column":
        """An interval goes below its number, and a long name breaks between its options."""
        numeric = all(re.match(r"-?\d[\d,.e+%-]*( |$)|never|all |$", text) for text in texts)
        cells = [re.split(r" (?=\[|\+ )", text) if numeric else _broken(text) for text in texts]
        return cls(_broken(header, HEADER_LETTERS), cells, numeric)

    @property
    def width(self) -> float:
        below = SMALL_LETTER if self.numeric else LETTER
        widths = [len(t) * (below if k else LETTER) for c in self.cells for k, t in enumerate(c)]
        return GAP + max([*widths, *(len(line) * LETTER for line in self.header)], default=0)


class Tabled(Viewable):
    """An answer whose view has a table."""

    def to_latex(self) -> str:
        """The table as a `tabular`, for the booktabs package."""
        raise NotImplementedError

    @checks_arguments
    def render(
        self, renderer: str | None = None, path: PathLike | None = None, **options: Any
    ) -> str | bytes | None:
        if renderer or not path or extension_of(path) != EXTENSION:
            return super().render(renderer, path, **options)
        write_atomically(path, text := self.to_latex())
        return text


def booktabs(table: Table, notes: Sequence[str] = (), names: int = 1) -> str:
    """Columns that do not fit go to a further tabular, beside the first `names` columns again."""
    columns = [
        Column.of(head, texts) for head, *texts in zip(table.header, *table.rows, strict=True)
    ]
    groups = [columns[:names]]
    for column in columns[names:]:
        if len(groups[-1]) > names and sum(c.width for c in (*groups[-1], column)) > PAGE:
            groups.append(columns[:names])
        groups[-1].append(column)
    parts = [page for group in groups for page in _pages(group)]
    tabulars = ["\n".join(_tabular(part, notes if part is parts[-1] else ())) for part in parts]
    head = "% Needs \\usepackage{booktabs}\n" r"{\small\setlength{\tabcolsep}{4pt}\noindent"
    return head + "\n" + "\n\\par\\medskip\\noindent\n".join(tabulars) + "}\n"


def _pages(columns: Sequence[Column]) -> Iterator[list[Column]]:
    """LaTeX cannot break a tabular across pages."""
    heights = [max(map(len, row)) for row in zip(*(c.cells for c in columns), strict=True)]
    first, used = 0, 0
    for row, height in enumerate([*heights, PAGE_LINES + 1]):
        if used + height > PAGE_LINES and row > first:
            yield [column._replace(cells=column.cells[first:row]) for column in columns]
            first, used = row, 0
        used += height


def _tabular(columns: Sequence[Column], notes: Sequence[str]) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{{''.join('r' if c.numeric else 'l' for c in columns)}}}"
    yield r"\toprule"
    upward = zip_longest(*(reversed(column.header) for column in columns), fillvalue="")
    yield from (_line(list(map(_text, line))) for line in reversed(list(upward)))
    yield r"\midrule"
    for number, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        lines = list(zip_longest(*row, fillvalue=""))
        yield from [r"\addlinespace"] * bool(number and any(len(c.cells[0]) > 1 for c in columns))
        for depth, line in enumerate(lines):
            yield _line([_cell(*pair, depth) for pair in zip(line, columns, strict=True)])
    yield r"\bottomrule"
    room = min(NOTE_LETTERS, max(30, int(sum(c.width for c in columns) / LETTER)))
    for line in (line for note in notes for line in wrap(note, room)):
        yield rf"\multicolumn{{{len(columns)}}}{{l}}{{\footnotesize {_text(line)}}} \\"
    yield r"\end{tabular}"


def _broken(text: str, letters: int = NAME_LETTERS) -> list[str]:
    lines = [""]
    for piece in re.split(r"(?<=[ :_])", plain(text)):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > letters:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _cell(text: str, column: Column, depth: int) -> str:
    if not column.numeric:
        return _text(text)
    text = NUMBER.sub(_as_mathematics, _text(text))
    return rf"{{\scriptsize {text}}}" if depth and text else text


def _text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(ESCAPES.get(c, c) for c in plain(text)))


def _line(cells: Sequence[str]) -> str:
    line = " & ".join(cells)
    # The end of the line before would take these for its own argument.
    return "{}" * line.lstrip().startswith(("[", "*")) + line + r" \\"


def _as_mathematics(found: re.Match[str]) -> str:
    digits, _, power = found[0].replace(",", "{,}").partition("e")
    return rf"${digits} \times 10^{{{int(power)}}}$" if power else f"${digits}$"
