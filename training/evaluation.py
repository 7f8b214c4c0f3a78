"""Measures a bundle through the same `Detector` that users run."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from plangrec_core import Detection, Detector
from plangrec_core.fences import exact_confidence, fence_tag
from plangrec_core.languages import TEXT, family_of

from . import evaluation_sets as sets
from .dataset import Dataset
from .evaluation_sets import Example
from .sampling import PAPER_LANGUAGES

_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Scores:
    """The figures for one set. A share of nothing is None."""

    inputs: int
    accuracy: float | None
    """Forced choice: the best candidate is the label."""
    macro_f1: float | None
    answered: float | None
    """A language was given, under the default thresholds."""
    answers_right: float | None
    """Of those, by family."""
    calibration_error: float | None
    """Of the best candidate's probability, in ten bins."""
    written: float | None
    """`fences --fix` would write a tag."""
    written_right: float | None
    """Of those, exactly."""
    recall: dict[str, float]
    confusions: dict[str, int]


def evaluate(
    detector: Detector, dataset: Dataset, split: str, snippets: Sequence[Path], seed: int
) -> dict[str, Scores]:
    """Score every set of the split, and the matching half of each file of posted snippets."""
    paper = [label for label in PAPER_LANGUAGES if label in detector.languages]
    plan: dict[str, tuple[Callable[[], list[Example]], list[str] | None]] = {
        "1 line, 21 languages": (partial(sets.line_set, dataset, split, 1, seed), paper),
        "5 lines, 21 languages": (partial(sets.line_set, dataset, split, 5, seed), paper),
        "10 lines, 21 languages": (partial(sets.line_set, dataset, split, 10, seed), paper),
        "files, 21 languages": (partial(sets.file_set, dataset, split, seed), paper),
        "tagged fences": (partial(sets.fence_set, dataset, split, seed), None),
        "non-code": (partial(sets.non_code_set, dataset, split, seed), None),
    }
    if split == "test":
        plan["absent languages"] = (partial(sets.absent_set, dataset, seed), None)
    for path in snippets:
        halves: list[sets.Half | None] = ["reporting", None] if split == "test" else ["tuning"]
        for half in halves:
            name = f"{path.stem}, {f'{half} half' if half else 'whole'}"
            plan[name] = (partial(sets.posted_set, path, half), None)
    results = {}
    for name, (load, only) in tqdm(plan.items(), "evaluation", unit="set"):
        if examples := load():
            found = detector.detect_many((example.text for example in examples), only=only)
            labels = [example.label for example in examples]
            results[name] = score(labels, found, detector.bundle.thresholds.write)
    return results


def score(labels: Sequence[str], detections: Sequence[Detection], write_threshold: float) -> Scores:
    """Compare detections with their inputs' labels."""
    best = [found.candidates[0] if found.candidates else (TEXT, 0.0) for found in detections]
    pairs = Counter((label, guess) for label, (guess, _) in zip(labels, best, strict=True))
    actual, guessed = Counter(labels), Counter(guess for guess, _ in best)
    right = np.array([label == guess for label, (guess, _) in zip(labels, best, strict=True)])
    confidence = np.array([probability for _, probability in best])
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    answers = [
        family_of(found.language) == family_of(label)
        for label, found in zip(labels, detections, strict=True)
        if found.language
    ]
    written = [
        (found.language or TEXT) == label
        for label, found in zip(labels, detections, strict=True)
        if fence_tag(found) and exact_confidence(found) >= write_threshold
    ]
    mistakes = [(pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]]
    return Scores(
        inputs=len(labels),
        accuracy=_mean(right.tolist()),
        macro_f1=_mean([2 * pairs[key, key] / (actual[key] + guessed[key]) for key in actual]),
        answered=len(answers) / len(labels),
        answers_right=_mean(answers),
        calibration_error=float(np.abs(np.bincount(bins, right - confidence)).sum() / len(labels)),
        written=len(written) / len(labels),
        written_right=_mean(written),
        recall={label: round(pairs[label, label] / actual[label], 4) for label in sorted(actual)},
        confusions={f"{label} as {guess}": count for (label, guess), count in mistakes[:15]},
    )


def as_table(results: dict[str, Scores]) -> str:
    """Return the results as a Markdown table."""
    columns = {
        "accuracy": "Accuracy",
        "macro_f1": "Macro-F1",
        "answered": "Answered",
        "answers_right": "Answers right",
        "calibration_error": "Calibration error",
        "written": "Written",
        "written_right": "Written right",
    }
    rows = [["Set", "Inputs", *columns.values()], ["---", *["--:"] * (len(columns) + 1)]]
    for name, scores in results.items():
        shares = [getattr(scores, column) for column in columns]
        rows.append(
            [name, f"{scores.inputs:,}", *("" if s is None else f"{s:.1%}" for s in shares)]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
