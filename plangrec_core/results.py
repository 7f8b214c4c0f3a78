"""What the detector returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple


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


@dataclass(frozen=True, slots=True)
class Detection:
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
            "candidates": [candidate._asdict() for candidate in self.candidates],
        }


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
