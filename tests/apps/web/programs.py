"""Outside programs that tests need, and the real server as a process."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

RUN_MAIN = "from plangrec_apps.cli.main import main; main()"
PLANGREC = [sys.executable, "-c", RUN_MAIN]


def unavailable(reason):
    """Skip, except in CI, which is meant to have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or unavailable(f"{names[0]} is not on PATH")


def run_without(module, *arguments):
    """Run plangrec in a Python that cannot import a module."""
    code = f"import sys; sys.modules[{module!r}] = None; {RUN_MAIN}"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


@contextmanager
def running_server(port=0):
    """Yield the process of `plangrec serve` and its URL."""
    command = [*PLANGREC, "serve", f"--port={port}", "--device=cpu"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            announcement = process.stderr.readline()
            url = re.search(r"http://\S+", announcement)
            assert url, announcement + process.stderr.read()
            yield process, url[0]
        finally:
            process.kill()
