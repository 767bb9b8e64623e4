"""Pictures as people paste them: from code, from a spreadsheet, or under a heading."""

import re
from collections.abc import Collection
from string import ascii_uppercase

from gridkit.base.errors import InputError
from gridkit.worlds.maps.arrays import is_printed_array, unprinted
from gridkit.worlds.maps.rows import MAX_ROWS, Source, check_size
from gridkit.worlds.maps.symbols import plain_forms

_FILLING = {"floor": ".", "wall": "#"}


class EmptyCell(InputError):
    """A spreadsheet's blank, where nothing says what it is."""


def tidied(source: Source, known: Collection[str], blanks: str | None) -> Source:
    """The picture alone, with a symbol in every cell. `known` are the declared symbols."""
    if source.body.count("\n") > 2 * MAX_ROWS:
        return source  # which the parser refuses at once
    check_size(source, max(sum(map(source.body.count, ",;")), source.body.count("\t")) - MAX_ROWS)
    if "[" not in known and is_printed_array(source.body):
        source = unprinted(source)
    quoted = source
    for quote in {'"', "'"}.difference(known):
        if quote in source.body:
            cell = rf"(?<![^\s,;]){quote}([^{quote}\n]*+){quote}(?![^\s,;])"
            source = source.rewritten(re.sub(cell, r" \1 ", source.body))
    _refuse_headings(source, known)
    _refuse_decimal_commas(quoted)
    return source if blanks == "nothing" else _filled(source, blanks)


def whole_digits(source: Source, known: Collection[str]) -> Source:
    """Tiles that are digits, where they were saved as 1.0 or, by numpy, as 1.000e+00."""
    digits = "".join(digit for digit in "0123456789" if digit in known)
    if not digits or not re.search(r"[^\s,;/][ \t,;]++[^\s,;/]", source.body):
        return source
    cell = rf"(?<![^\s,;/])([{digits}])(?:\.0*+(?:[eE][+-]?0++)?|[eE][+-]?0++)(?![^\s,;/])"
    return source.rewritten(re.sub(cell, r"\1", source.body))


def _refuse_decimal_commas(source: Source) -> None:
    text = source.body
    if "," in text and (comma := re.search(r"\d,\d", text)):
        quoted = re.search(r'"[+-]?\d+,\d+"', text)
        if quoted or re.search(r"[^\s,;/] *+[;\t]\s*+[^\s,;/]|[^\s,;/] ++[^\s,;/]", text):
            problem = "this comma could be a decimal point, or could part two cells"
            fix = "Write decimals with a point (0.5), and part all cells in one way."
            raise InputError(problem, fix, source.place((quoted or comma).start() + 1))


