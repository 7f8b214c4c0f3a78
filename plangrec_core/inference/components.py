"""The code around a bundle's graphs, by the names that bundle.json uses."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..text.lines import Excerpt, extract
from .encoding import token_batches
from .meta_features import Floats, summarise_all
from .paper_components import HISTOGRAM_BINS, character_batches, extract_valid, histograms

Indices = NDArray[np.intp]
Extractor = Callable[[str], Excerpt]
Encoder = Callable[[Sequence[str], int], tuple[Iterable[tuple[Indices, dict[str, Any]]], Indices]]
"""From lines and a batch size: (line numbers, graph inputs) for each batch, and lines' lengths."""
Summariser = Callable[[Floats, Indices, Indices, Indices], Floats]

EXTRACTORS: dict[str, Extractor] = {"lines-1": extract, "valid-lines-1": extract_valid}
ENCODERS: dict[str, Encoder] = {"tokens-2": token_batches, "characters-1": character_batches}
META_FEATURES: dict[str, Summariser] = {
    "summary-1": summarise_all,
    **{f"histogram-{bins}-bins-1": partial(histograms, bins) for bins in HISTOGRAM_BINS},
}
KNOWN_NAMES = {
    "extractor": EXTRACTORS.keys(),
    "encoder": ENCODERS.keys(),
    "meta_features": META_FEATURES.keys(),
}


@dataclass(frozen=True)
class Components:
    """What a bundle was trained with. The defaults are the shipped model's."""

    extractor: str = "lines-1"
    encoder: str = "tokens-2"
    meta_features: str = "summary-1"
