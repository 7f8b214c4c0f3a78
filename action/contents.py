"""The files of a commit, in as few requests as possible.

A workflow's token has 1,000 requests an hour for all of a repository's jobs. So a file comes from
the workspace, from a query for many texts, or from the commit's archive, and only last from a
request of its own. A copy counts only if its hash is the blob's id: whichever revision is checked
out, and whatever filters ran on it, the content is the event's.
"""

import base64
import hashlib
import shutil
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import requests
from github import GithubException
from github.Repository import Repository

from .api import TIMEOUT_SECONDS, asking
from .changes import Blob, Tree

_FILES_PER_QUERY = 100
_LARGEST_QUERIED_FILE = 500_000
"""GitHub cuts longer texts short."""
_QUERIES_WORTH_ARCHIVE = 5
_REQUESTS_WORTH_ARCHIVE = 30


class Contents:
    """Reads one commit's regular files, keeping those that it downloads in the folder `cache`."""

    def __init__(
        self, repository: Repository, commit: str, tree: Tree, workspace: Path, cache: Path
    ) -> None:
        self.files = {path: blob for path, blob in tree.items() if not blob.skip}
        self._repository = repository
        self._commit = commit
        self._workspace = workspace
        self._cache = cache
        self._in_workspace: dict[str, bool] = {}
        self._expected: dict[str, Blob] = {}
        self._unqueried: dict[str, Blob] = {}
        self._queries = 0
        self._unpacked: set[str] = set()

    def expect(self, paths: Iterable[str]) -> None:
        """Name files that may be read, so that they come along when another is downloaded."""
        expected = {path: self.files[path] for path in paths if path in self.files}
        self._expected |= expected
        self._unqueried |= expected

    def read(self, path: str, limit: int) -> bytes:
        """Return the start of a file; nothing if the commit has no such regular file."""
        blob = self.files.get(path)
        if blob is None or not blob.size:
            return b""
        with (self._find(path) or self._download(path)).open("rb") as stream:
            return stream.read(limit)

    def _find(self, path: str) -> Path | None:
        blob, checked_out = self.files[path], self._workspace / path
        if path not in self._in_workspace:
            self._in_workspace[path] = False
            with suppress(OSError):
                self._in_workspace[path] = _holds(checked_out, blob)
        if self._in_workspace[path]:
            return checked_out
        return self._cache / blob.sha if (self._cache / blob.sha).exists() else None

    def _download(self, path: str) -> Path:
        blob = self.files[path]
        with asking(f"download {path}"):
            if self._queries >= _QUERIES_WORTH_ARCHIVE:
                self._unpack()
            if not self._find(path) and path in self._unqueried:
                self._query(path)
            if not self._find(path):
                self._unpack()
            if not self._find(path):
                data = base64.b64decode(self._repository.get_git_blob(blob.sha).content)
                (self._cache / blob.sha).write_bytes(data)
        return self._cache / blob.sha

    def _query(self, first: str) -> None:
        """Ask GraphQL for a file and the next ones. It has only UTF-8 texts to give."""
        blobs = list(islice(self._take_unqueried(first), _FILES_PER_QUERY))
        if len(blobs) < 2:
            return
        self._queries += 1
        fields = " ".join(
            f'b{blob.sha}: object(oid: "{blob.sha}") {{ ... on Blob {{ text }} }}' for blob in blobs
        )
        owner, name = self._repository.url.split("/")[-2:]
        try:
            _, answer = self._repository.requester.graphql_query(
                "query($owner: String!, $name: String!) "
                f"{{ repository(owner: $owner, name: $name) {{ {fields} }} }}",
                {"owner": owner, "name": name},
            )
        except (GithubException, requests.RequestException):
            # It has limits of its own, on rate and on time; the other ways do not share them.
            self._unqueried.clear()
            return
        for blob in blobs:
            if text := (answer["data"]["repository"][f"b{blob.sha}"] or {}).get("text"):
                (self._cache / "new").write_bytes(text.encode(errors="replace"))
                self._keep_if_true(blob)

    def _take_unqueried(self, first: str) -> Iterator[Blob]:
        for path in (first, *self._unqueried):
            blob = self._unqueried.pop(path, None)
            if blob and 0 < blob.size <= _LARGEST_QUERIED_FILE and not self._find(path):
                yield blob

    def _unpack(self) -> None:
        """Take the expected files from the archive, if many are missing. It may lack some."""
        untried = self._expected.keys() - self._unpacked
        missing = {path for path in untried if not self._find(path)}
        self._unpacked |= untried - missing
        if len(missing) <= _REQUESTS_WORTH_ARCHIVE:
            return
        self._unpacked |= missing
        url = self._repository.get_archive_link("tarball", self._commit)
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            with tarfile.open(fileobj=response.raw, mode="r|*") as archive:
                for member in archive:
                    path = member.name.partition("/")[2]
                    if (
                        path in missing
                        and member.isfile()
                        and (file := archive.extractfile(member))
                    ):
                        with (self._cache / "new").open("wb") as copy:
                            shutil.copyfileobj(file, copy)
                        self._keep_if_true(self.files[path])

    def _keep_if_true(self, blob: Blob) -> None:
        if _holds(self._cache / "new", blob):
            (self._cache / "new").replace(self._cache / blob.sha)


def _holds(file: Path, blob: Blob) -> bool:
    if file.is_symlink() or not file.is_file() or file.stat().st_size != blob.size:
        return False
    header = hashlib.sha1(b"blob %d\0" % blob.size, usedforsecurity=False)
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: header).hexdigest() == blob.sha
