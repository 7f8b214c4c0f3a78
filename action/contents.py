"""File contents by blob id, in as few requests as possible.

A copy from the workspace or the archive counts only if its hash is the blob's id, so whichever
revision is checked out, and whatever filters ran on it, the content is the event's.
"""

import base64
import hashlib
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import requests
from github.Repository import Repository

from .api import TIMEOUT_SECONDS, asking
from .changes import Blob

# A workflow's token has 1,000 requests an hour for all of a repository's jobs.
_MOST_SINGLE_REQUESTS = 30
_CHUNK_BYTES = 1 << 20


class Contents:
    """Reads blobs, keeping those that it downloads in the folder `cache`."""

    def __init__(self, repository: Repository, workspace: Path, cache: Path) -> None:
        self._repository = repository
        self._workspace = workspace
        self._cache = cache
        self._copies: dict[str, Path] = {}

    def gather(self, commit: str, wanted: Mapping[str, Blob], limit: int) -> None:
        """Find many files of one commit at once. No later read may ask for more than `limit`."""
        missing = {path: blob for path, blob in wanted.items() if not self._find(path, blob)}
        if len(missing) <= _MOST_SINGLE_REQUESTS:
            return
        with asking("download the files"):
            url = self._repository.get_archive_link("tarball", commit)
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                with tarfile.open(fileobj=response.raw, mode="r|*") as archive:
                    for member in archive:
                        blob = missing.get(member.name.partition("/")[2])
                        stream = archive.extractfile(member) if blob and member.isfile() else None
                        if blob and stream and (start := _verified_start(stream, blob, limit)):
                            self._keep(blob, start)

    def read(self, path: str, blob: Blob, limit: int) -> bytes:
        """Return the start of a file."""
        if not blob.size:
            return b""
        if not self._find(path, blob):
            with asking(f"download {path}"):
                self._keep(blob, base64.b64decode(self._repository.get_git_blob(blob.sha).content))
        with self._copies[blob.sha].open("rb") as stream:
            return stream.read(limit)

    def _find(self, path: str, blob: Blob) -> bool:
        if blob.sha not in self._copies:
            file = self._workspace / path
            try:
                if file.is_file() and not file.is_symlink() and file.stat().st_size == blob.size:
                    with file.open("rb") as stream:
                        if _verified_start(stream, blob, 0) is not None:
                            self._copies[blob.sha] = file
            except OSError:
                return False
        return blob.sha in self._copies

    def _keep(self, blob: Blob, data: bytes) -> None:
        self._copies[blob.sha] = self._cache / blob.sha
        self._copies[blob.sha].write_bytes(data)


def _verified_start(stream: IO[bytes], blob: Blob, limit: int) -> bytes | None:
    """Return the first `limit` bytes of a stream if all of it is the blob."""
    start = stream.read(limit)
    digest = hashlib.sha1(b"blob %d\0" % blob.size + start, usedforsecurity=False)
    while chunk := stream.read(_CHUNK_BYTES):
        digest.update(chunk)
    return start if digest.hexdigest() == blob.sha else None
