from typing import Any

import click

from gridkit.cli.inputs import map_options, read_world
from gridkit.cli.outputs import Output, output_options
from gridkit.errors import InputError
from gridkit.solution import note_if_unreachable
from gridkit.storage import is_saved_run, load_result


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
    """Check a map and draw it, or draw a saved run (.npz) again."""
    output.refuse_unknown(output.other_params)
    if source and is_saved_run(source):
        if text is not None or overrides or gamma is not None:
            raise InputError("a saved run is shown as it was, without --text, --set or --gamma")
        output.deliver(load_result(source))
        return
    world = read_world(source, text, overrides, gamma)
    note_if_unreachable(world)
    output.deliver(world)
