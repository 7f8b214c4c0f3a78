"""The author's few words that touch bare code, and that a segment of code tends to take in.

`any ideas` and `import os` have the same shape, so the detector judges each such line by itself.
Losing a line of code is worse than keeping a remark, so a doubtful line stays.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from plangrec_core import Detection, Segment, SegmentKind
from plangrec_core.languages import TEXT, describe, family_of

_WORD = r"[^\W\d_]++(?:['\u2019][^\W\d_]++)?"
_CHAT = r"<(?:@[!&]?|a?:\w++:)\d++>|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]++"
_OPENING = rf"(?:{_WORD}(?:(?:\(\)|\d++)(?= [a-z;]))?|\^++|{_CHAT})"
# A bracket or a semicolon that stands between words is being talked about.
_LATER = rf"(?:{_OPENING}|\d++|[;){{}}](?= [a-z])|:[()])"
_WORDS = re.compile(rf"{_OPENING}(?:,? {_LATER})*+(?: ?[?!]++|\.++)?\s*+")
_SURELY_TALK = re.compile(rf"(?:\?|{_CHAT})\s*+$|^\^")
_MENTIONS = re.compile(r"^(?:<@[!&]?\d++>,? )++")
# Keywords that many languages share, one in capitals, a name in camel case, or `limit 10`.
_OPENS_AS_CODE = re.compile(
    r"(?i:end|(?:return|next|loop|done|exit|else|pass|break|begin|select|import|from|package"
    r"|module|class|public|private|function|where|having|(?:order|group) by)\b)"
    r"|[A-Z]{2,}+\b|[A-Za-z][a-z]*+[A-Z][a-z]|\w++ \d++$"
)
_OPENS_A_BODY = re.compile(r"[\s{.(]")
_MOST_LINES = 3
_LEAST_SHARE_OF_CODE = 0.02
_TEXT_TO_CODE = 3


def is_only_words(row: str) -> bool:
    """Tell whether a line has none of the punctuation that only code has."""
    return bool(_WORDS.fullmatch(row))


def possible_remarks(rows: Sequence[str], segments: Iterable[Segment]) -> list[str]:
    """Return the texts that `without_remarks` needs detections for."""
    texts = []
    for segment in segments:
        if places := [place for edge in _edges(rows, segment) for place in edge]:
            texts += [_inside(rows, segment), *(rows[place] for place in places)]
    return list(dict.fromkeys(texts))


def without_remarks(
    rows: Sequence[str], segments: Iterable[Segment], detections: Mapping[str, Detection]
) -> Iterator[Segment]:
    """Yield the segments, those of code without the remarks at their ends."""
    for above, segment in pairwise([None, *segments]):
        if segment is None or (above and _is_taken_for_output(rows, above, segment)):
            continue
        edges = list(filter(None, _edges(rows, segment)))
        # The remarks themselves may be why the segment has no language.
        language = detections[_inside(rows, segment)].language if edges else None
        remarks = {
            place for edge in edges for place in _leading_remarks(rows, edge, language, detections)
        }
        if remarks:
            kept = [place for place in _filled(rows, segment) if place not in remarks]
            yield replace(segment, start=kept[0] + 1, end=kept[-1] + 1, language=language)
        else:
            yield segment


def _is_taken_for_output(rows: Sequence[str], above: Segment, segment: Segment) -> bool:
    """Tell one line of chat, straight after a program, from what the program printed."""
    row = rows[segment.start - 1]
    return (
        segment.kind is SegmentKind.OUTPUT
        and above.end + 1 == segment.start == segment.end
        and _is_program(above.language)
        and not rows[above.start - 1].startswith((">", "In ["))
        and is_only_words(row)
        and (bool(_SURELY_TALK.search(row)) or (row[0].islower() and " " in row.strip()))
    )


def _is_program(language: str | None) -> bool:
    """Any word may be a command, or a keyword of a language that the model lacks."""
    row = describe(language) if language else None
    return row is not None and not (row.prose or row.post_role == "commands")


def _inside(rows: Sequence[str], segment: Segment) -> str:
    edges = {place for edge in _edges(rows, segment) for place in edge}
    return "\n".join(rows[place] for place in _filled(rows, segment) if place not in edges)


def _filled(rows: Sequence[str], segment: Segment) -> list[int]:
    return [place for place in range(segment.start - 1, segment.end) if rows[place].strip()]


def _edges(rows: Sequence[str], segment: Segment) -> list[list[int]]:
    """Return the places of the wordy lines at each end of some code, from the outside in."""
    if segment.kind is not SegmentKind.CODE:
        return []
    places = _filled(rows, segment)
    code = [place for place in places if not is_only_words(rows[place])]
    if not code:
        return []
    names = {name for place in code for name in re.findall(r"\w+", rows[place])}

    def may_be_remark(place: int) -> bool:
        row = _MENTIONS.sub("", rows[place]).strip()
        return not (_OPENS_AS_CODE.match(row) or row in names)

    above, below = places[: places.index(code[0])], places[: places.index(code[-1]) : -1]
    if _OPENS_A_BODY.match(rows[code[0]]):
        above = above[:-1]
    return [list(takewhile(may_be_remark, edge[:_MOST_LINES])) for edge in (above, below)]


def _leading_remarks(
    rows: Sequence[str],
    edge: Sequence[int],
    language: str | None,
    detections: Mapping[str, Detection],
) -> Iterator[int]:
    return takewhile(lambda at: _is_remark(rows[at], language, detections[rows[at]]), edge)


def _is_remark(row: str, language: str | None, alone: Detection) -> bool:
    if _SURELY_TALK.search(row):
        return True
    if language is None or not _is_program(language):
        return False
    shares = dict(alone.candidates)
    as_code = sum(shares[other] for other in shares if family_of(other) == family_of(language))
    return as_code < max(_LEAST_SHARE_OF_CODE, shares.get(TEXT, 0) / _TEXT_TO_CODE)
