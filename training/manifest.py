"""The list of repositories to learn from, and the split of their owners."""

import csv
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from plangrec_core import InputError

DEFAULT_MANIFEST = Path(__file__).with_name("repositories.tsv")

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")

# The salt gives each of the 21 languages owners in every split; no model had a say in it.
# Changing it would move test owners into training and void every published figure.
_SPLIT_SALT = "owners-2826"
_HELD_OUT_PERCENT = 12
_NAME = re.compile(r"[A-Za-z0-9][\w-]*/[\w.-]+")


@dataclass(frozen=True)
class Repository:
    """One row of the manifest."""

    name: str
    commit: str
    licence: str
    extra_paths: str = ""
    """Blank-separated `label:glob` rules for files whose names do not show what they hold."""

    @property
    def owner(self) -> str:
        """The unit of splitting: one owner's repositories share habits and often code."""
        return owner_of(self.name)

    @property
    def folder_name(self) -> str:
        """Its name in the clones and corpus folders."""
        return self.name.replace("/", "+")

    @property
    def split(self) -> Split:
        """The split that its owner belongs to."""
        percentile = stable_hash(f"{_SPLIT_SALT}:{self.owner}") % 100
        if percentile < _HELD_OUT_PERCENT:
            return "test"
        return "validation" if percentile < 2 * _HELD_OUT_PERCENT else "train"


def owner_of(name: str) -> str:
    """Return the owner in `owner/name`, in one letter case."""
    return name.partition("/")[0].lower()


def stable_hash(text: str) -> int:
    """Return a 64-bit hash that is the same in every process."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8])


def read_manifest(path: Path) -> list[Repository]:
    """Read a tab-separated manifest, or raise InputError."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", restval=""))
    repositories = []
    for number, row in enumerate(rows, 2):
        name, commit, licence = (row.get(key, "") for key in ("repository", "commit", "licence"))
        if not (_NAME.fullmatch(name) and re.fullmatch(r"[0-9a-f]{40}", commit) and licence):
            raise InputError(f"{path}:{number}: needs a repository, a full commit id and a licence")
        repositories.append(Repository(name, commit, licence, row.get("extra_paths", "")))
    return repositories


def manifest_hash(repositories: list[Repository]) -> str:
    """Return the digest that a bundle records."""
    return hashlib.sha256("\n".join(sorted(map(repr, repositories))).encode()).hexdigest()
