"""One process of the resource measurements: `python -m ... MODEL DEVICE LINES BATCH`.

With a batch of zero it predicts once and ends. Otherwise it prints the seconds that one input takes
in the steady state, and whether that state was reached.
"""

import statistics
import sys
import time
from typing import cast

from plangrec_core import Detector
from plangrec_core.inference.devices import Device

_WINDOW = 10
_STEADY_VARIATION = 0.02
_MAX_PREDICTIONS = 30


def _probe(model: str, device: Device, lines: int, batch: int) -> str:
    detector = Detector(device, model)
    # Equal lines would be judged only once.
    texts = [
        "\n".join(f"total_{number} = compute(items[{line}], limit);" for line in range(lines))
        for number in range(max(batch, 1))
    ]
    if not batch:
        detector.detect(texts[0])
        return ""
    times: list[float] = []
    steady = False
    while not steady and len(times) < _MAX_PREDICTIONS:
        started = time.perf_counter()
        detector.detect_many(texts)
        times.append(time.perf_counter() - started)
        last = times[-_WINDOW:]
        mean = statistics.mean(last)
        steady = len(last) == _WINDOW and statistics.stdev(last) < _STEADY_VARIATION * mean
    return f"{mean / batch} {steady:d}"


if __name__ == "__main__":
    print(_probe(sys.argv[1], cast(Device, sys.argv[2]), *map(int, sys.argv[3:])))
