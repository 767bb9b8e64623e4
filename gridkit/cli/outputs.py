"""Where a command's answer goes: the terminal, JSON or files."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click
import msgspec

from gridkit.cli.inputs import bundle, params_option, plugin_option
from gridkit.errors import InputError, suggest
from gridkit.files import check_writable
from gridkit.plugins import options
from gridkit.rendering import choose_renderer, render


class Output:
    """The output that was asked for, checked before any work is done."""

    def __init__(
        self, renderer: str | None, paths: Sequence[str], as_json: bool, params: dict[str, Any]
    ) -> None:
        self.as_json = as_json
        for path in paths:
            check_writable(path)
        # The terminal always gets an answer: JSON, the renderer asked for, or else ascii.
        self.drawings = [(choose_renderer(renderer, path), path or None) for path in paths]
        if not as_json:
            self.drawings.append((choose_renderer(None if paths else renderer, None), None))
        elif renderer and not paths:
            raise InputError("--json and --render both want stdout", "Add -o FILE for the drawing.")
        self.known = {name for r, _ in self.drawings for name in options.fields(r.options)}
        self.settings = {
            name.removeprefix("render."): value
            for name, value in params.items()
            if name in self.known or name.startswith("render.")
        }
        self.other_params = {
            name: value
            for name, value in params.items()
            if name not in self.known and not name.startswith("render.")
        }
        """The -p options that are not a renderer's."""
        self.refuse_unknown(self.settings.keys() - self.known)
        for chosen, _ in self.drawings:
            options.build(chosen.options, self._settings_for(chosen.options), chosen.name)

    def refuse_unknown(self, names: Any) -> None:
        for name in names:
            raise InputError(f"the renderer has no option '{name}'", suggest(name, self.known))

    def _settings_for(self, declared: type | None) -> dict[str, Any]:
        return {name: v for name, v in self.settings.items() if name in options.fields(declared)}

    def deliver(self, answer: Any) -> None:
        """The terminal is served first, so that a file that fails does not lose the answer."""
        if self.as_json:
            _print(msgspec.json.encode(answer.to_dict()) + b"\n")
        view = answer.view() if self.drawings else None
        for renderer, path in reversed(self.drawings):
            content = render(view, renderer, path, self._settings_for(renderer.options))  # type: ignore[arg-type]
            if path:
                click.echo(f"wrote {path}", err=True)
            elif content is not None:
                _print(content)


def _print(content: str | bytes) -> None:
    if isinstance(content, bytes):
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    else:
        print(content, end="" if content.endswith("\n") else "\n")
    sys.stdout.flush()


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --render, -o, --json, -p and --plugin. The command is given one `output` for them."""

    @bundle(
        click.option("--render", metavar="NAME", help="ascii, matplotlib, html or a plugin's."),
        click.option(
            "-o",
            "--output",
            "paths",
            multiple=True,
            metavar="FILE",
            help="Write a file, of the kind that its extension names. May be repeated.",
        ),
        click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON."),
        params_option,
        plugin_option,
    )
    @wraps(command)
    def wrapper(
        render: str | None, paths: Sequence[str], as_json: bool, params: dict[str, Any], **rest: Any
    ) -> None:
        command(output=Output(render, paths, as_json, params), **rest)

    return wrapper
