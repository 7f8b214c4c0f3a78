"""From a model's scores to an answer, or to the reason for giving none."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from .errors import UnknownLanguageError
from .languages import OTHER, TEXT, by_name, describe
from .lines import Excerpt
from .meta_features import Floats
from .model import softmax
from .results import Candidate, Detection, Reason

MIN_CHARACTERS = 10
"""Below this, in all lines together, an input is too short to judge."""

HINT_ODDS = 4.0
"""How many times likelier a hint makes its language."""

LanguageIds = Iterable[str] | str | None


class Policy:
    """The decision rules for one set of labels, hints and allowed languages."""

    def __init__(
        self, labels: Sequence[str], threshold: float, hints: LanguageIds, only: LanguageIds
    ) -> None:
        self._labels = labels
        self._threshold = threshold
        self._hinted = self._columns(hints or ())
        self._allowed = None if only is None else self._columns(only)
        if self._allowed == []:
            raise UnknownLanguageError("`only` needs at least one language id")
        self._offered = np.array(
            self._allowed or [column for column, label in enumerate(labels) if label != OTHER]
        )
        self._supersets = [
            (column, labels.index(base))
            for column in self._offered.tolist()
            if (base := describe(labels[column]).extends) in labels
            and (self._allowed is None or labels.index(base) in self._allowed)
        ]

    def probabilities(self, logits: Floats) -> Floats:
        """Apply `only` and the hints to (inputs, labels) scores."""
        if self._allowed is not None:
            allowed = np.full_like(logits, -np.inf)
            allowed[:, self._allowed] = logits[:, self._allowed]
            logits = allowed
        plain = softmax(logits)
        if not self._hinted:
            return plain
        logits = logits.copy()
        logits[:, self._hinted] += np.log(HINT_ODDS)
        hinted = softmax(logits)
        # A hint may not cost an answer that the evidence gives by itself.
        winner, _ = self._best(plain)
        clear = plain[np.arange(len(plain)), winner] >= self._threshold
        contradicted = clear & ~np.isin(winner, self._hinted)
        return np.where(contradicted[:, None], plain, hinted)

    def decide(
        self, probabilities: Floats, excerpts: Sequence[Excerpt], top: int
    ) -> list[Detection]:
        """Give each input its answer and its `top` candidates."""
        winners, confidences = self._best(probabilities)
        offered = probabilities[:, self._offered]
        ranks = np.argsort(-offered, axis=1)[:, :top]
        names = np.array(self._labels, object)[self._offered[ranks]].ravel().tolist()
        shares = _rounded(np.take_along_axis(offered, ranks, axis=1)).ravel().tolist()
        # Calling Candidate(...) would run Python code for each: a tenth of the time for a line.
        flat = map(tuple.__new__, repeat(Candidate), zip(names, shares, strict=True))
        rankings = zip(*[flat] * ranks.shape[1], strict=True)
        detections = []
        for excerpt, winner, confidence, candidates in zip(
            excerpts, winners.tolist(), _rounded(confidences).tolist(), rankings, strict=True
        ):
            label = self._labels[winner]
            if sum(map(len, excerpt.lines)) < MIN_CHARACTERS:
                reason = Reason.TOO_SHORT
            elif label == TEXT and confidence > 0.5:
                reason = Reason.NOT_CODE
            elif label == TEXT or confidence < self._threshold:
                reason = Reason.UNCERTAIN
            else:
                reason = None
            language = None if reason else label
            detections.append(
                Detection(language, confidence, reason, candidates, excerpt.transcript)
            )
        return detections

    def _best(self, probabilities: Floats) -> tuple[NDArray[np.intp], Floats]:
        """Return each input's best answer and the probability that it is right.

        A superset that is not convincing by itself counts towards its base language: code that
        could be C or C++ is C.
        """
        pooled = probabilities.copy()
        for superset, base in self._supersets:
            own = probabilities[:, superset]
            doubtful = own < self._threshold
            if superset in self._hinted and base not in self._hinted:
                preferred = own >= probabilities[:, base]
                pooled[preferred, superset] += pooled[preferred, base]
                pooled[preferred, base] = 0
                doubtful &= ~preferred
            pooled[doubtful, base] += own[doubtful]
            pooled[doubtful, superset] = 0
        offered = pooled[:, self._offered]
        return self._offered[offered.argmax(axis=1)], offered.max(axis=1)

    def _columns(self, names: Iterable[str] | str) -> list[int]:
        columns = set()
        for name in [names] if isinstance(names, str) else names:
            label = name if name in self._labels else getattr(by_name(name), "id", None)
            if label not in self._labels or label == OTHER:
                raise UnknownLanguageError(
                    f"unknown language id {name!r}; `plangrec languages` lists them"
                )
            columns.add(self._labels.index(label))
        return sorted(columns)


def _rounded(probabilities: Floats) -> NDArray[np.float64]:
    return probabilities.astype(np.float64).round(4).clip(max=1)
