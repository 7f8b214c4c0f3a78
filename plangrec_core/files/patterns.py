"""One pattern of a `.gitignore` or `.gitattributes` file."""

from collections.abc import Callable

from pathspec import lookup_pattern

_GitPattern = lookup_pattern("gitignore")
# pathspec lets a folder's pattern match all that lies below it, and git does not. A mark at the end
# of both pattern and path stops that.
_END = "\0"

Matcher = Callable[[str], object]


def matcher(pattern: str) -> Matcher:
    """Return a test of a relative path. A malformed pattern matches nothing, as in git."""
    try:
        compiled = _GitPattern(pattern if pattern.endswith("/**") else pattern + _END)
    except ValueError:
        return lambda _path: None
    return lambda path: compiled.match_file(path + _END)
