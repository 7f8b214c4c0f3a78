"""Detections as text for people."""

from collections.abc import Iterator, Sequence

import click

from plangrec_core import Detection, LineDetection
from plangrec_core.languages import describe
from plangrec_core.text.display import percent, printable

_BAR_WIDTH = 24
_SHOWN_LINE_LENGTH = 100


def summary(
    name: str | None, found: Detection, lines: Sequence[LineDetection] | None, candidates: bool
) -> str:
    """Return one line for an input, then its lines if they were asked for."""
    verdict = (
        f"no language ({found.reason.explanation})"
        if found.reason
        else f"{found.language} ({percent(found.confidence)})"
    )
    if candidates and found.candidates:
        verdict += (
            "  ["
            + ", ".join(f"{id_} {percent(share, decimals=1)}" for id_, share in found.candidates)
            + "]"
        )
    return "\n".join([_prefix(name) + verdict, *_line_rows(lines or (), found.language)])


def table(name: str | None, found: Detection, lines: Sequence[LineDetection] | None) -> str:
    """Return a heading, a bar for each candidate, then the lines if they were asked for."""
    if found.language:
        title = click.style(describe(found.language).name, bold=True)
        rows = [f"{_prefix(name)}{title} ({percent(found.confidence)})"]
    else:
        rows = [summary(name, found, None, candidates=False)]
    for language, probability in found.candidates:
        bar = click.style("█" * round(probability * _BAR_WIDTH), fg="cyan")
        rows.append(f"  {language:<12} {probability:>6.1%}  {bar}")
    if lines:
        rows += ["", *_line_rows(lines, found.language)]
    return "\n".join(rows)


def _prefix(name: str | None) -> str:
    return f"{printable(name)}: " if name else ""


def _line_rows(lines: Sequence[LineDetection], host: str | None) -> Iterator[str]:
    for line in lines:
        embedded = line.language not in (None, host)
        label = click.style(f"{line.language or '-':<12}", fg="yellow" if embedded else "cyan")
        share = f"{percent(line.confidence)}" if line.language else ""
        code = printable(line.text[:_SHOWN_LINE_LENGTH].expandtabs(4))
        yield f"{line.line:>5}  {label} {share:>4}  {code}"
