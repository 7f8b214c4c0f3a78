"""A unified diff for edits within lines.

difflib searches for moved lines, which takes a minute on a page with thousands of blocks.
"""

from collections.abc import Iterator, Sequence

_CONTEXT_LINES = 3


def unified_diff(before: Sequence[str], after: Sequence[str], name: str) -> Iterator[str]:
    """Yield the diff of two texts that have the same number of lines."""
    hunks: list[range] = []
    for index, (old, new) in enumerate(zip(before, after, strict=True)):
        if old != new:
            start = max(index - _CONTEXT_LINES, 0)
            if hunks and start <= hunks[-1].stop:
                start = hunks.pop().start
            hunks.append(range(start, min(index + _CONTEXT_LINES + 1, len(before))))
    if hunks:
        yield from (f"--- {name}\n", f"+++ {name}\n")
    for hunk in hunks:
        span = f"{hunk.start + 1},{len(hunk)}"
        yield f"@@ -{span} +{span} @@\n"
        for index in hunk:
            old, new = before[index], after[index]
            yield from [f" {old}"] if old == new else [f"-{old}", f"+{new}"]
