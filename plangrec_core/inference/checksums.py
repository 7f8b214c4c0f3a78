"""Refuses a bundle whose files are not the ones that its description names."""

import hashlib
import mmap
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..errors import ModelError


@contextmanager
def checked(folder: Path, checksums: Mapping[str, str], first: tuple[str, ...]) -> Iterator[None]:
    """Check the files named `first` before the block, and the others while it runs.

    Hashing the large tables takes as long as loading the graphs.
    """
    faults: list[Exception] = []

    def check_others() -> None:
        try:
            for name in sorted(checksums.keys() - set(first)):
                _check(folder, name, checksums)
        except Exception as fault:  # It is raised again in the waiting thread.
            faults.append(fault)

    thread = threading.Thread(target=check_others)
    thread.start()
    try:
        for name in first:
            _check(folder, name, checksums)
        yield
    finally:
        thread.join()
        if faults:
            raise faults[0]


def _check(folder: Path, name: str, checksums: Mapping[str, str]) -> None:
    try:
        # In one piece, since a thread that reads in several waits for Python's lock after each.
        with (
            (folder / Path(name).name).open("rb") as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            checksum = hashlib.sha256(data).hexdigest()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise ModelError(f"model {folder}: cannot read {name} ({cause})") from error
    if checksum != checksums.get(name):
        raise ModelError(f"model {folder}: {name} is damaged (its checksum does not match)")
