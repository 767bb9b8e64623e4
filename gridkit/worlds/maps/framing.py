"""The table `format`: from another tool's file to a picture in this map's own symbols."""

import re
from textwrap import dedent
from typing import NamedTuple

from gridkit.base.errors import InputError
from gridkit.base.wording import counted
from gridkit.worlds.maps.arrays import is_printed_array, unprinted
from gridkit.worlds.maps.document import Document
from gridkit.worlds.maps.inheriting import opens_with
from gridkit.worlds.maps.keys import Format, MapKeys
from gridkit.worlds.maps.layers import setting
from gridkit.worlds.maps.levels import MAX_LINES, Alphabet, find_levels
from gridkit.worlds.maps.picture import Picture
from gridkit.worlds.maps.rows import MAX_ROWS, Source
from gridkit.worlds.maps.symbols import GAPS, is_one_cell, plain_forms
from gridkit.worlds.maps.tiles import BUILT_IN, Tiling

SIZES = "{rows}", "{columns}"


class Framed(NamedTuple):
    source: Source
    sizes: dict[str, tuple[int, int]]
    """What the header says for each of `SIZES`, and where."""
    remark: str = ""


def framed(document: Document, keys: MapKeys) -> Framed:
    source, form = document.picture(), keys.format
    if keys.level and not form.levels:
        fix = "Only a legend with format.levels, such as sokoban, reads a file of several."
        raise InputError(f"there is no level {keys.level}", fix, document.place("level"))
    if form == Format():
        return Framed(source, {})
    _check_symbols(form, document)
    if "[" not in keys.tiles.keys() | form.symbols.keys() and is_printed_array(source.body):
        source = unprinted(source)
    source = source.rewritten(plain_forms(source.body))
    source, sizes = _below_header(source, form.header)
    remark = ""
    if form.comment and form.comment[0] not in {*BUILT_IN, *keys.tiles, *form.symbols}:
        source = _without_trailing_comments(source, form.comment)
    if form.levels:
        source, remark = _chosen_level(source, keys, document)
    elif form.comment:
        comments = rf"(?m)^[ \t]*+{re.escape(form.comment)}.*+"
        source = source.rewritten(re.sub(comments, "", source.body))
    _refuse_symbols(source, form)
    return Framed(_translated(source, form), sizes, remark)


def _check_symbols(form: Format, document: Document) -> None:
    for key, table in ("symbols", form.symbols), ("refused", form.refused):
        for symbol in table:
            if len(symbol) != 1 or symbol == "\n":
                problem = f"format.{key} goes by single characters, not '{symbol[:20]}'"
                raise InputError(problem, place=document.place("format", key, symbol))
    written = {("symbols", old): new for old, new in form.symbols.items()}
    for path, symbol in (written | {("pad",): form.pad or "#"}).items():
        if len(symbol) != 1 or not is_one_cell(symbol):
            problem = f"format.{path[0]} must give a tile's one character, not '{symbol[:20]}'"
            raise InputError(problem, place=document.place("format", *path))


def _below_header(source: Source, header: list[str]) -> tuple[Source, dict[str, tuple[int, int]]]:
    """A picture may come without its header, as it does when it is typed."""
    text, end, sizes = source.body, 0, {}
    for wanted in header if header and opens_with(text, header[0]) else ():
        line = re.compile(r"\s*+(.*+)").match(text, end)
        assert line
        words = [r"(\d{1,9})" if word in SIZES else re.escape(word) for word in wanted.split()]
        if not (found := re.fullmatch(r"\s+".join(words), line[1].rstrip(), re.IGNORECASE)):
            problem = f"this line of the header should be '{wanted[:60]}'"
            raise InputError(problem, place=source.place(line.start(1)))
        for group, size in enumerate(filter(SIZES.__contains__, wanted.split()), 1):
            sizes[size] = int(found[group]), line.start(1) + found.start(group)
        end = line.end()
    return source._replace(start=source.start + end), sizes


def _without_trailing_comments(source: Source, sign: str) -> Source:
    def row(line: re.Match[str]) -> str:
        cells = line[1].strip().strip("\"'")
        parts_cells = sign in GAPS and is_one_cell(cells)
        return line[0] if parts_cells or not cells else line[1].ljust(len(line[0]))

    commented = re.compile(rf"(?m)^(.*?){re.escape(sign)}.*+")
    return source.rewritten(commented.sub(row, source.body, MAX_LINES))


