"""`plangrec-train benchmark`: speed and memory, with the peers in the same run."""

import sysconfig
import tempfile
from pathlib import Path
from random import Random

import click

from plangrec_core.text.line_kinds import valid_lines
from plangrec_core.text.lines import trimmed_lines

from ...dataset.held_out_sets import line_set
from ...dataset.splits import Dataset
from ...options import EXISTING_FOLDER
from ...workspace import Workspace
from . import trees
from .rows import ROWS, Bench

_LINES = 50_000
_RUN_LINES = 5


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option(
    "--model", type=EXISTING_FOLDER, show_default="the shipped one", help="Bundle to measure."
)
@click.option("--work", type=EXISTING_FOLDER, help="Take lines of 21 languages from this dataset.")
@click.option(
    "--clones", type=EXISTING_FOLDER, help="Take files from the validation owners' clones."
)
@click.option("--tree", type=EXISTING_FOLDER, help="Take files from this folder.")
@click.option("--files", type=click.IntRange(1), default=5000, help="How many files to scan.")
@click.option("--repeats", type=click.IntRange(1), default=3, help="Runs behind each median.")
@click.option("--peers/--no-peers", default=True, help="Measure Magika and Guesslang too.")
def benchmark(
    rows: tuple[str, ...],
    model: Path | None,
    work: Path | None,
    clones: Path | None,
    tree: Path | None,
    files: int,
    repeats: int,
    peers: bool,
) -> None:
    """Measure speed and memory beside the peers: the rows named, or all of them.

    By default the lines and files come from Python's own installation. Use a quiet Linux machine.
    """
    if clones and tree:
        raise click.UsageError("give --clones or --tree, not both")
    dataset = Dataset(Workspace(work).dataset) if work else None
    folders = [tree] if tree else trees.python_installation()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            model,
            lambda: dataset_lines(dataset) if dataset else standard_library_lines(),
            trees.clone_files(clones) if clones else trees.folder_files(folders),
            files,
            repeats,
            Path(scratch),
            peers,
        )
        for row in dict.fromkeys(rows or ROWS):
            for line in ROWS[row](bench):
                click.echo(line)


def standard_library_lines() -> list[str]:
    """Return distinct valid lines of real code that every machine has."""
    lines: dict[str, None] = {}
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        text = path.read_text("utf-8", "replace")
        lines |= dict.fromkeys(valid_lines(trimmed_lines(text), "python"))
    return list(lines)[:_LINES]


def dataset_lines(dataset: Dataset) -> list[str]:
    """Return distinct valid lines of the 21 languages, in runs of five, from validation owners."""
    runs = line_set(dataset, "validation", _RUN_LINES, seed=0)
    Random(0).shuffle(runs)
    return list(dict.fromkeys(line for run in runs for line in run.text.split("\n")))[:_LINES]
