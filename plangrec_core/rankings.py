"""Candidates and detections in bulk. Making these objects is much of the time that a line takes."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from .inference.meta_features import Floats
from .results import Candidate, Detection

_FEW_INPUTS = 4
_STEPS = np.array(10_000.0)
_SETTERS = [getattr(Detection, field.name).__set__ for field in fields(Detection)]


def rounded(probabilities: Floats) -> NDArray[np.float64]:
    """Round to four places. A sum of probabilities can pass one only by far less than that."""
    shares: NDArray[np.float64] = np.rint(probabilities * _STEPS) / _STEPS
    return shares


def rankings_of(
    probabilities: Floats, names: NDArray[np.object_], withheld: NDArray[np.intp], top: int
) -> Iterable[tuple[Candidate, ...]]:
    """Return the `top` candidates of each row, from the columns that are not `withheld`."""
    left, rows = -probabilities, np.arange(len(probabilities))
    left[:, withheld] = 1
    if len(rows) <= _FEW_INPUTS:
        places = left.argsort(kind="stable")[:, :top]
        shares = rounded(probabilities[rows[:, None], places])
        return zip(*[_candidates(names[places].ravel(), shares.ravel())] * top, strict=True)
    # Taking the best a few times is quicker than sorting a hundred labels.
    places = np.empty((len(left), top), np.intp)
    for rank in range(top):
        places[:, rank] = best = left.argmin(axis=1)
        left[rows, best] = 1
    # Most candidates are the same few long shots, so the inputs share them.
    steps = np.rint(probabilities[rows[:, None], places] * _STEPS).astype(np.intp)
    distinct, numbers = np.unique((steps * len(names) + places).ravel(), return_inverse=True)
    made = list(_candidates(names[distinct % len(names)], distinct // len(names) / _STEPS))
    return zip(*[map(made.__getitem__, numbers.tolist())] * top, strict=True)


def detections_of(
    languages: Sequence[str | None], *other_fields: Iterable[object]
) -> list[Detection]:
    """Do what `map(Detection, ...)` does, without the slow `__init__` of a frozen class."""
    made = list(map(object.__new__, repeat(Detection, len(languages))))
    for setter, values in zip(_SETTERS, (languages, *other_fields), strict=True):
        deque(map(setter, made, values), maxlen=0)
    return made


def _candidates(names: NDArray[np.object_], shares: NDArray[np.float64]) -> Iterator[Candidate]:
    # Calling Candidate would run Python code for each.
    return map(tuple.__new__, repeat(Candidate), zip(names.tolist(), shares.tolist(), strict=True))
