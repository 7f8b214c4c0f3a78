"""A text cut into prose, code and output."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..inference.model import LineRoles, Model
from ..policy import Policy
from ..results import Detection, Segment
from ..text.excerpts import Excerpts
from ..text.layout import LaidOut, lay_out
from ..text.lines import MAX_CHARACTERS, visible_lines
from .cuts import CODE, KINDS, OUTPUT, PROSE, kind_shares, likeliest_kinds
from .neighbours import Judge, parted
from .remarks import Edges, edges_of
from .runs import Run
from .wholes import judge_texts

MAX_SEGMENTED_LINES = 20_000
"""Not counting blank ones."""

_CANDIDATES = 8


def cut_texts(model: Model, policy: Policy, texts: Iterable[str]) -> list[list[Segment]]:
    """Return each text's segments, or raise InputError if one is too long."""
    found: list[list[Segment]] = []
    for taken in _in_passes(map(_whole, texts), model.lines_per_pass):
        cut = iter(cut_laid_out(model, policy, [text for text in taken if text.lines]))
        found += [next(cut) if text.lines else [] for text in taken]
    return found


def cut_laid_out(model: Model, policy: Policy, texts: Sequence[LaidOut]) -> list[list[Segment]]:
    """Do the same for texts of one or more lines each."""
    roles = model.judge_roles(Excerpts(text.excerpt for text in texts)) if texts else []
    cuts = [_Cut(text, own) for text, own in zip(texts, roles, strict=True)]

    detections: dict[str, Detection] = {}

    def judge(sources: Iterable[str]) -> dict[str, Detection]:
        new = [source for source in dict.fromkeys(sources) if source not in detections]
        detections.update(zip(new, judge_texts(model, policy, new, _CANDIDATES), strict=True))
        return detections

    edges = [(cut, own) for cut in cuts for own in cut.edges()]
    judge(source for _, own in edges for source in own.texts)
    for cut, own in edges:
        for place, probability in own.remarks(detections):
            cut.make_prose(place, probability)
    judge(source for cut in cuts for source in cut.code())
    return [list(cut.segments(judge)) for cut in cuts]


class _Cut:
    """One text, while its lines' kinds are being settled."""

    def __init__(self, text: LaidOut, roles: LineRoles) -> None:
        self._text = text
        self._shares = kind_shares(roles)
        self._kinds: NDArray[np.intp] = likeliest_kinds(roles)

    def edges(self) -> Iterator[Edges]:
        numbers, runs = self._text.numbers, list(self._runs())
        rows = [self._text.visible[number - 1] for number in numbers]
        for (kind, places), below in zip_longest(runs, runs[1:]):
            if kind == CODE:
                end = places.stop
                one_line = below == Run(OUTPUT, slice(end, end + 1))
                yield edges_of(rows, places, one_line and numbers[end] == numbers[end - 1] + 1)

    def make_prose(self, place: int, probability: float) -> None:
        self._kinds[place], self._shares[place, PROSE] = PROSE, probability

    def code(self) -> Iterator[str]:
        return (self._text.source(places) for kind, places in self._runs() if kind == CODE)

    def segments(self, judge: Judge) -> Iterator[Segment]:
        def detection(places: slice) -> Detection:
            source = self._text.source(places)
            return judge([source])[source]

        numbers = self._text.numbers
        for kind, run in self._runs():
            for places in parted(self._text, run, detection(run), judge) if kind == CODE else [run]:
                language, confidence = None, round(float(self._shares[places, kind].mean()), 4)
                if kind == CODE and (found := detection(places)).language:
                    language, confidence = found.language, found.confidence
                start, end = numbers[places.start], numbers[places.stop - 1]
                yield Segment(start, end, KINDS[kind], language, confidence)

    def _runs(self) -> Iterator[Run]:
        start = 0
        for kind, lines in groupby(self._kinds.tolist()):
            yield Run(kind, slice(start, start := start + len(list(lines))))


def _in_passes(texts: Iterable[LaidOut], lines: int) -> Iterator[list[LaidOut]]:
    """Group so few texts at a time that memory stays level."""
    taken, room = [], lines
    for text in texts:
        taken.append(text)
        room -= len(text.lines) or 1
        if room <= 0:
            yield taken
            taken, room = [], lines
    yield taken


def _whole(text: str) -> LaidOut:
    laid_out = lay_out(visible_lines(text), MAX_SEGMENTED_LINES + 1)
    if len(text) > MAX_CHARACTERS or len(laid_out.lines) > MAX_SEGMENTED_LINES:
        raise InputError(
            f"too long to cut into segments: the limits are {MAX_CHARACTERS:,} characters "
            f"and {MAX_SEGMENTED_LINES:,} lines that are not blank"
        )
    return laid_out
