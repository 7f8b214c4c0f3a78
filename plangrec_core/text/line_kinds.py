"""Which lines of a file in a known language are code, by the PLangRec paper's rule."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache

from ..languages import describe

MIN_VALID_LENGTH = 10

_QUOTED = r""""(?:[^"\\]|\\.){0,200}"|'(?:[^'\\]|\\.){0,200}'"""
_SCRIPT_OPENER = re.compile(r"<(script|style)\b[^<>]{0,300}>$", re.IGNORECASE)


class LineKind(Enum):
    """What a line holds."""

    CODE = "code"
    COMMENT = "comment"
    """Begins with a comment marker."""
    INSIDE = "inside"
    """Begins within a block comment, a multi-line string or a here-document."""
    SCRIPT = "script"
    """Lies in the body of a `<script>` element."""
    STYLE = "style"
    """Lies in the body of a `<style>` element."""


def valid_lines(lines: Sequence[str], language: str) -> list[str]:
    """Of trimmed lines, keep those of 10+ characters outside comments and multi-line strings."""
    return [
        line
        for line, kind in zip(lines, classify_lines(lines, language), strict=True)
        if kind is LineKind.CODE and len(line) >= MIN_VALID_LENGTH
    ]


def classify_lines(lines: Iterable[str], language: str) -> Iterator[LineKind]:
    """Yield the kind of each trimmed line. This follows delimiters; it is not a parser."""
    row = describe(language)
    markers = (*row.line_comments, *(opener for opener, _ in row.block_comments))
    scanner = _BlockScanner(language)
    heredoc = re.compile(row.heredoc) if row.heredoc else None
    element = terminator = None
    for line in lines:
        if terminator:
            terminator = None if line.rstrip(";,)") == terminator else terminator
            yield LineKind.INSIDE
            continue
        if element and f"</{element}" not in line.lower():
            yield LineKind(element)
            continue
        if scanner.inside:
            yield LineKind.INSIDE
        elif (line + " ").startswith(markers):
            yield LineKind.COMMENT
        else:
            yield LineKind.CODE
            if heredoc and (opened := heredoc.search(line + " ")):
                terminator = opened[opened.lastindex or 0]
        scanner.feed(line + " ")
        in_markup = row.script_elements and not scanner.inside
        match = _SCRIPT_OPENER.search(line) if in_markup else None
        element = match[1].lower() if match else None


@cache
def _delimiters(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    row = describe(language)
    closers = {pair[0]: pair[1] for pair in (*row.block_comments, *row.multiline_strings)}
    # Word-like openers (Perl's =pod) count only at the start of a line.
    openers = [("^" if opener[-1].isalpha() else "") + re.escape(opener) for opener in closers]
    comments = [re.escape(marker) + ".*" for marker in row.line_comments]
    return re.compile("|".join([*openers, *comments, _QUOTED])), closers


class _BlockScanner:
    """Tracks open block comments and multi-line strings from line to line."""

    def __init__(self, language: str) -> None:
        row = describe(language)
        self._pattern, self._closers = _delimiters(language)
        self._nesting = {opener for opener, _ in row.block_comments if row.nested_comments}
        self._opener = ""
        self._depth = 0

    @property
    def inside(self) -> bool:
        return self._depth > 0

    def feed(self, line: str) -> None:
        position = 0
        while self._closers:
            if not self._depth:
                if not (match := self._pattern.search(line, position)):
                    return
                position = match.end()
                if match[0] in self._closers:
                    self._opener, self._depth = match[0], 1
                continue
            closer = self._closers[self._opener]
            end = line.find(closer, position)
            limit = end if end >= 0 else len(line)
            if self._opener in self._nesting:
                self._depth += line.count(self._opener, position, limit)
            if end < 0:
                return
            self._depth -= 1
            position = end + len(closer)
