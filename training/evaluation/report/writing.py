"""The report's folder: report.md, its pictures, and report.json with every figure."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any

from ...corpus.file_labels import ABSENT
from ...tables import markdown_table
from .. import plots
from ..scores import COLUMNS
from .bootstrap import RESAMPLES, Estimate
from .comparison import OURS, Comparison
from .measures import LANGUAGE_FIGURES, LENGTHS, Measures, Part

_FORMAT_VERSION = 1
# Fewer inputs than this make a point that is mostly noise. The JSON file has them all.
_PLOTTED_INPUTS = 15
_THRESHOLD_COLUMNS = ("answered", "answers_right")
_DIFFERENCES = ("gain", "our_lead")
_HEADINGS = {
    **COLUMNS,
    **LANGUAGE_FIGURES,
    "mean_log_accuracy": "Mean of log-probabilities",
    "gain": "Gain, in points",
    "family_accuracy": "By family",
    "our_accuracy": OURS,
    "our_lead": f"{OURS}'s lead, in points",
}


@dataclass(frozen=True)
class Report:
    """Everything measured, and on what."""

    split: str
    seed: int
    model: dict[str, Any]
    peers: dict[str, str]
    """Each one's version."""
    missing_peers: list[str]
    sets: dict[str, Measures] = field(default_factory=dict)
    balanced_sets: list[str] = field(default_factory=list)
    comparisons: dict[str, Comparison] = field(default_factory=dict)


def write_report(report: Report, folder: Path) -> Path:
    """Write all the files, and return the page's path."""
    details = {"format_version": _FORMAT_VERSION, **_plain(report)}
    (folder / "report.json").write_text(json.dumps(details, indent=1, allow_nan=False), "utf-8")
    sections = [_overview(report), _peers(report), _curves(report, folder), _sets(report, folder)]
    page = folder / "report.md"
    page.write_text("\n\n".join(block for part in sections for block in part) + "\n", "utf-8")
    return page


def _overview(report: Report) -> Iterator[str]:
    wholes = {name: measures.whole for name, measures in report.sets.items()}
    thresholds = report.model["thresholds"]
    yield f"# Evaluation on the {report.split} owners"
    yield (
        f"Seed {report.seed}. Brackets hold 95% intervals from {RESAMPLES:,} resamples of the "
        "owners; a post counts as its own owner."
    )
    yield "## Forced choice"
    named = _with_known_labels(report)
    yield _table("Set", {n: wholes[n] for n in named}, "accuracy", "macro_f1", "calibration_error")
    yield "## With the default thresholds"
    yield (
        f"A language is given at {thresholds['answer']} and is right if it is of the label's "
        "family."
    )
    yield _table("Set", wholes, *_THRESHOLD_COLUMNS)
    yield "## The meta-model against the mean of log-probabilities"
    parts = {name: wholes[name]._replace(figures=named[name].meta_model) for name in named}
    yield _table("Set", parts, "accuracy", "mean_log_accuracy", "gain")


def _peers(report: Report) -> Iterator[str]:
    yield "## Peers"
    versions = ", ".join(f"{name} {version}" for name, version in report.peers.items())
    yield (
        "Each detector gives its best-ranked label among the allowed ones, on the same sample. "
        f"Compared: {versions or 'none'}."
    )
    yield from (f"**Not compared:** {_text(message)}" for message in report.missing_peers)
    for name, comparison in report.comparisons.items():
        yield f"### Peers: {_text(name)}"
        columns = ("accuracy", "family_accuracy", "macro_f1", "our_lead")
        own = comparison.detectors[OURS]
        leadless = own._replace(figures=own.figures | {"our_lead": Estimate(None)})
        yield _table("Detector", comparison.detectors | {OURS: leadless}, *columns)
        if comparison.shared:
            yield "With only the inputs and labels that both know:"
            yield _table("Peer", comparison.shared, "accuracy", "our_accuracy", "our_lead")


