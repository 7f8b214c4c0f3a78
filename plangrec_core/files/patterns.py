"""One pattern of a `.gitignore` or `.gitattributes` file, matched as git matches it."""

import re
import sys
from typing import NamedTuple

from dulwich.wildmatch import MalformedPattern, translate

# How dulwich writes `**/` and `*`.
_ANY_FOLDERS = b"(?:[^/]+/)*"
_ANY_BYTES = b"[^/]*"
# dulwich takes `\/` and `***` otherwise than git does.
_RESPELT = re.compile(rb"\\(/)|(\\.)|(\*\*)\*+", re.DOTALL)


class Pattern(NamedTuple):
    """A compiled pattern."""

    regex: re.Pattern[bytes]
    anchored: bool
    """It has a slash, and so describes a whole path rather than a name at any depth."""

    def matches(self, path: bytes) -> bool:
        """Test the result of `subject`."""
        return bool(self.regex.fullmatch(path, 0 if self.anchored else path.rfind(b"/")))


def compile_pattern(text: str) -> Pattern | None:
    """Return None for a malformed pattern, which matches nothing in git."""
    if (len(text) - len(text.rstrip("\\"))) % 2:
        return None
    pattern = _RESPELT.sub(rb"\1\2\3", subject(text.removeprefix("/")))
    try:
        regex = translate(pattern)
    except MalformedPattern:
        return None
    runs = [_joined(run.split(_ANY_BYTES), _ANY_BYTES) for run in regex.split(_ANY_FOLDERS)]
    return Pattern(re.compile(_joined(runs, _ANY_FOLDERS), re.DOTALL), "/" in text)


def subject(path: str) -> bytes:
    """Prepare a path, relative to the patterns' folder, for matching. Git compares bytes."""
    return b"/" + path.encode(errors=sys.getfilesystemencodeerrors())


def rule_lines(text: str) -> list[str]:
    """Split a file of rules. A CR within a line is part of it, as in macOS's `Icon[\\r]`."""
    return [line.removesuffix("\r") for line in text.split("\n" if "\n" in text else "\r")]


def _joined(pieces: list[bytes], wildcard: bytes) -> bytes:
    """Put a wildcard between pieces. All but the last settle for their first fit, since trying
    every other takes for ever on `*a*a*a*a*a*a*b`."""
    first, *rest = pieces
    settled = [b"(?>%s?%s)" % (wildcard, piece) for piece in rest[:-1]]
    return b"".join([first, *settled, *(wildcard + piece for piece in rest[-1:])])
