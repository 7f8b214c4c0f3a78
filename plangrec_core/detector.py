"""The detector that every front end uses."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from .errors import ModelError
from .inference.bundle import SHIPPED_MODEL, Bundle
from .inference.devices import Device
from .inference.meta_features import Floats
from .inference.model import Model
from .languages import OTHER, describe
from .policy import LanguageIds, Policy
from .results import Detection, LineDetection, Reason
from .text.lines import MAX_LINES, Excerpt, trimmed_lines

DEFAULT_TOP = 5

_BLANK = Detection(None, 0.0, Reason.TOO_SHORT, ())
# A line leans to its input's language, but one that is 20 times likelier elsewhere stands out.
_FOREIGN_LINE_PRIOR = 0.05
_LINE_THRESHOLD = 0.6


class Detector:
    """Tells what language a text is in. One instance can serve many threads.

    It pickles as its arguments, and a worker process loads the model once however often it is sent.

    Args:
        device: `cpu`, `cuda`, or `auto` for CUDA once a job proves large, if it loads.
        model: a bundle's folder, instead of the shipped model.
        threads: how many CPU threads one call may use.

    Raises:
        ModelError: the bundle is missing, damaged or too new.
        DeviceError: `cuda` was asked for and cannot run.
    """

    def __init__(
        self, device: Device = "auto", model: str | os.PathLike[str] | None = None, threads: int = 1
    ) -> None:
        self._model = Model(SHIPPED_MODEL if model is None else Path(model), device, threads)
        self._default_policy = Policy(self.bundle.labels, self.bundle.thresholds.answer, None, None)
        self._arguments = (device, None if model is None else os.path.abspath(model), threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (*self._arguments, tuple(sorted(self.bundle.files.values())))

    @property
    def bundle(self) -> Bundle:
        """The model's labels, thresholds and provenance."""
        return self._model.bundle

    @property
    def model_folder(self) -> Path:
        """Where the model was loaded from."""
        return self._model.folder

    @property
    def provider(self) -> str:
        """The ONNX Runtime execution provider that large batches now run on."""
        return self._model.provider

    @property
    def languages(self) -> list[str]:
        """The ids that can be candidates, hints or members of `only`."""
        return [label for label in self.bundle.labels if label != OTHER]

    def detect(
        self, text: str, hints: LanguageIds = None, only: LanguageIds = None, top: int = DEFAULT_TOP
    ) -> Detection:
        """Judge one text.

        Args:
            text: anything from one line to a whole file; long texts are sampled.
            hints: expected languages. They settle close calls and never overrule clear evidence.
            only: choose among these ids alone.
            top: how many candidates to list.

        Raises:
            UnknownLanguageError: `hints` or `only` names a language that the model lacks.
        """
        return self.detect_many([text], hints, only, top)[0]

    def detect_many(
        self,
        texts: Iterable[str],
        hints: LanguageIds = None,
        only: LanguageIds = None,
        top: int = DEFAULT_TOP,
    ) -> list[Detection]:
        """Judge each text as `detect` would, in order and much faster."""
        if isinstance(texts, str):
            raise TypeError("detect_many takes several texts; use detect for one")
        if top < 1:
            raise ValueError("top must be at least 1")
        policy = self._policy(hints, only)
        detections: list[Detection] = []
        remaining = map(self._model.extract, texts)
        while judged := self._judge_some(remaining, policy, top):
            detections += judged
        return detections

    def detect_lines(
        self, text: str, hints: LanguageIds = None, only: LanguageIds = None
    ) -> list[LineDetection]:
        """Say what each of the first 2,000 non-blank lines looks like, given the whole text."""
        policy = self._policy(hints, only, _LINE_THRESHOLD)
        numbered = (item for item in enumerate(trimmed_lines(text), 1) if item[1])
        lines = dict(islice(numbered, MAX_LINES))
        if not lines:
            return []
        excerpts = [Excerpt([line], transcript=False) for line in lines.values()]
        excerpt = self._model.extract(text)
        whole = policy.probabilities(self._model.judge_inputs([excerpt.lines]))
        alone = self._model.judge_inputs([[line] for line in lines.values()])
        if len(lines) > 1:
            alone += np.log(whole + _FOREIGN_LINE_PRIOR)
        detections = policy.decide(policy.probabilities(alone), excerpts, top=1)
        # A line of plain C is at home in C++, not embedded in it.
        host = self._policy(hints, only).decide(whole, [excerpt], top=1)[0].language
        at_home = {base: host} if host and (base := describe(host).extends) else {}
        return [
            LineDetection(
                number,
                line,
                found.language and at_home.get(found.language, found.language),
                found.confidence,
                found.reason,
            )
            for (number, line), found in zip(lines.items(), detections, strict=True)
        ]

    def line_probabilities(self, lines: Sequence[str]) -> Floats:
        """Return the line model's raw view of trimmed lines: a column for each bundle label."""
        return self._model.judge_lines(lines)[0]

    def _judge_some(self, excerpts: Iterator[Excerpt], policy: Policy, top: int) -> list[Detection]:
        """Judge the next excerpts: so few that working memory does not grow with their number."""
        limit = self._model.lines_per_pass
        lines: list[str] = []
        sizes: list[int] = []
        transcripts: list[bool] = []
        for own_lines, transcript in excerpts:
            sizes.append(len(own_lines))
            if own_lines:
                lines += own_lines
                transcripts.append(transcript)
                if len(lines) >= limit:
                    break
        if not lines:
            return [_BLANK] * len(sizes)
        counts = np.fromiter(filter(None, sizes), np.intp, len(transcripts))
        lengths = np.fromiter(map(len, lines), np.intp, len(lines))
        characters = np.add.reduceat(lengths, counts.cumsum() - counts)
        probabilities = policy.probabilities(self._model.judge_joined(lines, counts))
        judged = policy.decide_all(probabilities, characters, transcripts, top)
        if len(judged) == len(sizes):
            return judged
        filled = iter(judged)
        return [next(filled) if size else _BLANK for size in sizes]

    def _policy(
        self, hints: LanguageIds, only: LanguageIds, threshold: float | None = None
    ) -> Policy:
        if not hints and only is None and threshold is None:
            return self._default_policy
        return Policy(self.bundle.labels, threshold or self.bundle.thresholds.answer, hints, only)


@lru_cache(maxsize=4)
def _restore(
    device: Device, model: str | None, threads: int, checksums: tuple[str, ...]
) -> Detector:
    detector = Detector(device, model, threads)
    if tuple(sorted(detector.bundle.files.values())) != checksums:
        raise ModelError(f"model {detector.model_folder} is not the one that the sender loaded")
    return detector
