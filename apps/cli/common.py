"""Options, exit codes and messages that the subcommands share."""

from pathlib import Path

import click

from plangrec_core.display import printable

EXIT_FINDINGS = 1
EXIT_ERROR = 2

device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="Where the model runs; auto takes CUDA for a large job, if it loads.",
)
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help="A model bundle to use instead of the shipped one.",
)


def report(message: str) -> None:
    """Write one line to standard error."""
    click.echo(f"plangrec: {printable(message)}", err=True)
