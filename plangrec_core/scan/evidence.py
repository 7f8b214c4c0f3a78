"""The three grounds for a finding: a signature, foreign lines throughout, or decisive lines."""

import re
from collections.abc import Iterable

import numpy as np

from ..detector import Detector
from ..inference.meta_features import Floats
from ..languages import TEXT, describe, family_of
from ..results import Detection
from ..text.line_kinds import MIN_VALID_LENGTH
from .exemptions import is_embedded, is_exempt, is_related, may_be_template, may_be_unknown_language
from .prepared import MIN_VALID_LINES, PreparedFile, code_lines
from .report import Evidence, Finding
from .syntax import (
    begins_with_proof,
    family,
    is_decisive,
    is_proven,
    opens_as,
    outweighs,
    relatives,
    supersets,
)

_SUSPECTS = 2
_WEIGHED_LINES = 128
_SHOWN_LINES = 3
_SHOWN_CHARACTERS = 120

# A line favours the detected language if it is this many times likelier there than as declared.
_FAVOURING_ODDS = 7.4
_ODDS_FLOOR = 0.003
# The fewer lines favour it, the more firmly the declared language has to be ruled out:
# (least share and number of favouring lines, most probability left for the declared language).
_CONVINCING = ((0.6, 3, 0.05), (0.4, 8, 0.02), (0.25, 3, 0.003))
_CONVINCING_IF_BARE = ((0.2, 3, 0.2),)
# A line is real evidence of the declared language if it is likely there, and not as detected.
_LIKELY = 0.5
_UNLIKELY = 0.05
_STRAY_EVIDENCE_SHARE = 0.1
_NUMBER_ROW = re.compile(r"[\[({ ]*-?\d[\w.+-]*,")

_MIN_DECISIVE_LINES = 2
_DECISIVE_CHARACTERS = 200
_STRING_OR_COMMENT = re.compile(r"""(["'`]).*?\1|/[/*].*""")

_Lines = list[tuple[int, str]]


def family_share(detection: Detection, languages: Iterable[str]) -> float:
    """Return the probability of some languages together with their close relatives."""
    families = set(map(family_of, languages))
    return min(1, sum(odds for id_, odds in detection.candidates if family_of(id_) in families))


def signature_finding(file: PreparedFile) -> Finding | None:
    """Accuse a file that begins as only another language does, such as an error page."""
    signed = file.signed
    if not signed or is_related(signed, file.expected, file.table) or may_be_unknown_language(file):
        return None
    return _finding(file, signed, 1.0, [next(code_lines(file.text, TEXT))])


def foreign_finding(file: PreparedFile, whole: Detection, detector: Detector) -> Finding | None:
    """Accuse a file that reads as an unrelated language and has no real trace of its own."""
    if is_proven(file.text, relatives(file.expected, file.table)):
        return None
    ranked = [whole.language, *(id_ for id_, _ in whole.candidates)]
    # Comments can outvote the code, so the runner-up gets a hearing without them.
    for suspect in list(dict.fromkeys(id_ for id_ in ranked if id_ and id_ != TEXT))[:_SUSPECTS]:
        if (
            is_related(suspect, file.expected, file.table)
            or file.extension in describe(suspect).borrowed_extensions
        ):
            break
        if finding := _accuse(file, suspect, whole, detector):
            return finding
    return None


def superset_finding(file: PreparedFile, detector: Detector) -> Finding | None:
    """Accuse a file with lines that its language cannot hold and one that extends it can."""
    for row in map(describe, supersets(file.expected, file.table)):
        if row.not_decisive and re.search(row.not_decisive, file.text):
            continue
        base = str(row.extends)
        if is_exempt(file, row.id) or may_be_template(file, row.id):
            continue
        lines = _sample(
            (number, line)
            for number, line in code_lines(file.text, base)
            if is_decisive(_STRING_OR_COMMENT.sub('""', line[:_DECISIVE_CHARACTERS]), row.id)
        )
        if len(lines) < _MIN_DECISIVE_LINES:
            continue
        decisive = "\n".join(line for _, line in lines)
        confidence = dict(detector.detect(decisive, only=[row.id, base]).candidates)[row.id]
        if confidence >= file.entry.rules.min_confidence:
            return _finding(file, row.id, confidence, lines[:_SHOWN_LINES])
    return None


