"""What each line of a text is, given the lines around it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..inference.model import Model
from ..languages import describe, family_of
from ..policy import Policy
from ..results import Detection, LineDetection, Reason, Segment, SegmentKind
from ..text.layout import ENCLOSURE_UNIT, Enclosure, LaidOut, lay_out
from ..text.lines import MAX_LINES, visible_lines
from .runs import best_runs
from .segments import cut_laid_out
from .wholes import judge_texts

# No one line, however odd, outweighs more than a few ordinary ones.
_LEAST_PROBABILITY = 0.01
_CHANGE_COST = 5.0
_BARE_CONFIDENCE = 0.95


class _Label(NamedTuple):
    language: str | None
    confidence: float
    reason: Reason | None


def label_lines(model: Model, policy: Policy, text: str) -> list[LineDetection]:
    """Give each line its segment's answer, or that of the code embedded where it stands."""
    laid_out = lay_out(visible_lines(text), MAX_LINES)
    if not laid_out.lines:
        return []
    [whole] = judge_texts(model, policy, [text], top=1)
    labels: list[_Label] = []
    for segment in cut_laid_out(model, policy, [laid_out])[0]:
        places = slice(len(labels), bisect_right(laid_out.numbers, segment.end))
        label = _label_of(segment, whole)
        labels += [label] * (places.stop - places.start)
        if segment.kind is SegmentKind.CODE and label.language:
            for own, guest in _guests(model, policy, laid_out, places, label.language):
                labels[own] = [_of(guest)] * (own.stop - own.start)
    return [
        LineDetection(number, line, *label)
        for number, line, label in zip(laid_out.numbers, laid_out.lines, labels, strict=True)
    ]


def _label_of(segment: Segment, whole: Detection) -> _Label:
    if segment.kind is not SegmentKind.CODE:
        is_page = whole.language and describe(whole.language).prose
        return _of(whole) if is_page else _Label(None, segment.confidence, Reason.NOT_CODE)
    # The whole text knows best whether this is JavaScript or TypeScript.
    if whole.language and family_of(segment.language or whole.language) == family_of(
        whole.language
    ):
        return _of(whole)
    if segment.language:
        return _Label(segment.language, segment.confidence, None)
    reason = Reason.TOO_SHORT if whole.reason is Reason.TOO_SHORT else Reason.UNCERTAIN
    return _Label(None, whole.confidence, reason)


def _of(found: Detection) -> _Label:
    return _Label(found.language, found.confidence, found.reason)


def _guests(
    model: Model, policy: Policy, text: LaidOut, places: slice, host: str
) -> Iterator[tuple[slice, Detection]]:
    """Yield the stretches that are surely in a language which the host often holds.

    One that a string or an element encloses is expected. Any other has to stand out by itself.
    """
    families = list(dict.fromkeys(map(family_of, (host, *describe(host).embeds))))
    members = [[family_of(label) == family for family in families] for label in model.bundle.labels]
    shares = model.judge_lines(text.lines[places])[0] @ np.array(members, np.float32)
    scores = np.log(shares + _LEAST_PROBABILITY)
    enclosures = [code // ENCLOSURE_UNIT for code in text.layout[places]]
    scores[np.flatnonzero(enclosures), 1:] = -np.inf
    candidates = [
        (run.places, _BARE_CONFIDENCE) for run in best_runs(scores, _CHANGE_COST) if run.state
    ]
    start = 0
    for enclosure, run in groupby(enclosures):
        end = start + len(list(run))
        if enclosure in (Enclosure.STRING, Enclosure.ELEMENT):
            candidates.append((slice(start, end), 0))
        start = end
    stretches = [slice(places.start + own.start, places.start + own.stop) for own, _ in candidates]
    found = judge_texts(model, policy, map(text.source, stretches), top=1)
    for stretch, (_, least), guest in zip(stretches, candidates, found, strict=True):
        if (
            guest.language
            and family_of(guest.language) in families[1:]
            and guest.confidence >= least
        ):
            yield stretch, guest
