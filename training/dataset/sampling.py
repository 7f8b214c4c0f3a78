"""How often each record is drawn: languages are balanced, and large repositories damped."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plangrec_core.languages import OTHER, TEXT

from ..corpus.documents import KINDS
from .splits import Records

PAPER_LANGUAGES = (
    "assembly c cpp csharp css go html java javascript kotlin matlab perl php python r ruby scala "
    "sql swift typescript shell"
).split()

# These are also the models' prior: what is seldom pasted needs more evidence.
_LABEL_WEIGHTS = {
    **dict.fromkeys(PAPER_LANGUAGES, 1.0),
    **dict.fromkeys(["rust", "json", "yaml", "xml", "powershell", "lua", OTHER], 0.7),
    "shell": 1.3,
    "python": 1.7,
    # Their files with nothing but plain syntax are taught as JavaScript and C, and count there.
    "typescript": 1.8,
    "cpp": 1.3,
    TEXT: 2.0,
}
_RARE_LABEL_WEIGHT = 0.25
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
        priors = np.array([_LABEL_WEIGHTS.get(label, _RARE_LABEL_WEIGHT) for label in labels])
        weights = source_weights(records, np.ones(len(records)) if sizes is None else sizes[chosen])
        self._cumulative = np.cumsum(weights * priors[records["label"]])

    def draw(self, count: int, random: np.random.Generator) -> NDArray[np.intp]:
        """Return record indices in ascending order, with replacement."""
        points = np.sort(random.random(count)) * self._cumulative[-1]
        drawn: NDArray[np.intp] = self._indices[np.searchsorted(self._cumulative, points)]
        return drawn
