"""`.gitignore` rules, for a walk that does not enter ignored folders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..text.lines import split_lines
from .patterns import Matcher, matcher


class IgnoreLine(NamedTuple):
    """One line of the ignore file in `folder`."""

    folder: str
    matches: Matcher
    ignores: bool
    folders_only: bool


def parse_ignores(folder: str, text: str) -> Iterator[IgnoreLine]:
    """Yield a file's rules in order."""
    for line in split_lines(text):
        line = line if line.endswith("\\ ") else line.rstrip()
        if not line.startswith("#") and (pattern := line.removeprefix("!").removesuffix("/")):
            negated, folders_only = line.startswith("!"), line.endswith("/")
            yield IgnoreLine(folder, matcher(pattern), not negated, folders_only)


def is_ignored(path: str, is_folder: bool, lines: Sequence[IgnoreLine]) -> bool:
    """Apply lines from the outermost folder inwards: the last one to match decides."""
    for folder, matches, ignores, folders_only in reversed(lines):
        if (is_folder or not folders_only) and matches(path[len(folder) :]):
            return ignores
    return False
