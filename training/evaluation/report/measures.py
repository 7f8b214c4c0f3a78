"""The detector's own figures on one set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plangrec_core import Detector
from plangrec_core.inference.components import EXTRACTORS
from plangrec_core.inference.model import index_lines
from plangrec_core.languages import TEXT
from plangrec_core.text.lines import trimmed_lines

from ...dataset.held_out_sets import Example
from ..scores import COLUMNS, Floats, Guesses, Outcomes, share
from .bootstrap import Bootstrap, Estimate

LENGTHS = {"1": 1, "2": 2, "3-5": 3, "6-10": 6, "11-20": 11, "21+": 21}
"""Each band of non-blank lines, and where it starts."""
LANGUAGE_FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}

_MEAN_FLOOR = 0.001
_INPUTS_PER_PASS = 256


class Part(NamedTuple):
    """Figures on some of a set's inputs."""

    inputs: int
    owners: int
    figures: dict[str, Estimate]


class Bin(NamedTuple):
    """The inputs whose best candidates have about the same probability."""

    inputs: int
    probability: float
    accuracy: float


@dataclass(frozen=True)
class Measures:
    """All that the report says of the detector on one set."""

    whole: Part
    meta_model: dict[str, Estimate]
    languages: dict[str, Part]
    lengths: dict[str, Part]
    reliability: list[Bin]
    confusion: dict[str, Counter[str]]
    """For each label, how often each guess was made."""


def measure(
    detector: Detector, examples: Sequence[Example], only: list[str] | None, seed: int
) -> Measures:
    """Judge a set, with `only` if it is one of the balanced ones."""
    texts, labels = [row.text for row in examples], [row.label for row in examples]
    found = detector.detect_many(texts, only=only)
    outcomes = Outcomes(labels, found)
    plain = Guesses(labels, mean_log_guesses(detector, texts, only or detector.languages))
    bootstrap = Bootstrap(examples, seed, balanced=only is not None)

    def figures(weights: Floats) -> dict[str, float]:
        own, mean = outcomes.figures(weights), share(plain.right, weights)
        return own | {"mean_log_accuracy": mean, "gain": own["accuracy"] - mean}

    estimates = bootstrap.estimate(figures)
    confusion: dict[str, Counter[str]] = {label: Counter() for label in sorted(set(labels))}
    for label, guess in zip(labels, outcomes.guesses, strict=True):
        confusion[label][guess] += 1
    return Measures(
        Part(len(examples), bootstrap.owners, {key: estimates[key] for key in COLUMNS}),
        {key: estimates[key] for key in ("accuracy", "mean_log_accuracy", "gain")},
        _by_language(examples, outcomes, bootstrap),
        {} if only else _by_length(examples, outcomes, seed),
        _reliability(outcomes),
        confusion,
    )


def mean_log_guesses(detector: Detector, texts: Sequence[str], allowed: list[str]) -> list[str]:
    """Choose without the meta-model: by the mean log-probability of the lines that it would see."""
    extract = EXTRACTORS[detector.bundle.components.extractor]
    columns = [detector.bundle.labels.index(label) for label in allowed]
    guesses = []
    for start in range(0, len(texts), _INPUTS_PER_PASS):
        inputs = [extract(text).lines for text in texts[start : start + _INPUTS_PER_PASS]]
        lines, rows, counts = index_lines(inputs)
        logs = np.log(detector.line_probabilities(lines)[:, columns] + _MEAN_FLOOR)
        for own in np.split(rows, np.cumsum(counts)[:-1]):
            guesses.append(allowed[logs[own].sum(axis=0).argmax()] if len(own) else TEXT)
    return guesses


def _by_language(
    examples: Sequence[Example], outcomes: Outcomes, bootstrap: Bootstrap
) -> dict[str, Part]:
    keys = [f"{name} {figure}" for figure in LANGUAGE_FIGURES for name in outcomes.names]
    estimates = bootstrap.estimate(
        lambda weights: dict(
            zip(keys, np.concatenate(outcomes.per_label(weights)).tolist(), strict=True)
        )
    )
    inputs = Counter(row.label for row in examples)
    owners = Counter(label for label, _ in {(row.label, row.owner) for row in examples})
    parts = {}
    for label in sorted(inputs):
        figures = {figure: estimates[f"{label} {figure}"] for figure in LANGUAGE_FIGURES}
        if owners[label] < 2:
            figures = {figure: Estimate(estimate.value) for figure, estimate in figures.items()}
        parts[label] = Part(inputs[label], owners[label], figures)
    return parts


def _by_length(examples: Sequence[Example], outcomes: Outcomes, seed: int) -> dict[str, Part]:
    sizes = [sum(map(bool, trimmed_lines(row.text))) for row in examples]
    bands = np.digitize(sizes, list(LENGTHS.values())[1:])

    def part(chosen: list[int]) -> Part:
        right, bootstrap = outcomes.right[chosen], Bootstrap([examples[i] for i in chosen], seed)
        figures = bootstrap.estimate(lambda weights: {"accuracy": share(right, weights)})
        return Part(len(chosen), bootstrap.owners, figures)

    members = {name: np.flatnonzero(bands == band).tolist() for band, name in enumerate(LENGTHS)}
    return {name: part(chosen) for name, chosen in members.items() if chosen}


def _reliability(outcomes: Outcomes) -> list[Bin]:
    members = (outcomes.bins == number for number in np.unique(outcomes.bins))
    return [
        Bin(int(own.sum()), outcomes.confidence[own].mean(), outcomes.right[own].mean())
        for own in members
    ]
