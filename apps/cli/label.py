"""`plangrec label`."""

import json
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import click

from plangrec_core import PLangRecError
from plangrec_core.frontends.commands import EXIT_ERROR, model_option, report
from plangrec_core.inference.bundle import SHIPPED_MODEL, Bundle
from plangrec_core.inference.devices import Device


@click.command()
@click.argument("source", metavar="INPUT")
@click.argument("target", metavar="OUTPUT")
@click.option("--column", default="text", show_default=True, help="The column that holds the code.")
@click.option("--prefix", default="", help="Put this before the names of the added columns.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Use at most N workers.")
@click.option("--address", envvar="RAY_ADDRESS", help="A Ray cluster to use, not this machine.")
@click.option(
    "--device",
    type=click.Choice(["cpu", "cuda"]),
    default="cpu",
    show_default=True,
    help="Which kind of worker to use.",
)
@model_option
def label(
    source: str,
    target: str,
    column: str,
    prefix: str,
    workers: int | None,
    address: str | None,
    device: Device,
    model: Path | None,
) -> None:
    """Add language, confidence and reason columns to Parquet or JSON Lines, with Ray.

    INPUT is a file or a folder, and OUTPUT a new or empty folder.
    """
    if not all(map(find_spec, ("ray", "pyarrow", "pandas"))):
        raise PLangRecError('label needs the ray extra: pip install ".[ray]"')
    from tqdm import tqdm

    from ..bulk.cluster import connected, label_pieces
    from ..bulk.pieces import plan
    from ..bulk.rows import Columns

    Bundle.load(model or SHIPPED_MODEL)  # Refuse a wrong folder before Ray starts.
    columns = Columns(column, prefix)
    pieces = plan(source, target, columns)
    reasons: Counter[str | None] = Counter()
    failed = 0
    with connected(address):
        outcomes = label_pieces(pieces, columns, device, model, workers)
        for outcome in tqdm(outcomes, total=len(pieces), unit=" parts", leave=False, disable=None):
            if isinstance(outcome, Counter):
                reasons += outcome
            else:
                report(str(outcome))
                failed += 1
    counts = {"rows": reasons.total(), "labelled": reasons.pop(None, 0), "reasons": reasons}
    click.echo(json.dumps({**counts, "parts": len(pieces) - failed, "failed_parts": failed}))
    if failed:
        sys.exit(EXIT_ERROR)
