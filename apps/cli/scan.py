"""`plangrec scan`."""

import sys
from collections.abc import Callable
from pathlib import Path

import click
from tqdm import tqdm

import plangrec_core.scan
from plangrec_core import Detector
from plangrec_core.devices import Device
from plangrec_core.scan import Report, formats
from plangrec_core.scan.disk import Naming, disk_entries

from .common import EXIT_ERROR, EXIT_FINDINGS, device_option, model_option, report

# A terminal follows paths from the working folder, and GitHub from the top of the checkout.
_FORMATS: dict[str, tuple[Callable[[Report], str], Naming]] = {
    "text": (formats.as_text, "typed"),
    "json": (formats.as_json, "folder"),
    "sarif": (formats.as_sarif, "repository"),
    "github": (formats.as_annotations, "repository"),
}
_SECONDS_BEFORE_PROGRESS = 1


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(_FORMATS)),
    default="text",
    show_default=True,
    help="How to write the report.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="Report no finding below this, whatever the settings say.",
)
@device_option
@model_option
def scan(
    paths: tuple[Path, ...],
    format_name: str,
    min_confidence: float | None,
    device: Device,
    model: Path | None,
) -> None:
    """Find files whose content does not match their extension, in PATHS or the current folder.

    Exits with 0 when clean, 1 on findings, 2 on an error.
    """
    render, naming = _FORMATS[format_name]
    detector = Detector(device, model)
    entries = disk_entries(paths or [Path()], naming, min_confidence)
    with tqdm(
        # A bar needs the total, which is worth listing the files first only if someone watches.
        list(entries) if sys.stderr.isatty() else entries,
        unit=" files",
        delay=_SECONDS_BEFORE_PROGRESS,
        leave=False,
        disable=None,
    ) as progress:
        outcome = plangrec_core.scan.scan(progress, detector)
    click.echo(render(outcome))
    for error in outcome.errors:
        report(error)
    sys.exit(EXIT_ERROR if outcome.errors else EXIT_FINDINGS if outcome.findings else 0)
