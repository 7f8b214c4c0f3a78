"""What each line of a text is, given the lines around it."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..inference.model import Model
from ..languages import describe, family_of
from ..policy import Policy
from ..results import Detection, LineDetection, Reason, SegmentKind
from ..text.layout import ENCLOSURE_UNIT, Enclosure, LaidOut, lay_out
from ..text.lines import MAX_LINES, visible_lines
from .runs import best_runs
from .segments import cut_laid_out
from .wholes import judge_texts

# No one line, however odd, outweighs more than a few ordinary ones.
_LEAST_PROBABILITY = 0.01
_CHANGE_COST = 5.0
_GUEST_CONFIDENCE = 0.95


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
        label = _Label(segment.language, segment.confidence, None)
        if segment.kind is not SegmentKind.CODE:
            is_page = whole.language and describe(whole.language).prose
            label = _of(whole) if is_page else label._replace(reason=Reason.NOT_CODE)
        elif whole.language and family_of(segment.language or whole.language) == family_of(
            whole.language
        ):
            label = _of(whole)
        elif not segment.language:
            label = _of(judge_texts(model, policy, [laid_out.source(places)], top=1)[0])
        labels += [label] * (places.stop - places.start)
        if segment.kind is SegmentKind.CODE and label.language:
            for own, guest in _guests(model, policy, laid_out, places, label.language):
                labels[own] = [_of(guest)] * (own.stop - own.start)
    return [
        LineDetection(number, line, *label)
        for number, line, label in zip(laid_out.numbers, laid_out.lines, labels, strict=True)
    ]


def _of(found: Detection) -> _Label:
    return _Label(found.language, found.confidence, found.reason)


def _guests(
    model: Model, policy: Policy, text: LaidOut, places: slice, host: str
) -> Iterator[tuple[slice, Detection]]:
    """Yield the stretches that are surely in a language which the host often holds."""
    families = list(dict.fromkeys(map(family_of, (host, *describe(host).embeds))))
    members = [[family_of(label) == family for family in families] for label in model.bundle.labels]
    shares = model.judge_lines(text.lines[places])[0] @ np.array(members, np.float32)
    scores = np.log(shares + _LEAST_PROBABILITY)
    enclosures = np.frombuffer(text.layout[places], np.uint8) // ENCLOSURE_UNIT
    scores[enclosures == Enclosure.COMMENT, 1:] = -np.inf
    stretches = [
        slice(places.start + run.places.start, places.start + run.places.stop)
        for run in best_runs(scores, _CHANGE_COST)
        if run.state
    ]
    found = judge_texts(model, policy, map(text.source, stretches), top=1)
    for stretch, guest in zip(stretches, found, strict=True):
        sure = guest.language and guest.confidence >= _GUEST_CONFIDENCE
        if sure and family_of(str(guest.language)) in families[1:]:
            yield stretch, guest
