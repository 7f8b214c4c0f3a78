"""`plangrec detect`."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from plangrec_core import Detection, Detector, InputError, LineDetection
from plangrec_core.detector import DEFAULT_TOP
from plangrec_core.frontends.commands import EXIT_ERROR, device_option, model_option, report
from plangrec_core.inference.devices import Device
from plangrec_core.text.reading import read_file, read_stream

from . import rendering
from .batch import read_batches


@dataclass(frozen=True)
class _Job:
    """A detector and the options that apply to every input."""

    detector: Detector
    hints: Sequence[str]
    only: Sequence[str] | None
    top: int
    with_lines: bool

    def judge(self, texts: Sequence[str]) -> Iterator[tuple[Detection, list[LineDetection] | None]]:
        found = self.detector.detect_many(texts, self.hints, self.only, self.top)
        by_line = partial(self.detector.detect_lines, hints=self.hints, only=self.only)
        for text, detection in zip(texts, found, strict=True):
            yield detection, by_line(text) if self.with_lines else None


def _split_ids(values: Sequence[str]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE... | -]")
@click.option("--text", metavar="CODE", help="Judge this text.")
@click.option("--batch", is_flag=True, help='Read JSON Lines with a "text" field from stdin.')
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object for each input.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="List N candidates.  [default: 5]")
@click.option("--lines", is_flag=True, help="Show which language each line looks like.")
@click.option("--hint", multiple=True, metavar="ID", help="A language that settles close calls.")
@click.option("--only", multiple=True, metavar="ID,ID", help="Choose among these alone.")
@device_option
@model_option
def detect(
    files: tuple[str, ...],
    text: str | None,
    batch: bool,
    as_json: bool,
    top: int | None,
    lines: bool,
    hint: tuple[str, ...],
    only: tuple[str, ...],
    device: Device,
    model: Path | None,
) -> None:
    """Name the language of files, standard input or --text, by content alone."""
    if batch and (text is not None or set(files) - {"-"}):
        raise click.UsageError("--batch reads standard input; give it no files and no --text.")
    if not (batch or files or text is not None):
        if sys.stdin.isatty():
            raise click.UsageError("Give files, --text CODE, or - to type on standard input.")
        files = ("-",)
    allowed = _split_ids(only) if only else None
    job = _Job(Detector(device, model), _split_ids(hint), allowed, top or DEFAULT_TOP, lines)
    job.detector.detect_many([], job.hints, job.only)  # Refuse unknown ids before reading input.
    succeeded = (
        _run_batch(job) if batch else _run_inputs(job, files, text, as_json, top is not None)
    )
    if not succeeded:
        sys.exit(EXIT_ERROR)


def _run_inputs(
    job: _Job, files: Sequence[str], text: str | None, as_json: bool, list_candidates: bool
) -> bool:
    def show(name: str | None, content: str) -> None:
        [(detection, lines)] = job.judge([content])
        if as_json:
            click.echo(json.dumps({**({"path": name} if name else {}), **_json(detection, lines)}))
        elif sys.stdout.isatty() and len(files) <= 1:
            click.echo(rendering.table(name, detection, lines))
        else:
            click.echo(rendering.summary(name, detection, lines, list_candidates))

    if text is not None:
        show(None, text)
    succeeded = True
    for file in files:
        label = "standard input" if file == "-" else file
        try:
            content = read_stream(sys.stdin.buffer) if file == "-" else read_file(Path(file))
        except InputError as error:
            report(f"{label}: {error}")
            succeeded = False
            continue
        if not content.strip():
            report(f"{label}: empty")
        show(None if files == ("-",) else file, content)
    return succeeded


def _run_batch(job: _Job) -> bool:
    succeeded = True
    for entries in read_batches(sys.stdin.buffer):
        results = job.judge([entry for entry in entries if isinstance(entry, str)])
        rows = []
        for entry in entries:
            if isinstance(entry, str):
                rows.append(_json(*next(results)))
                continue
            report(str(entry))
            succeeded = False
            # The row keeps later results in step with their inputs.
            rows.append({**Detection(None, 0.0, None, ()).to_dict(), "error": str(entry)})
        click.echo("\n".join(map(json.dumps, rows)))
    return succeeded


def _json(detection: Detection, lines: list[LineDetection] | None) -> dict[str, Any]:
    result = detection.to_dict()
    if lines is not None:
        result["lines"] = [line.to_dict() for line in lines]
    return result
