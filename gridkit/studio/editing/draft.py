"""A map's text, open for changes that leave its comments and its order alone."""

import re
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from gridkit.worlds.maps.layers import read_layer

_PICTURE = re.compile(r"""(?ms)^([ \t]*(?:map|fences)[ \t]*=[ \t]*)(("{3}|'{3}).*?\3)(?!["'])""")
_TILES_WITHOUT_HEADER = re.compile(r"""(?m)^[ \t]*["']?tiles["']?[ \t]*[.=]""")


class Draft:
    def __init__(self, text: str, phase: int) -> None:
        """The text must be a good map's. Changes go to the keys that are in force in this phase."""
        # tomlkit takes a second over a large picture, so each is kept aside under a mark.
        self._mark = "@" * (1 + max(map(len, re.findall("@+", text)), default=0))
        self._pictures: list[str] = []
        self._bare = None if read_layer(text, "map").toml else text
        lifted = _PICTURE.sub(lambda found: f'{found[1]}"{self._aside(found[2])}"', text)
        lifted = lifted.removesuffix("\n") + "\n"  # or tomlkit may add a key to the last line
        self._root: Any = tomlkit.parse(lifted if self._bare is None else "")
        phases = self._root.get("phases", [])
        self._tables, self._later = [self._root, *phases[:phase]], phases[phase:]
        # A [header] put among dotted keys would take in the keys below it.
        self._headers = not _TILES_WITHOUT_HEADER.search(lifted)

    def inherits(self, key: str) -> bool:
        """Whether another value might come into force if this key were taken out."""
        holders = sum(key in table for table in self._tables)
        return holders > 1 or "extends" in self._root or "legend" in self._root

    def set(self, path: tuple[str, ...], value: Any, since: int = 0) -> None:
        """None takes the key out. The phases before `since` are left alone."""
        homes = (table for table in reversed(self._tables[since:]) if _holds(table, path))
        table, inline = next(homes, self._tables[since]), False
        if value is None and not _holds(table, path):
            return
        for key in path[:-1]:
            inline |= isinstance(table, InlineTable)
            if key not in table:
                header = table is self._root or (self._headers and not inline)
                table[key] = tomlkit.table(key == "tiles") if header else tomlkit.inline_table()
            table = table[key]
        if value is None and (inline or isinstance(table, InlineTable)):
            del table[path[-1]]
        else:  # a key with a line of its own is taken out later, so that its comment stays
            table[path[-1]] = self._mark if value is None else value

    def set_with_picture(self, key: str, value: Any) -> None:
        """For a key that suits only the picture in force. Not if a later one would inherit it."""
        if not any("map" in table for table in self._later):
            drawn = (number for number, table in enumerate(self._tables) if "map" in table)
            self.set((key,), value, max(drawn, default=0))

    def set_picture(self, key: str, rows: list[str], own: bool = False) -> None:
        """With `own`, the phase gets a picture even if it has shared an earlier one until now."""
        picture = "".join(f"{row}\n" for row in rows)
        if key == "map" and self._bare is not None and "=" not in picture:
            self._bare = picture
        else:
            self._bare = None if key == "map" else self._bare
            if own:
                self._tables[-1][key] = ""
            self.set((key,), self._aside(_quoted(picture)))

    def text(self) -> str:
        if self._bare is not None:
            if not self._root:
                return self._bare
            self._root["map"] = self._aside(_quoted(self._bare.strip("\n") + "\n"))
        text = re.sub(rf'(?m)^.*"{self._mark}"[ \t]*\n?', "", self._root.as_string())
        return re.sub(rf'"{self._mark}(\d+)"', lambda found: self._pictures[int(found[1])], text)

    def _aside(self, quoted: str) -> str:
        self._pictures.append(quoted)
        return f"{self._mark}{len(self._pictures) - 1}"


def _holds(table: Any, path: tuple[str, ...]) -> bool:
    return not path or (
        isinstance(table, dict) and path[0] in table and _holds(table[path[0]], path[1:])
    )


def _quoted(picture: str) -> str:
    quotes = "'''" if re.search(r'\\|"""', picture) else '"""'
    return f"{quotes}\n{picture}{quotes}"
