"""Replacing a user's file without losing its data, permissions or links."""

import errno
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def check_writable(path: Path) -> None:
    """Raise OSError for a file that `rewrite` would refuse."""
    if not path.is_file():
        raise OSError(errno.EINVAL, "not a regular file, so it cannot be rewritten")
    # Renaming would get round a read-only file's permissions.
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")


def rewrite(path: Path, original: bytes, edited: bytes) -> None:
    """Replace a file that still holds `original` with `edited`, or raise OSError."""
    target = path.resolve()
    status = target.stat()
    check_writable(target)
    if target.read_bytes() != original:
        raise OSError(errno.EBUSY, "the file changed while it was being checked")
    with _uninterrupted():
        if status.st_nlink > 1:
            _overwrite(target, original, edited)
        else:
            _replace(target, status, edited)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and its kin, which would leave a temporary file or half a page."""
    # Only the main thread may set handlers, and only it is interrupted.
    numbers = _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
    held: list[int] = []
    handlers = [signal.signal(number, lambda came, _: held.append(came)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
        for number in held:
            signal.raise_signal(number)


def _replace(target: Path, status: os.stat_result, data: bytes) -> None:
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=".plangrec-")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        created = os.stat(temporary)
        if (created.st_uid, created.st_gid) != (status.st_uid, status.st_gid):
            os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copystat(target, temporary)
        os.utime(temporary)
        os.replace(temporary, target)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _overwrite(target: Path, original: bytes, edited: bytes) -> None:
    """Write in place, since a rename would part the file from its hard links."""
    try:
        # Growing the file first means that a full disk stops us before any byte has changed.
        with target.open("ab") as stream:
            stream.write(edited[len(original) :])
    except OSError:
        os.truncate(target, len(original))
        raise
    with target.open("r+b") as stream:
        stream.write(edited)
        stream.truncate()
        stream.flush()
        os.fsync(stream.fileno())
