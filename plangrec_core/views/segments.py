"""A text cut into prose, code and output."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from ..errors import InputError
from ..inference.model import Model
from ..policy import Policy
from ..results import Segment, SegmentKind
from ..text.layout import LaidOut, lay_out
from ..text.lines import MAX_CHARACTERS, visible_lines
from .runs import best_runs
from .wholes import in_passes, judge_texts

MAX_SEGMENTED_LINES = 20_000
"""Not counting blank ones."""

_KINDS = list(SegmentKind)
_CHANGE_COST = 1.5


def cut_texts(model: Model, policy: Policy, texts: Iterable[str]) -> list[list[Segment]]:
    """Return each text's segments, or raise InputError if one is too long."""
    cut = in_passes(model, map(_whole, texts), partial(cut_laid_out, model, policy))
    return [segments or [] for segments in cut]


def cut_laid_out(model: Model, policy: Policy, texts: Sequence[LaidOut]) -> list[list[Segment]]:
    """Do the same for texts of one or more lines each."""
    scores = model.judge_kinds([text.excerpt for text in texts])
    runs = [best_runs(own, _CHANGE_COST) for own in scores]
    code = (
        text.source(run.places)
        for text, own in zip(texts, runs, strict=True)
        for run in own
        if _KINDS[run.state] is SegmentKind.CODE
    )
    detections = iter(judge_texts(model, policy, code, top=1))
    cut: list[list[Segment]] = [[] for _ in texts]
    for segments, text, own_runs, own_scores in zip(cut, texts, runs, scores, strict=True):
        for state, places in own_runs:
            language, confidence = None, round(float(np.exp(own_scores[places, state]).mean()), 4)
            if _KINDS[state] is SegmentKind.CODE and (found := next(detections)).language:
                language, confidence = found.language, found.confidence
            start, end = text.numbers[places.start], text.numbers[places.stop - 1]
            segments.append(Segment(start, end, _KINDS[state], language, confidence))
    return cut


def _whole(text: str) -> LaidOut:
    laid_out = lay_out(visible_lines(text), MAX_SEGMENTED_LINES + 1)
    if len(text) > MAX_CHARACTERS or len(laid_out.lines) > MAX_SEGMENTED_LINES:
        raise InputError(
            f"too long to cut into segments: the limits are {MAX_CHARACTERS:,} characters "
            f"and {MAX_SEGMENTED_LINES:,} lines that are not blank"
        )
    return laid_out
