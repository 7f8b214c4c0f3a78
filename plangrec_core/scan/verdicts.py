"""The model's verdict on the files that their syntax did not settle.

A glance at a few lines clears most of them. Only the rest are read again, closely.
"""

from collections.abc import Iterator, Sequence

from ..detector import Detector
from ..files.entries import Entry, Skip
from ..languages import Table, describe
from ..results import Detection
from .evidence import family_share, foreign_finding, signature_finding, superset_finding
from .exemptions import is_related, may_be_unknown_language
from .prepared import PreparedFile
from .report import Finding
from .screening import Cleared, NeedsModel, Unreadable, read

_GLANCE_CANDIDATES = 4
_CLEARED_AT_A_GLANCE = 0.5

Verdict = Cleared | Finding | Skip | Unreadable


def judge(
    files: Sequence[tuple[Entry, NeedsModel]], detector: Detector, table: Table
) -> Iterator[Verdict]:
    """Yield a verdict for each file."""
    glances = detector.detect_many((file.glance for _, file in files), top=_GLANCE_CANDIDATES)
    for (entry, file), glance in zip(files, glances, strict=True):
        if file.glance and (language := _cleared_as(file.expected, glance)):
            yield Cleared(language)
        elif isinstance(prepared := read(entry, table), PreparedFile):
            yield _read_closely(prepared, detector)
        else:
            yield prepared


def _cleared_as(expected: tuple[str, ...], glance: Detection) -> str | None:
    """Return the language of a file that needs no closer look."""
    best = _likeliest(expected, glance)
    if family_share(glance, [best]) < _CLEARED_AT_A_GLANCE:
        return None
    base = describe(best).extends
    return base if base in expected and glance.language != best else best


def _read_closely(file: PreparedFile, detector: Detector) -> Cleared | Finding:
    whole = detector.detect(file.text, top=len(detector.languages))
    expected, detected = file.expected, whole.language
    if not expected:
        return Cleared(detected)
    if finding := (
        signature_finding(file)
        or foreign_finding(file, whole, detector)
        or superset_finding(file, detector)
    ):
        return finding
    if detected in expected:
        return Cleared(detected)
    if not (detected and is_related(detected, expected, file.table)) and may_be_unknown_language(
        file
    ):
        return Cleared(None)
    return Cleared(_likeliest(expected, whole))


def _likeliest(languages: tuple[str, ...], detection: Detection) -> str:
    odds = dict(detection.candidates)
    return max(languages, key=lambda language: odds.get(language, 0))
