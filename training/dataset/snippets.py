"""Cuts documents into the snippets that people paste, for the meta-model and for calibration."""

from collections.abc import Iterator
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plangrec_core.languages import TEXT
from plangrec_core.text.line_kinds import MIN_VALID_LENGTH, LineKind, classify_lines
from plangrec_core.text.lines import extract, trimmed_lines

from ..corpus.documents import Document
from .augment.superset_forms import SUPERSETS, with_a_decisive_line
from .sampling import Sampler
from .splits import Dataset, Documents
from .taught_lines import is_own_line, taught_label

_LENGTHS = (1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5, 5, 5, 7, 10, 10, 14, 20, 35, 70, 10_000)
_WHOLE_EXCERPT_SHARE = 0.7
_VALID_ONLY_SHARE = 0.35
_FROM_THE_TOP_SHARE = 0.1
_DECISIVE_SHARE = 0.3
_DECISIVE_LINES = 20
_ELISION_SHARE = 0.04
_OUTPUT_SHARE = 0.04


class Snippet(NamedTuple):
    """The lines that the core would judge, and their label."""

    label: str
    lines: list[str]


def draw_snippets(
    dataset: Dataset,
    documents: Documents,
    chosen: NDArray[np.bool_],
    count: int,
    random: np.random.Generator,
) -> Iterator[Snippet]:
    """Yield about `count` snippets of the chosen documents."""
    records = documents.records
    chosen = chosen & (dataset.targets(records) >= 0)
    if not chosen.any():
        return
    sampler = Sampler(records, chosen, dataset.stored_labels, records["lines"] ** 0.8)
    outputs = np.intersect1d(documents.select(TEXT), np.flatnonzero(chosen))
    for index, draws in groupby(sampler.draw(count, random).tolist()):
        cutter = _Cutter(documents[index], random)
        for _ in draws:
            if not (lines := cutter.cut()) or cutter.label not in dataset.labels:
                continue
            label = cutter.label
            decisive = SUPERSETS.get(label) in dataset.labels and len(lines) <= _DECISIVE_LINES
            if decisive and random.random() < _DECISIVE_SHARE:
                seeded = Random(random.random())
                if changed := with_a_decisive_line(lines, label, seeded):
                    label, lines = SUPERSETS[label], changed
            if len(lines) > 3 and random.random() < _ELISION_SHARE:
                lines.insert(random.integers(len(lines)), "...")
            if len(lines) > 3 and len(outputs) and random.random() < _OUTPUT_SHARE:
                output = documents[int(random.choice(outputs))].text
                lines += output.split("\n")[: len(lines) // 2]
            yield Snippet(label, extract("\n".join(lines)).lines)


class _Cutter:
    """Cuts stretches out of one document."""

    def __init__(self, document: Document, random: np.random.Generator) -> None:
        self.label = taught_label(document)
        self._random = random
        self._is_excerpt = document.kind != "file"
        self._lines = list(filter(None, trimmed_lines(document.text)))
        self._is_transcript = extract(document.text).transcript
        self._is_code = [
            kind is LineKind.CODE and is_own_line(line, self.label)
            for line, kind in zip(self._lines, classify_lines(self._lines, self.label), strict=True)
        ]
        self._valid = [
            line
            for line, is_code in zip(self._lines, self._is_code, strict=True)
            if is_code and len(line) >= MIN_VALID_LENGTH
        ]

    def cut(self) -> list[str]:
        """Return a stretch that shows the document's language, or nothing."""
        random = self._random
        if self._is_transcript or (self._is_excerpt and random.random() < _WHOLE_EXCERPT_SHARE):
            return list(self._lines)
        length = _LENGTHS[random.integers(len(_LENGTHS))]
        if length == 1 or random.random() < _VALID_ONLY_SHARE:
            return self._valid[self._window(len(self._valid), length)]
        window = self._window(len(self._lines), length)
        return self._lines[window] if any(self._is_code[window]) else []

    def _window(self, available: int, length: int) -> slice:
        from_the_top = length > 1 and self._random.random() < _FROM_THE_TOP_SHARE
        start = 0 if from_the_top else int(self._random.integers(max(available - length, 0) + 1))
        return slice(start, start + length)
