"""Shrinks an embedding table by letting rare features with similar vectors share a row.

A rare feature says little more than "this looks like Perl", and thousands say the same.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_ROWS_PER_GROUP = 256
_ITERATIONS = 5
_VECTORS_PER_PASS = 1024


def share_rows(table: Tensor, rows: int) -> tuple[Tensor, NDArray[np.intp]]:
    """Return a table of at most `rows` rows, and each old row's place in it.

    The first half are old rows, unchanged: those of the best attested features.
    """
    if len(table) <= rows:
        return table, np.arange(len(table))
    own = shared = rows // 2
    rare = table[own:]
    # Clustering in two levels takes seconds where one level would take an hour.
    _, groups = _cluster(rare, max(1, shared // _ROWS_PER_GROUP))
    numbers = torch.unique(groups)
    parts, places, used = [table[:own]], torch.arange(len(table)), own
    for number in numbers:
        [members] = torch.nonzero(groups == number, as_tuple=True)
        count = 1 + (shared - len(numbers)) * len(members) // len(rare)
        centres, nearest = _cluster(rare[members], count)
        places[own + members] = used + nearest
        parts.append(centres)
        used += len(centres)
    return torch.cat(parts), places.numpy()


def _cluster(vectors: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Run k-means from evenly spaced vectors. Return the centres, and each vector's own."""
    centres = vectors[torch.arange(count) * len(vectors) // count]
    for _ in range(_ITERATIONS):
        halves = centres.square().sum(1) / 2
        passes = torch.split(vectors, _VECTORS_PER_PASS)
        # NumPy's argmax is several times as fast as PyTorch's.
        found = [torch.addmm(-halves, part, centres.T).numpy().argmax(1) for part in passes]
        nearest = torch.from_numpy(np.concatenate(found))
        sizes = nearest.bincount(minlength=count)[:, None]
        means = torch.zeros_like(centres).index_add_(0, nearest, vectors) / sizes
        centres = torch.where(sizes > 0, means, centres)
    return centres, nearest
