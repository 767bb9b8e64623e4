"""The page's markup."""

from html import escape

from gridkit.plugin import View, plain


def document(view: View) -> str:
    lines = "".join(f"<p>{escape(plain(line))}</p>" for line in (*view.facts, *view.verdict))
    return f'<!doctype html><meta charset="utf-8"><h1>{escape(plain(view.title))}</h1>{lines}'
