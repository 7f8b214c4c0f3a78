"""The hashed features that get an embedding: those that several owners use.

A name that one project alone uses identifies the project, not the language.
"""

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from plangrec_core.encoding import HASH_BITS, encode

from .dataset import Dataset
from .workspace import finished_file

_MIN_OWNERS = 2
# A language with few owners needs fewer of them to vouch for a feature.
_OWNER_EXPONENT = 0.35


def load_vocabulary(dataset: Dataset, size: int) -> NDArray[np.int32]:
    """Return the sorted hashes of at most `size` features. Hash i gets embedding row i + 1."""
    path = dataset.folder / "feature-scores.npy"
    if not path.exists():
        with finished_file(path) as partial:
            np.save(partial, _score_features(dataset))
    scores = np.load(path)
    best = np.argsort(-scores, kind="stable")[: min(size, np.count_nonzero(scores))]
    return np.sort(best).astype(np.int32)


def _score_features(dataset: Dataset) -> NDArray[np.float32]:
    targets = dataset.targets(dataset.line_sources)
    owners = dataset.owners(dataset.line_sources)
    scores = np.zeros(1 << HASH_BITS, np.float32)
    for target in tqdm(range(len(dataset.labels)), "vocabulary", unit="label"):
        lines = np.flatnonzero(targets == target)
        line_owners = owners[lines]
        distinct = np.unique(line_owners)
        users = np.zeros(1 << HASH_BITS, np.float32)
        for owner in distinct:
            # Indexed addition counts a repeated index once.
            users[encode(dataset.lines(lines[line_owners == owner])).features.ravel()] += 1
        users[users < min(_MIN_OWNERS, len(distinct))] = 0
        # An owner with a stray line or two does not make a language well attested.
        sizeable = np.count_nonzero(np.unique(line_owners, return_counts=True)[1] >= 100)
        np.maximum(scores, users / max(int(sizeable), 1) ** _OWNER_EXPONENT, out=scores)
    return scores
