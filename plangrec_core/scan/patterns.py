"""Path patterns as git reads them."""

from collections.abc import Iterable

from pathspec import GitIgnoreSpec


def compile_patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Compile lines of a git file. A malformed line matches nothing, as in git."""
    patterns = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:
            continue
    return GitIgnoreSpec(patterns)