def _curves(report: Report, folder: Path) -> Iterator[str]:
    named = _with_known_labels(report)
    yield "## Accuracy by length"
    steps = {name.partition(",")[0]: name for name in report.balanced_sets}
    curves: dict[str, dict[str, Part]] = {}
    for step, name in steps.items():
        compared = report.comparisons.get(name)
        for detector, part in (
            compared.detectors if compared else {OURS: named[name].whole}
        ).items():
            curves.setdefault(detector, {})[step] = part
    yield _accuracy_picture(steps, curves, folder / "length.png", "The paper's 21 languages")
    curves = {name: measures.lengths for name, measures in named.items() if measures.lengths}
    path = folder / "length-pasted.png"
    yield _accuracy_picture(LENGTHS, curves, path, "All labels, by non-blank lines")
    yield markdown_table(
        ["Non-blank lines", *LENGTHS],
        (
            [_text(name), *(_cell(parts.get(band), "accuracy") for band in LENGTHS)]
            for name, parts in curves.items()
        ),
    )
    yield "## Reliability"
    points = {
        name: [row[1:] for row in measures.reliability if row.inputs >= _PLOTTED_INPUTS]
        for name, measures in named.items()
    }
    plots.reliability(points, folder / "reliability.png")
    yield "![Accuracy against the best candidate's probability](reliability.png)"


def _sets(report: Report, folder: Path) -> Iterator[str]:
    yield "## By language"
    for number, (name, measures) in enumerate(_with_known_labels(report).items(), 1):
        yield f"### {_text(name)}"
        yield _table("Language", measures.languages, *LANGUAGE_FIGURES)
        rows = measures.confusion.items()
        labels = [label for label, counts in rows for _ in counts.elements()]
        guesses = [guess for _, counts in rows for guess in counts.elements()]
        picture = f"confusion-{number}-{re.sub(r'[^a-z0-9]+', '-', name.lower())}.png"
        plots.confusion_matrix(labels, guesses, folder / picture, f"{name} (% of each row)")
        yield f"![Confusion matrix]({picture})"


def _with_known_labels(report: Report) -> dict[str, Measures]:
    """Leave out the absent languages, for which no forced choice can be right."""
    return {name: one for name, one in report.sets.items() if set(one.languages) != {ABSENT}}


def _accuracy_picture(
    steps: Iterable[str], curves: Mapping[str, Mapping[str, Part]], path: Path, title: str
) -> str:
    points = {
        name: {
            step: _bounds(part.figures["accuracy"])
            for step, part in parts.items()
            if part.inputs >= _PLOTTED_INPUTS
        }
        for name, parts in curves.items()
    }
    plots.accuracy_curves(list(steps), points, path, title)
    return f"![{title}]({path.name})"


def _bounds(estimate: Estimate) -> tuple[float, float, float]:
    value, low, high = estimate
    assert value is not None
    return (value, value, value) if low is None or high is None else (value, low, high)


def _table(subject: str, parts: Mapping[str, Part], *columns: str) -> str:
    return markdown_table(
        [subject, "Inputs", "Owners", *(_HEADINGS[column] for column in columns)],
        (
            [_text(name), f"{part.inputs:,}", f"{part.owners:,}"]
            + [_cell(part, column) for column in columns]
            for name, part in parts.items()
        ),
    )


def _cell(part: Part | None, column: str) -> str:
    value, low, high = part.figures[column] if part else Estimate(None)
    if value is None:
        return ""
    figure = f"{100 * value:+.1f}" if column in _DIFFERENCES else f"{value:.1%}"
    if low is None or high is None:
        return figure
    return f"{figure} [{100 * low:.1f}, {100 * high:.1f}]"


def _text(words: str) -> str:
    """Keep a file's name or a post's label from acting as Markdown."""
    return re.sub(r"[\\`*|<\[]", r"\\\g<0>", " ".join(words.split()))


def _plain(value: Any) -> Any:
    """Turn records into dictionaries, so that the JSON file names every field."""
    if is_dataclass(value):
        return _plain(vars(value))
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return round(value, 5) if isinstance(value, float) else value
