"""Lines as in `.gitignore`: git's own, for a walk, and the lists that users give us."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from .patterns import Pattern, compile_pattern, rule_lines, subject

_UP_TO_TRAILING_SPACES = re.compile(r"(?: *+(?:\\.?|[^ ]))*+", re.DOTALL)


class IgnoreLine(NamedTuple):
    """One rule."""

    pattern: Pattern
    negated: bool
    folders_only: bool

    def matches(self, path: bytes, is_folder: bool) -> bool:
        """Test a path itself, and not the folders that it lies in."""
        return (is_folder or not self.folders_only) and self.pattern.matches(path)


class IgnoreFile(NamedTuple):
    """The rules of the ignore file in `folder`."""

    folder: str
    lines: list[IgnoreLine]


def parse_ignores(folder: str, text: str) -> IgnoreFile:
    """Read a file, passing over its malformed lines as git does."""
    return IgnoreFile(folder, [rule for line in _rules(rule_lines(text)) if (rule := _parse(line))])


def is_ignored(path: str, is_folder: bool, files: Sequence[IgnoreFile]) -> bool:
    """Apply files from the outermost folder inwards: the last line to match decides."""
    for folder, lines in reversed(files):
        relative = subject(path[len(folder) :])
        for line in reversed(lines):
            if line.matches(relative, is_folder):
                return not line.negated
    return False


class PathPatterns:
    """Patterns from the settings or the Action. Raises InputError if one is malformed.

    Paths are relative to the patterns' folder. A folder's path ends in a slash.
    """

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._lines = []
        for pattern in _rules(patterns):
            if (line := _parse(pattern)) is None:
                raise InputError(f"bad pattern {pattern!r}; a literal [ or \\ needs a \\ before it")
            self._lines.append(line)

    def excludes(self, path: str) -> bool:
        """Answer as git would, but let a later `!` line take back part of an excluded folder."""
        excluding = -1
        for index in self._last_matches(path):
            if not self._lines[index].negated:
                excluding = max(excluding, index)
            elif index > excluding:
                excluding = -1
        return excluding >= 0

    def selects(self, path: str) -> bool:
        """Let the last line that matches the path, or any folder that it lies in, decide."""
        index = max(self._last_matches(path), default=None)
        return index is not None and not self._lines[index].negated

    def _last_matches(self, path: str) -> Iterator[int]:
        """Yield the last line to match each step of a path, from its outermost folder."""
        whole = subject(path)
        for step in re.finditer(b"[^/]+", whole) if self._lines else ():
            start, is_folder = whole[: step.end()], step.end() < len(whole)
            for index in reversed(range(len(self._lines))):
                if self._lines[index].matches(start, is_folder):
                    yield index
                    break


def _rules(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if (rule := _UP_TO_TRAILING_SPACES.match(line)) and rule[0] and not line.startswith("#"):
            yield rule[0]


def _parse(line: str) -> IgnoreLine | None:
    pattern = compile_pattern(line.removeprefix("!").removesuffix("/"))
    return pattern and IgnoreLine(pattern, line.startswith("!"), line.endswith("/"))
