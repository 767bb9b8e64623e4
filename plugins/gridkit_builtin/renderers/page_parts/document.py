"""The page's markup, with its style, scripts and data inside it."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import msgspec

from gridkit.plugin import Table, View, plain
from gridkit_builtin.renderers.page_parts.recording import recording

# They share one scope, and each uses only those before it.
SCRIPTS = "text unpack colors layers paint board details key players charts main"


def document(view: View) -> str:
    script = "\n".join(_asset(f"{name}.js") for name in SCRIPTS.split())
    return Template(_asset("page.html")).substitute(
        title=_text(view.title),
        facts=_each("li", view.facts),
        verdict=_each("p", view.verdict),
        table=_table(view.table) if view.table else "",
        world=_asset("world.html") if view.world else "",
        style=_asset("page.css"),
        # With no "<" in it, nothing in the data can close its element.
        data=msgspec.json.encode(recording(view)).decode().replace("<", r"\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(plain(text))


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _table(table: Table) -> str:
    rows = "\n".join(f"<tr>{_each('td', row)}</tr>" for row in table.rows)
    return f"<table><thead><tr>{_each('th', table.header)}</tr></thead><tbody>{rows}</tbody></table>"
