from typing import Any

import click

from gridkit.cli.completion import complete_learners
from gridkit.cli.inputs import Count, MapChoice, map_options
from gridkit.cli.outputs import Output, output_options
from gridkit.cli.training_options import jobs_option, metric_option, training_options
from gridkit.experiments.comparison import compare
from gridkit.experiments.looks import CHECKPOINTS
from gridkit.experiments.runs import SEEDS


@click.command("compare")
@map_options
@click.option(
    "--algo",
    "algos",
    required=True,
    multiple=True,
    metavar="A,B",
    shell_complete=complete_learners,
    help="The learners, each with any options of its own: sarsa,qlearning:alpha=0.5",
)
@click.option("--seeds", type=Count(), default=SEEDS, show_default=True, help="Run seeds 0 to N-1.")
@training_options
@click.option(
    "--checkpoints",
    type=Count(),
    default=CHECKPOINTS,
    show_default=True,
    help="How often each run's policy is graded.",
)
@metric_option
@click.option("--points", type=Count(), help="Give each curve this many evenly spaced points.")
@jobs_option
@output_options
def command(choice: MapChoice, output: Output, **settings: Any) -> None:
    """Compare learners over many seeds, with intervals.

    An option such as --alpha goes to every learner that has it.
    """
    world = choice.world()
    output.deliver(compare(world, options=output.other_params, **settings))
