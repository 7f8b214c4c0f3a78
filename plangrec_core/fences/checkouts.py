"""The settings and habits that govern pages on disk."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ..errors import InputError
from ..files.disk import disk_entries
from ..files.settings import MAX_SETTINGS_BYTES, FenceSettings, nearest_settings
from .habits import Habits

# A repository's own configuration could otherwise name a program for git to start.
_LIST_FILES = ["git", "-c", "core.fsmonitor=", "ls-files", "--stage", "-z"]


class Surroundings:
    """Answers for each page of one run, reading each repository once.

    Args:
        named: the run's files and folders. They stand in for a repository where git tracks none.
    """

    def __init__(self, named: Sequence[Path]) -> None:
        self._named = named
        self._habits = cache(self._read_habits)
        self._settings = cache(_read_settings)

    def settings(self, page: Path) -> FenceSettings:
        """Return a page's settings, or raise InputError if they are wrong."""
        return self._settings(page.parent.resolve())

    def habits(self, page: Path) -> Habits:
        """Return the habits of a page's repository."""
        return self._habits(_checkout(page.parent.resolve()))

    def _read_habits(self, checkout: Path | None) -> Habits:
        if checkout and (tracked := _tracked_files(checkout)):
            return Habits.of_repository(tracked, partial(_read, checkout))
        found = [path for path in self._named if path.is_dir() or path.is_file()]
        entries = {e.path: e for e in disk_entries(found, "folder") if not e.rules.skip}
        return Habits.of_repository(entries, lambda path, limit: entries[path].read(limit))


def _checkout(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)


def _tracked_files(checkout: Path) -> set[str]:
    """List what a commit would hold, which is all that the Action can see."""
    with suppress(FileNotFoundError):
        listing = subprocess.run(_LIST_FILES, cwd=checkout, capture_output=True).stdout
        rows = os.fsdecode(listing).split("\0")
        return {row.partition("\t")[2] for row in rows if row.startswith("100")}
    return set()


def _read_settings(folder: Path) -> FenceSettings:
    top = _checkout(folder) or Path(folder.anchor)
    inside = "".join(f"{name}/" for name in folder.relative_to(top).parts)
    return nearest_settings(inside, lambda path: _read(top, path, MAX_SETTINGS_BYTES + 1)).fences


def _read(top: Path, path: str, limit: int) -> bytes:
    file = top / path
    if os.path.islink(file) or not os.path.isfile(file):
        return b""
    try:
        with file.open("rb") as stream:
            return stream.read(limit)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
