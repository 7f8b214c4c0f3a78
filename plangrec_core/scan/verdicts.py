"""The model's verdict on the files that their syntax did not settle.

A glance at a few lines clears most of them. Only the rest are read again, closely.
"""

from collections.abc import Iterator, Sequence

from ..detector import Detector
from ..languages import describe
from ..results import Detection
from .entries import Entry, Skip
from .evidence import family_share, foreign_finding, signature_finding, superset_finding
from .excuses import is_related, may_be_unknown_language
from .report import Finding
from .screening import Open, Settled, Unreadable, read
from .subjects import Subject

_GLANCE_CANDIDATES = 4
_CLEARED_AT_A_GLANCE = 0.5

Verdict = Settled | Finding | Skip | Unreadable


def judge(files: Sequence[tuple[Entry, Open]], detector: Detector) -> Iterator[Verdict]:
    """Yield a verdict for each file."""
    glances = detector.detect_many((file.glance for _, file in files), top=_GLANCE_CANDIDATES)
    for (entry, file), glance in zip(files, glances, strict=True):
        if file.glance and (language := _cleared_as(file.expected, glance)):
            yield Settled(language)
        elif isinstance(subject := read(entry), Subject):
            yield _read_closely(subject, detector)
        else:
            yield subject


def _cleared_as(expected: tuple[str, ...], glance: Detection) -> str | None:
    """Return the language of a file that needs no closer look."""
    best = _likeliest(expected, glance)
    if family_share(glance, [best]) < _CLEARED_AT_A_GLANCE:
        return None
    base = describe(best).extends
    return base if base in expected and glance.language != best else best


def _read_closely(subject: Subject, detector: Detector) -> Settled | Finding:
    whole = detector.detect(subject.text, top=len(detector.languages))
    expected, detected = subject.expected, whole.language
    if not expected:
        return Settled(detected)
    if finding := (
        signature_finding(subject)
        or foreign_finding(subject, whole, detector)
        or superset_finding(subject, detector)
    ):
        return finding
    if detected in expected:
        return Settled(detected)
    if not (detected and is_related(detected, expected)) and may_be_unknown_language(subject):
        return Settled(None)
    return Settled(_likeliest(expected, whole))


def _likeliest(languages: tuple[str, ...], detection: Detection) -> str:
    odds = dict(detection.candidates)
    return max(languages, key=lambda language: odds.get(language, 0))
