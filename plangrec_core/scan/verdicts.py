"""What language each file is in, and whether that contradicts its name.

A glance at a few lines clears most files. Only the rest are read closely.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..detector import Detector
from ..languages import by_shebang, describe, family_of
from ..results import Detection
from .evidence import family_share, foreign_finding, signature_finding, superset_finding
from .excuses import has_shebang, is_related, may_be_unknown_language
from .report import Finding
from .subjects import MIN_VALID_LINES, Subject

_GLANCE_STEP = 3
_GLANCE_CANDIDATES = 4
_CLEARED_AT_A_GLANCE = 0.5


class Verdict(NamedTuple):
    """A file's language, if it can be told, and the finding against it, if there is one."""

    language: str | None
    finding: Finding | None = None


def judge(subjects: Sequence[Subject], detector: Detector) -> list[Verdict]:
    """Return a verdict for each file."""
    glances = detector.detect_many(map(_glance, subjects), top=_GLANCE_CANDIDATES)
    cleared = list(map(_cleared_as, subjects, glances))
    doubtful = (subject.text for subject, id_ in zip(subjects, cleared, strict=True) if not id_)
    wholes = iter(detector.detect_many(doubtful, top=len(detector.languages)))
    verdicts = []
    for subject, language in zip(subjects, cleared, strict=True):
        finding = None
        if not language:
            whole = next(wholes)
            language = _best_language(subject, whole)
            if subject.expected:
                finding = signature_finding(subject) or foreign_finding(subject, whole, detector)
        finding = finding or superset_finding(subject, detector)
        verdicts.append(Verdict(finding.detected if finding else language, finding))
    return verdicts


def _glance(subject: Subject) -> str:
    lines = subject.opening
    return "\n".join(lines[:: max(1, min(_GLANCE_STEP, len(lines) // MIN_VALID_LINES))])


def _cleared_as(subject: Subject, glance: Detection) -> str | None:
    """Return the language of a file that needs no closer look."""
    if not subject.expected or subject.signed not in (None, *subject.expected):
        return None
    best = _likeliest_expected(subject, glance)
    if sum(family_of(language) == family_of(best) for language in subject.expected) > 1:
        # Whether a header that starts as C is C++ may show only further down.
        return best if glance.language == best and describe(best).extends else None
    return best if family_share(glance, [best]) >= _CLEARED_AT_A_GLANCE else None


def _best_language(subject: Subject, whole: Detection) -> str | None:
    """Return the language to count a file as, if nothing is found against it."""
    detected = whole.language
    if not subject.expected:
        if has_shebang(subject.text):
            return getattr(by_shebang(subject.text), "id", None)
        return subject.entry.rules.attributed or detected
    if detected in subject.expected:
        return detected
    if detected and is_related(detected, subject.expected):
        return _likeliest_expected(subject, whole)
    return None if may_be_unknown_language(subject) else _likeliest_expected(subject, whole)


def _likeliest_expected(subject: Subject, detection: Detection) -> str:
    odds = dict(detection.candidates)
    return max(subject.expected, key=lambda language: odds.get(language, 0))
