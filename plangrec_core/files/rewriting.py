"""Replacing a user's file without losing its data, permissions or links."""

import errno
import os
import shutil
import tempfile
from pathlib import Path


def rewrite(path: Path, original: bytes, edited: bytes) -> None:
    """Replace a file that still holds `original` with the longer `edited`, or raise OSError."""
    target = path.resolve()
    status = target.stat()
    # Renaming would get round a read-only file's permissions.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    if target.read_bytes() != original:
        raise OSError(errno.EBUSY, "the file changed while it was being checked")
    if status.st_nlink > 1:
        _overwrite(target, original, edited)
    else:
        _replace(target, status, edited)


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
        stream.flush()
        os.fsync(stream.fileno())
