"""Per-line probabilities to one fixed-size summary per input, for the meta-model."""

import math

import numpy as np
from numpy.typing import NDArray

FLOOR = 1e-4
"""Added before a logarithm, so that one odd line cannot veto a language."""

HISTOGRAM_EDGES = (0.15, 0.5, 0.9)
LABEL_BLOCKS = 6 + len(HISTOGRAM_EDGES)
SIZE_FEATURES = 3

# Bins have soft edges: with hard ones, rounding noise could move a line and change an answer.
_EDGE_WIDTH = 0.1
_EDGE_OFFSETS = 0.5 - np.array(HISTOGRAM_EDGES, np.float32)[:, None, None] / _EDGE_WIDTH

Floats = NDArray[np.float32]


def summarise(probabilities: Floats, tokens: NDArray[np.intp]) -> Floats:
    """Summarise inputs that have the same number of lines.

    `probabilities` is (inputs, lines, labels) and `tokens` is (inputs, lines). The result has
    LABEL_BLOCKS values for each label, the mean log-probability first, then SIZE_FEATURES.
    """
    inputs, lines, _ = probabilities.shape
    # With lines first, each reduction adds whole contiguous planes.
    by_line = np.ascontiguousarray(probabilities.swapaxes(0, 1))
    logs = np.log(by_line + np.float32(FLOOR))
    total = np.add.reduce(logs)
    above_edges = by_line[:, None] / _EDGE_WIDTH + _EDGE_OFFSETS
    np.minimum(np.maximum(above_edges, 0, out=above_edges), 1, out=above_edges)
    sizes = np.empty((inputs, SIZE_FEATURES), np.float32)
    sizes[:, :2] = math.log(lines), 1 / lines
    sizes[:, 2] = np.log(np.add.reduce(tokens, axis=1))
    blocks = [
        total / lines,
        np.maximum(total - np.maximum.reduce(total, axis=1, keepdims=True), -12),
        # The extremes let one decisive line speak for a language, or against it.
        np.maximum.reduce(by_line),
        np.minimum.reduce(logs),
        np.add.reduce(by_line) / lines,
        # A shebang, a doctype or a diff header comes first.
        by_line[0],
        *np.add.reduce(above_edges) / lines,
    ]
    return np.concatenate([*blocks, sizes], axis=1)


def summarise_all(
    probabilities: Floats,
    tokens: NDArray[np.intp],
    rows: NDArray[np.intp],
    counts: NDArray[np.intp],
) -> Floats:
    """Summarise inputs of any lengths: input i owns the next `counts[i]` entries of `rows`."""
    distinct = set(counts.tolist())
    if len(distinct) == 1:
        lines = rows.reshape(len(counts), -1)
        return summarise(probabilities.take(lines, axis=0), tokens.take(lines))
    width = LABEL_BLOCKS * probabilities.shape[1] + SIZE_FEATURES
    summaries = np.empty((len(counts), width), np.float32)
    starts = np.cumsum(counts) - counts
    for count in distinct:
        inputs = np.flatnonzero(counts == count)
        lines = rows[starts[inputs, None] + np.arange(count)]
        summaries[inputs] = summarise(probabilities[lines], tokens[lines])
    return summaries
