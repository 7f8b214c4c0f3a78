"""Fits temperatures and thresholds on the validation owners."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plangrec_core import InputError
from plangrec_core.fences.tagging import exact_confidence, fence_tag
from plangrec_core.inference.bundle import Calibration, Thresholds
from plangrec_core.inference.components import EXTRACTORS
from plangrec_core.inference.meta_features import Floats
from plangrec_core.inference.model import softmax
from plangrec_core.languages import TEXT
from plangrec_core.policy import Policy

from ..dataset.held_out_sets import fence_set
from ..dataset.splits import Dataset
from ..workspace import finished_file, require
from .checkpoints import load_finished
from .line_training import LINE_CHECKPOINT
from .meta_training import META_CHECKPOINT
from .stacks import Stack, TokenStack

ANSWER_THRESHOLD = 0.8
# 99%, with a margin for the exported int8 embeddings, which move a few fences across the line.
WRITE_PRECISION = 0.992

_FILE = "calibration.json"
_SNIPPETS = 60_000
# Each temperature is fitted on inputs of (least, most) lines and applies fully at `typical`.
_BUCKETS = ((1, 1, 1), (2, 3, 2), (4, 7, 5), (8, 20, 12), (21, 10_000, 50))
_MIN_BUCKET = 50
_NEVER = 1.01


def calibrate(
    dataset: Dataset, run: Path, seed: int, stack: Stack | None = None, snippets: int = _SNIPPETS
) -> tuple[Calibration, Thresholds]:
    """Fit and store the calibration of `stack`, by default the run's token models."""
    stack = stack or TokenStack.load(dataset, run)
    extract = EXTRACTORS[stack.components.extractor]
    drawn = stack.validation_snippets(snippets, seed)
    fences = fence_set(dataset, "validation", seed)
    excerpts = [extract(example.text) for example in fences]
    inputs = [snippet.lines for snippet in drawn] + [excerpt.lines for excerpt in excerpts]
    logits = stack.judge_inputs(inputs)
    sizes = np.array(list(map(len, inputs)))

    targets = np.array([dataset.labels.index(snippet.label) for snippet in drawn])
    calibration = _fit_temperatures(logits[: len(drawn)], targets, sizes[: len(drawn)])

    policy = Policy(dataset.labels, ANSWER_THRESHOLD, None, None)
    scaled = calibration.apply(logits[len(drawn) :], sizes[len(drawn) :])
    outcomes = [
        (exact_confidence(found), (found.language or TEXT) == example.label)
        for example, found in zip(
            fences, policy.decide(policy.probabilities(scaled), excerpts, top=5), strict=True
        )
        if fence_tag(found)
    ]
    thresholds = Thresholds(ANSWER_THRESHOLD, write_threshold(outcomes))
    fields = {"calibration": asdict(calibration), "thresholds": asdict(thresholds)}
    with finished_file(run / _FILE) as partial:
        partial.write_text(json.dumps({**fields, "models": _recipes(run)}), "utf-8")
    return calibration, thresholds


def load_calibration(run: Path) -> tuple[Calibration, Thresholds]:
    """Return what `calibrate` stored for the run's current models."""
    path = require(run / _FILE, "calibrate")
    fields = json.loads(path.read_text("utf-8"))
    if fields["models"] != _recipes(run):
        raise InputError(f"{path} belongs to earlier models; run `plangrec-train calibrate` again")
    return Calibration(**fields["calibration"]), Thresholds(**fields["thresholds"])


def write_threshold(outcomes: list[tuple[float, bool]]) -> float:
    """Return the least confidence at which (confidence, right) outcomes are precise enough."""
    threshold, right = _NEVER, 0
    ranked = sorted(outcomes, reverse=True)
    for seen, (confidence, is_right) in enumerate(ranked, 1):
        right += is_right
        last_of_ties = seen == len(ranked) or ranked[seen][0] < confidence
        if last_of_ties and right >= WRITE_PRECISION * seen and confidence >= ANSWER_THRESHOLD:
            threshold = confidence
    return threshold


def _recipes(run: Path) -> list[str]:
    steps = {LINE_CHECKPOINT: "line", META_CHECKPOINT: "meta"}
    return [load_finished(run / name, step)["recipe"] for name, step in steps.items()]


def _fit_temperatures(
    logits: Floats, targets: NDArray[np.intp], sizes: NDArray[np.intp]
) -> Calibration:
    def best(chosen: NDArray[np.intp]) -> float:
        def loss(temperature: float) -> float:
            probabilities = softmax(logits[chosen] / np.float32(temperature))
            return -float(
                np.log(probabilities[np.arange(len(chosen)), targets[chosen]] + 1e-6).sum()
            )

        enough = len(chosen) >= _MIN_BUCKET
        return min(np.arange(0.5, 3, 0.02).round(2).tolist(), key=loss) if enough else 1.0

    return Calibration(
        lines=[typical for _, _, typical in _BUCKETS],
        temperatures=[
            best(np.flatnonzero((sizes >= least) & (sizes <= most))) for least, most, _ in _BUCKETS
        ],
    )
