"""Speed and memory of the detector on one core. Run it on a quiet Linux machine."""

import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from plangrec_core import Detector
from plangrec_core.lines import trimmed_lines
from plangrec_core.valid_lines import valid_lines

from .dataset import Dataset
from .evaluation_sets import line_set

_LINES = 50_000
_REPEATS = 7
_SNIPPET_LINES = 5
_SNIPPETS = 500
# A child's peak memory starts from its parent's, so a small go-between starts the command.
_PEAK_KIB = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def measure_speed(lines: list[str], model: Path | None) -> Iterator[str]:
    """Yield one line of report for each measure. Each time is a median."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    detector = Detector("cpu", model)
    seconds = _median_seconds(lambda: detector.detect_many(lines))
    yield f"detect_many, {len(lines):,} one-line inputs: {len(lines) / seconds:,.0f} lines/s"

    snippets = [
        "\n".join(lines[start : start + _SNIPPET_LINES])
        for start in range(0, len(lines), _SNIPPET_LINES)
    ]
    seconds = _median_seconds(lambda: detector.detect_many(snippets))
    yield f"detect_many, five-line inputs: {len(lines) / seconds:,.0f} lines/s"
    few = snippets[:_SNIPPETS]
    seconds = _median_seconds(lambda: [detector.detect(snippet) for snippet in few])
    yield f"detect, one five-line input: {1000 * seconds / len(few):.2f} ms"

    script = str(Path(sysconfig.get_path("scripts"), "plangrec"))
    command = [script, "detect", "--device=cpu", f"--text={snippets[0]}"]
    command += [f"--model={model}"] if model else []
    seconds = _median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    peak = int(subprocess.check_output([sys.executable, "-c", _PEAK_KIB, *command])) * 1024
    yield f"cold plangrec detect: {seconds:.2f} s, {peak / 1e6:.0f} MB at its peak"


def standard_library_lines() -> list[str]:
    """Return distinct valid lines of real code that every machine has."""
    lines: dict[str, None] = {}
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        text = path.read_text("utf-8", "replace")
        lines |= dict.fromkeys(valid_lines(trimmed_lines(text), "python"))
    return list(lines)[:_LINES]


def dataset_lines(dataset: Dataset) -> list[str]:
    """Return distinct valid lines of the 21 languages, in runs of five, from validation owners."""
    runs = line_set(dataset, "validation", _SNIPPET_LINES, seed=0)
    Random(0).shuffle(runs)
    return list(dict.fromkeys(line for run in runs for line in run.text.split("\n")))[:_LINES]


def _median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)