def _is_size(line: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{0,3}(?: *[,;x×\t] *| +)[1-9]\d{0,3}[\s,;]*", line))


def _refuse_headings(source: Source, known: Collection[str]) -> None:
    text = source.body
    lines = list(re.finditer(r"\S[^\n]*+", text))
    if len(lines) < 2:
        return
    first, second = (re.findall(r"[^\s,;]+", line[0][:200]) for line in lines[:2])
    counting = [[str(k + start) for k in range(len(first))] for start in (0, 1)]
    cause, line = "", lines[0]
    wider = len(second) > 2 or len(lines[1][0].strip()) > 2 > len(second)
    if _is_size(line[0]) and wider:
        cause = "the picture's size"
    elif line[0].startswith("```") and "`" not in known:
        cause = "a Markdown fence"
    elif len(first) > 2 and first in (*counting, list(ascii_uppercase[: len(first)])):
        cause = "" if set(first) <= set(known) else "column headings"
    for other in [] if cause else lines[:3] + lines[-3:]:
        if _is_prose(other, known):
            _refuse_trailing_comment(source, other, known)
            cause, line = "a comment or a title", other
            break
    if cause:
        fix = 'Delete the line. Words can go in a TOML map, as title = "..." above map = """'
        problem = f"this line looks like {cause}, not a row of cells"
        raise InputError(problem, fix, source.place(line.start()))


def _refuse_trailing_comment(source: Source, line: re.Match[str], known: Collection[str]) -> None:
    """Such a line is still a row, so it must not be deleted whole."""
    comment = re.search(r"(?<=\s)(?:;|#|//) *[^\W\d_]{2}", line[0][:200])
    before = line[0][: comment.start()] if comment else ""
    if comment and all(c in known for c in before if c.isalpha()):
        place = source.place(line.start() + comment.start())
        raise InputError("this looks like a comment after a row", "Delete the comment.", place)


def _is_prose(line: re.Match[str], known: Collection[str]) -> bool:
    """Words whose letters are no tiles, after a comment's sign or on this line alone."""
    shown, text = line[0][:200], line.string
    letters = set("".join(re.findall(r"[^\W\d_]{2,}", shown)))
    strange = {c for c in letters if c not in known and c.upper() not in known}
    if re.match(r"#+ [^#]*$|//", shown) and len(strange) > 1:
        return True
    own = [c for c in strange if text.count(c) == shown.count(c)]
    return (len(own) > 2 and not shown.isupper()) or (shown[0] == ";" and text.count(";") == 1)


def _filled(source: Source, blanks: str | None) -> Source:
    text = plain_forms(source.body)
    parting = "[,;]" if "," in text or ";" in text else "\t"
    if parting == "\t" and not _tabs_part_cells(text, blanks):
        return source
    lined = "\n" + text.replace("/", "\n").replace(" ", "").replace(";", ",") + "\n"
    lined = lined.replace("\t", "," if parting == "\t" else "")
    if not blanks and not any(pair in lined for pair in (",,", ",\n", "\n,")):
        return source
    lines = [line for line in re.finditer(r"[^\n/]++", text) if line[0].strip(" ")]
    rows = [re.split(parting, line[0]) for line in lines]
    if not blanks:
        if empty := _first_empty(rows):
            row, column = empty
            offset = lines[row].start() + sum(map(len, rows[row][:column])) + column
            fix = (
                "For floor, write . or add --legend sheet\n"
                "For wall, write # or add --set blanks=wall\n"
                "If the gaps only line the cells up, add --set blanks=nothing"
            )
            raise EmptyCell("a cell is empty", fix, source.place(offset))
        return source
    pieces: list[str] = []
    width, done = max(map(len, rows)), 0
    for line, cells in zip(lines, rows, strict=True):
        padded = cells + [""] * (width - len(cells))
        pieces += text[done : line.start()], ",".join(c.strip() or _FILLING[blanks] for c in padded)
        done = line.end()
    return source.rewritten("".join(pieces))


def _tabs_part_cells(text: str, blanks: str | None) -> bool:
    """As against indenting rows whose cells are parted by spaces, or not at all."""
    if "\t" not in text or re.search(r"[^\s/] ++[^\s/]", text):
        return False
    between = re.search(r"[^\s/] *+\t[ \t]*+[^\s/]", text)
    counts = {line.count("\t") for line in text.split("\n") if line.strip()}
    return bool(between or len(counts) == 1) and not (blanks and not between and _touch(text))


def _touch(text: str) -> bool:
    return bool(re.search(r"[^\s/\d+-]{2}", text))


def _first_empty(rows: list[list[str]]) -> tuple[int, int] | None:
    """Empty rows and columns around the picture are a margin, and do not count."""
    used = [[column for column, cell in enumerate(row) if cell.strip()] for row in rows]
    if not (filled := [number for number, columns in enumerate(used) if columns]):
        return None
    left, right = min(used[k][0] for k in filled), max(used[k][-1] for k in filled)
    for number in range(filled[0], filled[-1] + 1):
        for column, cell in enumerate(rows[number][left : right + 1], left):
            if not cell.strip():
                return number, column
    return None
