"""Files a second and peak memory of `plangrec scan`, on copies of Python's standard library."""

import json
import os
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

_COPIES = (1, 10)
_SCAN = [sys.executable, "-c", "from plangrec_apps.cli.main import main; main()", "scan"]


def main() -> None:
    """Scan one copy and then ten, in a new process each, so that growth shows."""
    left_out = shutil.ignore_patterns("site-packages", "__pycache__", "*.so", "*.a")
    with tempfile.TemporaryDirectory() as folder:
        first = shutil.copytree(sysconfig.get_path("stdlib"), Path(folder, "0"), ignore=left_out)
        for copies in _COPIES:
            for number in range(1, copies):
                shutil.copytree(first, Path(folder, str(number)), copy_function=os.link)
            started = time.perf_counter()
            done = subprocess.run(
                [*_SCAN, folder, "--format=json", "--device=cpu"], stdout=subprocess.PIPE
            )
            seconds = time.perf_counter() - started
            files = json.loads(done.stdout)["files_scanned"]
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(
                f"{files} files in {seconds:.1f} s: {files / seconds:.0f} a second, {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()
