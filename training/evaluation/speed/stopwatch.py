"""Runs a command and prints its exit status, clock time, CPU time and peak memory, as JSON.

It is a small script apart because a child's peak memory starts from its parent's.
Usage: stopwatch.py OUTPUT_FILE COMMAND...
"""

import json
import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_SECONDS_BETWEEN_READINGS = 0.2


def _tree_kibibytes(pid: str) -> int:
    """Return the memory of a process and its descendants, counting shared pages once."""
    total = 0
    with suppress(OSError, IndexError):  # A process may end at any moment.
        process = Path("/proc", pid)
        total += int((process / "smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
        for children in process.glob("task/*/children"):
            total += sum(map(_tree_kibibytes, children.read_text().split()))
    return total


def main(output: str, *command: str) -> None:
    readings = [0]

    def watch(pid: int) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_READINGS)
            readings.append(_tree_kibibytes(str(pid)))

    with open(output, "wb") as stream:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=stream)
        threading.Thread(target=watch, args=[child.pid], daemon=True).start()
        status = child.wait()
        clock = time.perf_counter() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    # The system's own peak is exact, but covers one process and not its workers with it.
    peak = max(used.ru_maxrss * (1 if sys.platform == "darwin" else 1024), max(readings) * 1024)
    print(json.dumps([status, clock, used.ru_utime + used.ru_stime, peak / 1e6]))


if __name__ == "__main__":
    main(*sys.argv[1:])
