"""The two networks of a bundle, run in batches: lines in, calibrated probabilities out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .bundle import LINE_MODEL_FILE, META_MODEL_FILE, Bundle
from .components import ENCODERS, EXTRACTORS, META_FEATURES
from .devices import CUDA, Device, open_session
from .errors import DeviceError, ModelError
from .meta_features import Floats

# Small batches stay in a CPU's cache; a GPU wants few, large ones.
_CPU_BATCH_LINES = 64
_GPU_BATCH_LINES = 4096


def index_lines(
    inputs: Sequence[Sequence[str]],
) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    """Return the distinct lines, each input line's place among them, and each input's size."""
    places: dict[str, int] = {}
    rows = [places.setdefault(line, len(places)) for lines in inputs for line in lines]
    return list(places), np.array(rows, np.intp), np.array(list(map(len, inputs)), np.intp)


def softmax(logits: Floats) -> Floats:
    """Turn each row of scores into probabilities."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=1, keepdims=True)
    return probabilities


class Model:
    """A loaded bundle. It holds no state between calls, so threads may share it."""

    def __init__(self, folder: Path, device: Device, threads: int) -> None:
        self.folder = folder
        self.bundle = Bundle.load(folder)
        self.extract = EXTRACTORS[self.bundle.components.extractor]
        self._encode = ENCODERS[self.bundle.components.encoder]
        self._summarise = META_FEATURES[self.bundle.components.meta_features]
        try:
            self._line = open_session(
                self.bundle.read_graph(folder, LINE_MODEL_FILE), device, threads
            )
            self.provider: str = self._line.get_providers()[0]
            self._meta = open_session(
                self.bundle.read_graph(folder, META_MODEL_FILE),
                "cuda" if self.provider == CUDA else "cpu",
                threads,
            )
        except (DeviceError, ModelError):
            raise
        except Exception as error:  # ONNX Runtime's errors share no narrower base class.
            cause = str(error).partition("\n")[0]
            raise ModelError(f"model {folder}: ONNX Runtime cannot load it ({cause})") from error
        for session in (self._line, self._meta):
            if session.get_outputs()[0].shape[-1] != len(self.bundle.labels):
                raise ModelError(f"model {folder} is damaged: its labels do not fit its graphs")

    def judge_lines(self, lines: Sequence[str]) -> tuple[Floats, NDArray[np.intp]]:
        """Return the line model's (lines, labels) probabilities and each line's token count."""
        probabilities = np.empty((len(lines), len(self.bundle.labels)), np.float32)
        if not lines:
            return probabilities, np.empty(0, np.intp)
        size = _GPU_BATCH_LINES if self.provider == CUDA else _CPU_BATCH_LINES
        batches, lengths = self._encode(lines, size)
        for batch, feed in batches:
            probabilities[batch] = self._line.run(None, feed)[0]
        return probabilities, lengths

    def judge_inputs(self, inputs: Sequence[Sequence[str]]) -> Floats:
        """Return calibrated (inputs, labels) log-odds for inputs of one or more lines each."""
        lines, rows, counts = index_lines(inputs)
        summaries = self._summarise(*self.judge_lines(lines), rows, counts)
        logits = self._meta.run(None, {"summaries": summaries})[0]
        return self.bundle.calibration.apply(logits, counts)
