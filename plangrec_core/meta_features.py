"""Per-line probabilities to one fixed-size summary per input, for the meta-model."""

import numpy as np
from numpy.typing import NDArray

FLOOR = 1e-4
"""Added before a logarithm, so that one odd line cannot veto a language."""

HISTOGRAM_EDGES = (0.15, 0.5, 0.9)
LABEL_BLOCKS = 6 + len(HISTOGRAM_EDGES)
SIZE_FEATURES = 3

# Bins have soft edges: with hard ones, rounding noise could move a line and change an answer.
_EDGE_WIDTH = 0.1

Floats = NDArray[np.float32]


def summarise(probabilities: Floats, tokens: NDArray[np.intp]) -> Floats:
    """Summarise inputs that have the same number of lines.

    `probabilities` is (inputs, lines, labels) and `tokens` is (inputs, lines). The result has
    LABEL_BLOCKS values for each label, the mean log-probability first, then SIZE_FEATURES.
    """
    inputs, lines, _ = probabilities.shape
    logs = np.log(probabilities + np.float32(FLOOR))
    total = logs.sum(axis=1)
    blocks = [
        total / lines,
        np.maximum(total - total.max(axis=1, keepdims=True), -12),
        # The extremes let one decisive line speak for a language, or against it.
        probabilities.max(axis=1),
        logs.min(axis=1),
        probabilities.mean(axis=1),
        # A shebang, a doctype or a diff header comes first.
        probabilities[:, 0],
    ]
    blocks += [
        np.clip((probabilities - edge) / _EDGE_WIDTH + 0.5, 0, 1).mean(axis=1)
        for edge in HISTOGRAM_EDGES
    ]
    sizes = np.empty((inputs, SIZE_FEATURES), np.float32)
    sizes[:, 0], sizes[:, 1], sizes[:, 2] = np.log(lines), 1 / lines, np.log(tokens.sum(axis=1))
    return np.concatenate([*blocks, sizes], axis=1, dtype=np.float32)


def summarise_all(
    probabilities: Floats,
    tokens: NDArray[np.intp],
    rows: NDArray[np.intp],
    counts: NDArray[np.intp],
) -> Floats:
    """Summarise inputs of any lengths: input i owns the next `counts[i]` entries of `rows`."""
    width = LABEL_BLOCKS * probabilities.shape[1] + SIZE_FEATURES
    summaries = np.empty((len(counts), width), np.float32)
    starts = np.cumsum(counts) - counts
    for count in set(counts.tolist()):
        inputs = np.flatnonzero(counts == count)
        lines = rows[starts[inputs, None] + np.arange(count)]
        summaries[inputs] = summarise(probabilities[lines], tokens[lines])
    return summaries
