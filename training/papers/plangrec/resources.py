"""Start-up time, steady-state time and memory, by the method of the paper's section 4.6."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plangrec_core import Detector
from plangrec_core.inference.devices import Device

from ...evaluation.speed.timing import time_process
from ...tables import markdown_table

_INPUTS = {"one line": 1, "two lines": 2}
_BATCHES = (1, 1000)
_RESAMPLES = 10_000


def measure_resources(model: Path, device: Device, repeats: int) -> str:
    """Return a Markdown table. Each figure is the mean of `repeats` new processes."""
    Detector(device, model)  # A bad bundle or device is reported here, not by a probe.

    def probe(lines: int, batch: int) -> NDArray[np.float64]:
        command = [sys.executable, "-m", f"{__package__}.probe", model, device, lines, batch]
        runs = (time_process(list(map(str, command))) for _ in range(repeats))
        rows = [[run.clock, run.megabytes, *map(float, output.split())] for run, output in runs]
        return np.transpose(rows)

    rows = []
    for name, lines in _INPUTS.items():
        seconds, megabytes = probe(lines, 0)
        rows += [_row(f"Start-up, {name}, s", seconds), _row(f"Memory, {name}, MB", megabytes)]
        for batch in _BATCHES:
            _, _, seconds, steady = probe(lines, batch)
            note = "" if steady.all() else f" ({repeats - steady.sum():.0f} never settled)"
            rows.append(_row(f"Steady state, {name}, batch of {batch}, ms{note}", 1000 * seconds))
    return markdown_table(["Measure", "Mean", "95% interval"], rows)


def _row(measure: str, values: NDArray[np.float64]) -> list[str]:
    means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return [measure, f"{values.mean():.3f}", f"{low:.3f} to {high:.3f}"]
