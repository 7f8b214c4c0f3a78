"""The two networks of a bundle, run in batches: lines in, calibrated probabilities out."""

import hashlib
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import DeviceError, ModelError
from .bundle import LINE_MODEL_FILE, META_MODEL_FILE, Bundle
from .components import ENCODERS, EXTRACTORS, META_FEATURES
from .devices import CPU, CUDA, Device, LineSessions, cpu_session, first_line
from .meta_features import Floats

# Small batches stay in a CPU's cache; a GPU wants few, large ones.
_CPU_BATCH_LINES = 128
_GPU_BATCH_LINES = 2048
_CPU_PASS_LINES = 4096
_GPU_PASS_LINES = 16384
_META_BATCH_INPUTS = 512


def index_lines(
    inputs: Sequence[Sequence[str]],
) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """Return the distinct lines, each input line's place among them, and each input's size."""
    return *_distinct(list(chain.from_iterable(inputs))), np.fromiter(map(len, inputs), np.intp)


def softmax(logits: Floats) -> Floats:
    """Turn each row of scores into probabilities."""
    powers: Floats = np.exp(logits - np.maximum.reduce(logits, axis=1, keepdims=True))
    powers /= np.add.reduce(powers, axis=1, keepdims=True)
    return powers


class Model:
    """A loaded bundle. Threads may share it."""

    def __init__(self, folder: Path, device: Device, threads: int) -> None:
        self.folder = folder
        self.bundle = Bundle.load(folder)
        self.extract = EXTRACTORS[self.bundle.components.extractor]
        self._encode = ENCODERS[self.bundle.components.encoder]
        self._summarise = META_FEATURES[self.bundle.components.meta_features]
        for name in sorted({LINE_MODEL_FILE, META_MODEL_FILE, *self.bundle.files}):
            self._check(name)
        try:
            self._line = LineSessions(folder.absolute() / LINE_MODEL_FILE, device, threads)
            # Its input is made on the CPU and is many times larger than the line graph's output.
            self._meta = cpu_session(folder / META_MODEL_FILE, threads)
        except DeviceError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no narrower base class.
            cause = first_line(error)
            raise ModelError(f"model {folder}: ONNX Runtime cannot load it ({cause})") from error
        for session in (self._line.first, self._meta):
            if session.get_outputs()[0].shape[-1] != len(self.bundle.labels):
                raise ModelError(f"model {folder} is damaged: its labels do not fit its graphs")

    @property
    def provider(self) -> str:
        """The execution provider that large batches now run on."""
        return CUDA if self._line.gpu else CPU

    @property
    def lines_per_pass(self) -> int:
        """How many lines are best judged in one call."""
        return _GPU_PASS_LINES if self._line.gpu else _CPU_PASS_LINES

    def judge_lines(self, lines: Sequence[str]) -> tuple[Floats, NDArray[np.intp]]:
        """Return the line model's (lines, labels) probabilities and each line's token count."""
        if not lines:
            return np.empty((0, len(self.bundle.labels)), np.float32), np.empty(0, np.intp)
        session = self._line.choose(len(lines))
        if session is self._line.first and session is not self._line.gpu:
            return self._run_lines(session, lines, _CPU_BATCH_LINES)
        try:
            return self._run_lines(session, lines, _GPU_BATCH_LINES)
        except Exception as error:  # Usually another program has filled the GPU's memory.
            self._line.give_up_gpu(error)
            return self.judge_lines(lines)

    def judge_inputs(self, inputs: Sequence[Sequence[str]]) -> Floats:
        """Return calibrated (inputs, labels) log-odds for inputs of one or more lines each."""
        counts = np.fromiter(map(len, inputs), np.intp)
        return self.judge_joined(list(chain.from_iterable(inputs)), counts)

    def judge_joined(self, lines: list[str], counts: NDArray[np.intp]) -> Floats:
        """Do the same for inputs laid end to end: input i owns the next `counts[i]` lines."""
        distinct, rows = _distinct(lines)
        judged = self.judge_lines(distinct)
        logits = np.empty((len(counts), len(self.bundle.labels)), np.float32)
        for start in range(0, len(counts), _META_BATCH_INPUTS):
            inputs = slice(start, start + _META_BATCH_INPUTS)
            size = sum(counts[inputs].tolist())
            summaries = self._summarise(*judged, rows[:size], counts[inputs])
            logits[inputs] = self._meta.run(None, {"summaries": summaries})[0]
            rows = rows[size:]
        return self.bundle.calibration.apply(logits, counts)

    def _run_lines(
        self, session: Any, lines: Sequence[str], batch_size: int
    ) -> tuple[Floats, NDArray[np.intp]]:
        probabilities = np.empty((len(lines), len(self.bundle.labels)), np.float32)
        batches, lengths = self._encode(lines, batch_size)
        for batch, feed in batches:
            probabilities[batch] = session.run(None, feed)[0]
        return probabilities, lengths

    def _check(self, name: str) -> None:
        try:
            with (self.folder / Path(name).name).open("rb") as stream:
                checksum = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise ModelError(
                f"model {self.folder}: cannot read {name} ({error.strerror})"
            ) from error
        if checksum != self.bundle.files.get(name):
            raise ModelError(
                f"model {self.folder}: {name} is damaged (its checksum does not match)"
            )


def _distinct(lines: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    """Return the distinct lines, and each line's place among them."""
    distinct = list(dict.fromkeys(lines))
    if len(distinct) == len(lines):
        return lines, np.arange(len(lines))
    places = dict(zip(distinct, count()))
    return distinct, np.fromiter(map(places.__getitem__, lines), np.intp, len(lines))
