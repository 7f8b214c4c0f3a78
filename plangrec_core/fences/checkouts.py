"""The settings and habits that govern pages on disk."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..files.disk import checkout_of, disk_entries, read_rule_file
from ..files.settings import FenceSettings, nearest_settings
from ..languages import Table
from .habits import Habits

# A repository's own configuration could otherwise name a program for git to start.
_LIST_FILES = ["git", "-c", "core.fsmonitor=", "ls-files", "--stage", "-z"]


class Surroundings:
    """Answers for each page of one run, reading each repository once.

    Args:
        named: the run's files and folders. They stand in for a repository where git tracks none.
        table: the languages of the run's model.
    """

    def __init__(self, named: Sequence[Path], table: Table) -> None:
        self._named = named
        self._table = table
        self._habits = cache(self._read_habits)
        self._settings = cache(_read_settings)

    def settings(self, page: Path) -> FenceSettings:
        """Return a page's settings, or raise InputError if they are wrong."""
        return self._settings(page.parent.resolve())

    def habits(self, page: Path) -> Habits:
        """Return the habits of a page's repository."""
        return self._habits(checkout_of(page.parent.resolve()))

    def _read_habits(self, checkout: Path | None) -> Habits:
        if checkout and (tracked := _tracked_files(checkout)):
            return Habits.of_repository(
                tracked,
                lambda path, limit: read_rule_file(str(checkout / path))[:limit],
                self._table,
            )
        found = [path for path in self._named if path.is_dir() or path.is_file()]
        entries = {e.path: e for e in disk_entries(found, "folder") if not e.rules.skip}
        return Habits.of_repository(
            entries, lambda path, limit: entries[path].read(limit), self._table
        )


def _tracked_files(checkout: Path) -> set[str]:
    """List what a commit would hold, which is all that the Action can see."""
    with suppress(FileNotFoundError):
        listing = subprocess.run(_LIST_FILES, cwd=checkout, capture_output=True).stdout
        rows = os.fsdecode(listing).split("\0")
        return {row.partition("\t")[2] for row in rows if row.startswith("100")}
    return set()


def _read_settings(folder: Path) -> FenceSettings:
    top = checkout_of(folder) or Path(folder.anchor)
    inside = "".join(f"{name}/" for name in folder.relative_to(top).parts)
    return nearest_settings(inside, lambda path: read_rule_file(str(top / path))).fences
