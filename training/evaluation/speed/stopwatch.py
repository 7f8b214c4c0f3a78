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

import psutil

_SECONDS_BETWEEN_READINGS = 0.2


def _tree_bytes(pid: int) -> int:
    """Return the memory of a process and its descendants, counting shared pages once."""
    total = 0
    with suppress(psutil.Error):  # A process may end at any moment.
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)  # Only Linux shares the pages out.
    return total


def main(output: str, *command: str) -> None:
    readings = [0]

    def watch(pid: int) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_READINGS)
            readings.append(_tree_bytes(pid))

    with open(output, "wb") as stream:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=stream)
        threading.Thread(target=watch, args=[child.pid], daemon=True).start()
        status = child.wait()
        clock = time.perf_counter() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    # The system's own peak is exact, but covers one process and not its workers with it.
    peak = max(used.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *readings)
    print(json.dumps([status, clock, used.ru_utime + used.ru_stime, peak / 1e6]))


if __name__ == "__main__":
    main(*sys.argv[1:])
