"""How often each record is drawn: languages are balanced, and large repositories damped."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plangrec_core.languages import OTHER

from ..corpus.documents import KINDS
from ..corpus.teaching import TEACHING, teaching
from .splits import Records

PAPER_LANGUAGES = [id_ for id_, row in TEACHING.items() if row.in_paper]

_OTHER_WEIGHT = 0.7
_SIZE_EXPONENT = 0.6
# Keeps a source of a few lines from being drawn until it is known by heart.
_SMALL_SOURCE = 30
# Fences are few, and look more like what people paste than files do.
_FENCE_WEIGHT = 2.0


def source_weights(records: Records, sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Weigh records so that each label totals one, shared among its repositories by size ** 0.6."""
    label, kind = records["label"].astype(np.intp), records["kind"]
    source = (records["repository"].astype(np.intp) * len(KINDS) + kind) * 256 + label
    weights = sizes * (np.bincount(source, sizes)[source] + _SMALL_SOURCE) ** (_SIZE_EXPONENT - 1)
    weights[kind == KINDS.index("fence")] *= _FENCE_WEIGHT
    shares: NDArray[np.float64] = weights / np.bincount(label, weights)[label]
    return shares


class Sampler:
    """Draws from the chosen records by label weight, then by source weight."""

    def __init__(
        self,
        records: Records,
        chosen: NDArray[np.bool_],
        labels: Sequence[str],
        sizes: NDArray[np.float64] | None = None,
    ) -> None:
        self._indices = np.flatnonzero(chosen)
        records = records[chosen]
        priors = np.array(
            [_OTHER_WEIGHT if label == OTHER else teaching(label).weight for label in labels]
        )
        weights = source_weights(records, np.ones(len(records)) if sizes is None else sizes[chosen])
        self._cumulative = np.cumsum(weights * priors[records["label"]])

    def draw(self, count: int, random: np.random.Generator) -> NDArray[np.intp]:
        """Return record indices in ascending order, with replacement."""
        points = np.sort(random.random(count)) * self._cumulative[-1]
        drawn: NDArray[np.intp] = self._indices[np.searchsorted(self._cumulative, points)]
        return drawn
