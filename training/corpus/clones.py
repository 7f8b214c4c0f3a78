"""Reading repositories through git, as text only: nothing is checked out or run."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from plangrec_core import InputError

from ..manifest import Repository

_ENVIRONMENT = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
_FILE_MODES = (b"100644", b"100755")


def ensure_clone(repository: Repository, clones: Path, remote: str) -> Path:
    """Return the repository's git directory, first fetching its one commit if it is missing."""
    folder = clones / repository.folder_name
    if not folder.exists():
        clones.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=clones) as scratch:
            partial = Path(scratch, "clone")
            _git(partial, "init", "--bare", "--quiet")
            url = f"{remote.rstrip('/')}/{repository.name}"
            refspec = f"{repository.commit}:refs/heads/corpus"
            _git(partial, "fetch", "--quiet", "--depth=1", "--", url, refspec)
            partial.rename(folder)
    return git_dir_of(folder)


def git_dir_of(folder: Path) -> Path:
    """Return a clone's git directory, whether it is bare or not."""
    return folder / ".git" if (folder / ".git").exists() else folder


def list_files(git_dir: Path, commit: str) -> dict[str, str]:
    """Map each regular file's path to its blob id."""
    files = {}
    for entry in _git(git_dir, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        details, _, path = entry.partition(b"\t")
        mode, _, blob = details.split()
        if mode in _FILE_MODES:
            files[path.decode(errors="replace")] = blob.decode()
    return files


@contextmanager
def blob_reader(git_dir: Path) -> Iterator[Callable[[str], bytes]]:
    """Give a function from blob id to content, which is empty if the clone lacks the blob."""
    with subprocess.Popen(
        ["git", f"--git-dir={git_dir}", "cat-file", "--batch"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT,
    ) as process:

        def read(blob: str) -> bytes:
            assert process.stdin is not None
            assert process.stdout is not None
            process.stdin.write(f"{blob}\n".encode())
            process.stdin.flush()
            header = process.stdout.readline().split()
            if not header:
                raise InputError(f"git stopped while reading blob {blob}")
            return b"" if header[1] == b"missing" else process.stdout.read(int(header[2]) + 1)[:-1]

        yield read


def _git(git_dir: Path, *arguments: str) -> bytes:
    command = ["git", f"--git-dir={git_dir}", *arguments]
    result = subprocess.run(command, capture_output=True, env=os.environ | _ENVIRONMENT)
    if result.returncode:
        cause = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"git {arguments[0]} failed: {cause}")
    return result.stdout