def _chosen_level(source: Source, keys: MapKeys, document: Document) -> tuple[Source, str]:
    form = keys.format

    def spellings(job: str) -> set[str]:
        tiles = {symbol for symbol, tile in BUILT_IN.items() if job in tile}
        tiles |= {symbol for symbol, tile in keys.tiles.items() if getattr(tile, job)}
        return tiles - form.symbols.keys() | {k for k, v in form.symbols.items() if v in tiles}

    cells = {*keys.tiles, *form.symbols, *form.refused, *(() if form.strict else BUILT_IN)}
    alphabet = Alphabet(cells, spellings("wall"), spellings("start"))
    levels = find_levels(source, alphabet, form.comment) or [source]
    choices = f"--set level=K, with K from 0 to {len(levels) - 1:,}"
    if (keys.level or 0) >= len(levels):
        problem = f"there is no level {keys.level}: {source.name} has "
        place = document.place("level")
        raise InputError(problem + counted(len(levels), "level"), f"Write {choices}.", place)
    remark = f"{source.name} has {len(levels):,} levels, and this is the first; for others, add "
    return levels[keys.level or 0], (remark + choices) * (keys.level is None and len(levels) > 1)


def _refuse_symbols(source: Source, form: Format) -> None:
    refused = "".join(form.refused.keys() - form.symbols.keys())
    if refused and (found := re.search(f"[{re.escape(refused)}]", source.body)):
        floor = setting(("format", "symbols", found[0]), ".")
        problem = f"'{found[0]}' is {form.refused[found[0]][:200]}"
        raise InputError(problem, f"To read it as floor, add {floor}", source.place(found.start()))


def _translated(source: Source, form: Format) -> Source:
    """Each character keeps its line and column."""
    text, table = source.body, str.maketrans(form.symbols)
    if " " not in form.symbols or text.count("\n") + text.count("/") > 2 * MAX_ROWS:
        return source.rewritten(text.translate(table))
    last, flush = (each.rstrip().rpartition("\n")[2] for each in (text, dedent(text)))
    margin = len(last) - len(flush)  # the indentation that all rows share

    def row(line: re.Match[str]) -> str:
        cells = line[0].rstrip()
        indent = len(cells) - len(cells.lstrip())
        if form.indented and not text.endswith("/", 0, line.start()):
            if (tab := cells.find("\t", margin, indent)) >= 0:
                problem = "a tab could stand for any number of cells"
                raise InputError(problem, "Use spaces.", source.place(line.start() + tab))
            indent = margin
        return cells[:indent] + cells[indent:].translate(table) + line[0][len(cells) :]

    return source.rewritten(re.sub(r"[^\n/]++", row, text))


def check_header(frame: Framed, picture: Picture, document: Document) -> None:
    """A file that was cut short, or has lost a cell, no longer fits its header."""
    for size, actual in zip(SIZES, picture.grid.shape, strict=True):
        stated, offset = frame.sizes.get(size, (actual, 0))
        if stated != actual:
            problem = f"the header says {stated:,} {size[1:-1]}, but the picture has {actual:,}"
            raise InputError(problem, place=document.picture().place(offset))
    if frame.sizes and picture.short_row is not None:
        problem = "this row is shorter than the header says"
        raise InputError(problem, place=picture.place(picture.short_row, 0))


def check_needs(form: Format, picture: Picture, tiling: Tiling) -> None:
    for job in form.needs:
        if not any(getattr(tile, job) for tile in tiling.tiles):
            fix = f"Draw one, or add --set '{job}=[ROW,COLUMN]'" * (job in ("start", "goal"))
            problem = f"this picture has no {job} cell, and its legend needs one"
            raise InputError(problem, fix, picture.place(0, 0))


def goal_remark(keys: MapKeys, picture: Picture, tiling: Tiling) -> str:
    """Some tools keep the start and the goal in another file."""
    expected = keys.format.strict and any(tile.goal for tile in keys.tiles.values())
    if not expected or any(tile.goal for tile in tiling.tiles):
        return ""
    flags = "--set 'start=[ROW,COLUMN]' --set 'goal=[ROW,COLUMN]'"
    return f"{picture.source.name} has no goal; to choose both ends, add {flags}"
