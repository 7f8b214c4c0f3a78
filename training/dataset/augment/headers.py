"""Real licence headers and opening comments, moved to the top of code in any language."""

import re
from collections.abc import Iterable
from itertools import takewhile
from random import Random

from plangrec_core.languages import describe
from plangrec_core.text.line_kinds import LineKind, classify_lines
from plangrec_core.text.lines import trimmed_lines

from ...corpus.documents import Document

_LINES = range(2, 30)
_MARKERS = re.compile(r"^\W+|\W{2,}$")


def comment_headers(documents: Iterable[Document]) -> list[list[str]]:
    """Return the words of each distinct comment that opens a file, line by line."""
    headers = {}
    for document in documents:
        lines = list(filter(None, trimmed_lines(document.text[:4000])))
        pairs = zip(lines, classify_lines(lines, document.label), strict=True)
        opening = takewhile(lambda pair: pair[1] in (LineKind.COMMENT, LineKind.INSIDE), pairs)
        words = [_MARKERS.sub("", line) for line, _ in opening]
        if document.kind == "file" and len(words) in _LINES and " ".join(words).count(" ") > 12:
            headers["".join(words)] = words
    return list(headers.values())


def with_header(code: str, label: str, header: list[str], random: Random) -> str:
    """Put the words above the code, in one of its language's forms of comment or docstring."""
    row = describe(label)
    forms = [[f"{marker.strip()} {line}" for line in header] for marker in row.line_comments[:1]]
    docstrings = [pair for pair in row.multiline_strings[:1] if not row.block_comments]
    for opener, closer in [*row.block_comments[:1], *docstrings]:
        forms.append([opener, *header, closer])
        if opener == "/*":
            forms.append([random.choice(["/*", "/**"]), *(f" * {line}" for line in header), " */"])
    return "\n".join([*random.choice(forms), *random.choice([[], [""]]), code]) if forms else code
