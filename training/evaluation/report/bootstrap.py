"""Intervals from resampling owners, since one owner's inputs go right or wrong together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...dataset.held_out_sets import Example
from ..scores import Floats

RESAMPLES = 1000
_PERCENTILES = (2.5, 97.5)


class Estimate(NamedTuple):
    """A figure and its 95% interval. One owner gives no interval; no input gives no figure."""

    value: float | None
    low: float | None = None
    high: float | None = None


class Bootstrap:
    """Resamples of one set. Each call sees the same ones, so differences are paired.

    In a `balanced` set each label keeps its share of the weight, as it would in a new sample.
    """

    def __init__(self, examples: Sequence[Example], seed: int, balanced: bool = False) -> None:
        owners, self._owner = np.unique([row.owner for row in examples], return_inverse=True)
        self.owners = len(owners)
        self._label = np.unique([row.label for row in examples], return_inverse=True)[1]
        self._seed, self._balanced = seed, balanced

    def estimate(self, figures: Callable[[Floats], Mapping[str, float]]) -> dict[str, Estimate]:
        """Estimate each of the figures that a function computes from the inputs' weights."""
        whole = figures(np.ones(len(self._owner)))
        resampled = np.array([list(figures(weights).values()) for weights in self._weights()])
        estimates = {}
        for column, (name, value) in enumerate(whole.items()):
            if np.isnan(value):
                estimates[name] = Estimate(None)
            elif self.owners < 2:
                estimates[name] = Estimate(value)
            else:
                interval = np.nanpercentile(resampled[:, column], _PERCENTILES)
                estimates[name] = Estimate(value, *interval.tolist())
        return estimates

    def _weights(self) -> Iterator[Floats]:
        random = np.random.default_rng(self._seed)
        sizes = np.bincount(self._label)
        for _ in range(RESAMPLES):
            drawn = random.integers(self.owners, size=self.owners)
            weights = np.bincount(drawn, minlength=self.owners).astype(np.float64)[self._owner]
            if self._balanced:
                weights *= (sizes / np.maximum(np.bincount(self._label, weights), 1))[self._label]
            yield weights