def _accuse(
    file: PreparedFile, detected: str, whole: Detection, detector: Detector
) -> Finding | None:
    """Return a finding if both the file's syntax and the model show the detected language."""
    if is_exempt(file, detected):
        return None
    expected, kin = file.expected, family(detected, file.table)
    code = dict(code_lines(file.text, detected))
    opens = opens_as(file.text, kin, file.table)
    lines = _telling_lines(code, code if opens else dict(code_lines(file.text, expected[0])))
    texts = [text for _, text in lines]
    is_short = np.array([len(text) < MIN_VALID_LENGTH for text in texts], bool)
    if (~is_short).sum() < MIN_VALID_LINES:
        return None
    # Embedded code has its host around it, so a file that starts as the guest embeds nothing.
    is_bare = opens or begins_with_proof(code[min(code)], kin)
    if not is_bare and (
        may_be_template(file, detected)
        or not outweighs(texts, kin, relatives(expected, file.table))
    ):
        return None

    views = (whole, detector.detect("\n".join(texts), top=len(detector.languages)))
    confidence = max(family_share(view, [detected]) for view in views)
    if confidence < file.entry.rules.min_confidence:
        return None
    by_line = detector.line_probabilities(texts)
    theirs, ours = (_family_column(by_line, ids, detector) for ids in ([detected], expected))
    favouring = np.sum(theirs + _ODDS_FLOOR > _FAVOURING_ODDS * (ours + _ODDS_FLOOR))
    doubt = max(family_share(view, expected) for view in views)
    if not any(
        favouring >= max(share * len(lines), number) and doubt <= most
        for share, number, most in (_CONVINCING_IF_BARE if is_bare else _CONVINCING)
    ):
        return None
    own_lines = (ours >= _LIKELY) & (theirs < _UNLIKELY)
    # One line of the host is enough to wrap embedded code or a table of data, and it comes first.
    tolerated = 0 if is_embedded(detected, expected) else _STRAY_EVIDENCE_SHARE
    if not is_bare and (own_lines[0] or own_lines.mean() > tolerated):
        return None
    strongest = np.argsort(is_short - theirs, kind="stable")[:_SHOWN_LINES]
    return _finding(file, detected, confidence, [lines[index] for index in strongest])


def _telling_lines(as_detected: dict[int, str], as_declared: dict[int, str]) -> _Lines:
    """Leave out rows of numbers, and what is a comment or a string in either language."""
    return _sample(
        (number, line)
        for number, line in as_detected.items()
        if number in as_declared and not _NUMBER_ROW.match(line)
    )


def _family_column(by_line: Floats, languages: Iterable[str], detector: Detector) -> Floats:
    families = set(map(family_of, languages))
    members = [family_of(label) in families for label in detector.bundle.labels]
    column: Floats = by_line[:, members].sum(axis=1)
    return column


def _sample(lines: Iterable[tuple[int, str]]) -> _Lines:
    """Drop repeats, then thin the lines out evenly, keeping the first and the last."""
    first_seen: dict[str, int] = {}
    for number, line in lines:
        first_seen.setdefault(line, number)
    kept = [(number, line) for line, number in first_seen.items()]
    if len(kept) <= _WEIGHED_LINES:
        return kept
    return [kept[index] for index in np.linspace(0, len(kept) - 1, _WEIGHED_LINES, dtype=int)]


def _finding(file: PreparedFile, detected: str, confidence: float, lines: _Lines) -> Finding:
    evidence = tuple(Evidence(number, line[:_SHOWN_CHARACTERS]) for number, line in sorted(lines))
    extension = next(iter(describe(detected).extensions), None)
    path = file.entry.path
    return Finding(path, file.expected, detected, round(confidence, 4), evidence, extension)
