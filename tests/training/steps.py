"""Runs `plangrec-train` within the test's process."""

from contextlib import contextmanager
from unittest.mock import patch

from click.testing import CliRunner

from plangrec_training.cli import main
from plangrec_training.model import checkpoints

# With a third of these lines, some seeds leave a kind of line unlearnt.
LINE_OPTIONS = ["--lines=40000", "--fold-lines=20000", "--folds=2", "--width=16", "--hidden=8"]


def train(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@contextmanager
def interrupted_at_round(number):
    real_hash = checkpoints.stable_hash

    def interrupt(text):
        if text.endswith(f":{number}"):
            raise KeyboardInterrupt
        return real_hash(text)

    with patch.object(checkpoints, "stable_hash", interrupt):
        yield


def run_all(work):
    sources = ["--manifest", work / "manifest.tsv", "--remote", (work / "remote").as_uri()]
    return train("all", "--work", work, *sources, "--jobs=1", *LINE_OPTIONS, "--snippets=3000")
