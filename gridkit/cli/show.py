from typing import Any

import click

from gridkit.cli.inputs import map_options, read_world
from gridkit.cli.outputs import Output, output_options
from gridkit.solution import note_if_unreachable


@click.command("show")
@map_options
@output_options
def command(
    source: str | None,
    text: str | None,
    overrides: dict[str, Any],
    gamma: float | None,
    output: Output,
) -> None:
    """Check a map and draw it."""
    output.refuse_unknown(output.other_params)
    world = read_world(source, text, overrides, gamma)
    note_if_unreachable(world)
    output.deliver(world)
