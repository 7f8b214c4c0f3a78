"""What the detector returns."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

PARTS = 10_000
"""Probabilities are given in whole parts of this many."""


class Reason(StrEnum):
    """Why the detector gave no language."""

    TOO_SHORT = "too_short"
    NOT_CODE = "not_code"
    UNCERTAIN = "uncertain"

    @property
    def explanation(self) -> str:
        """The reason in plain words."""
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    Reason.TOO_SHORT: "too short to tell",
    Reason.NOT_CODE: "not code",
    Reason.UNCERTAIN: "uncertain",
}


class Candidate(NamedTuple):
    """A label (a language id or `text`) and its probability."""

    language: str
    probability: float


class _PackedCandidates:
    """Builds `candidates` when first asked: most bulk work never asks, and they cost a lot."""

    __slots__ = ("_labels", "_ranking")

    if not TYPE_CHECKING:  # A checker would take every misspelt attribute for a valid one.

        def __getattr__(self, name: str) -> tuple[Candidate, ...]:
            if name != "candidates":
                return object.__getattribute__(self, name)
            labels, numbers = self._labels, iter(memoryview(self._ranking).cast("H"))
            pairs = [(labels[column], next(numbers) / PARTS) for column in numbers]
            candidates = tuple(map(tuple.__new__, repeat(Candidate), pairs))
            object.__setattr__(self, name, candidates)
            return candidates


@dataclass(frozen=True, slots=True)
class Detection(_PackedCandidates):
    """The verdict on one input. Exactly one of `language` and `reason` is set."""

    language: str | None
    confidence: float
    """The probability of the answer or, when there is none, of the best guess."""
    reason: Reason | None
    candidates: tuple[Candidate, ...]
    """Best first; empty only for blank input."""
    transcript: bool = False
    """The input is a session at a shell or Python prompt."""

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form that every front end gives."""
        return {
            "language": self.language,
            "confidence": self.confidence,
            "reason": self.reason and self.reason.value,
            "candidates": [
                {"language": language, "probability": probability}
                for language, probability in self.candidates
            ],
        }


def build_detections(
    languages: Sequence[str | None],
    confidences: Iterable[float],
    reasons: Iterable[Reason | None],
    transcripts: Iterable[bool],
    rankings: Iterable[bytes],
    labels: Sequence[str],
) -> list[Detection]:
    """Build results a field at a time, which runs no Python code for each.

    A ranking holds two native 16-bit numbers a candidate: its place in `labels`, and its PARTS.
    """
    detections = list(map(object.__new__, repeat(Detection, len(languages))))
    columns = (languages, confidences, reasons, transcripts, rankings, repeat(labels))
    for setter, values in zip(_SETTERS, columns, strict=True):
        deque(map(setter, detections, values), 0)
    return detections


_SETTERS = [
    getattr(Detection, slot).__set__
    for slot in ("language", "confidence", "reason", "transcript", "_ranking", "_labels")
]


@dataclass(frozen=True, slots=True)
class LineDetection:
    """What one non-blank line looks like."""

    line: int
    """Counted from one."""
    text: str
    language: str | None
    confidence: float
    reason: Reason | None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form that every front end gives."""
        return {
            "line": self.line,
            "text": self.text,
            "language": self.language,
            "confidence": self.confidence,
            "reason": self.reason and self.reason.value,
        }
