"""Texts that say what they are: by a shebang or a doctype, or by being JSON or a diff."""

import json
import re
from collections.abc import Sequence
from itertools import islice

from ..languages import by_shebang

_HEADER_LINES = 8
_DIFF_OPENING = re.compile(r"diff -|index |Index: |--- |@@ -\d")
_HUNK = re.compile(r"^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@|^diff --git ", re.MULTILINE)
# Not a table's border, a shell's trace of `++`, or a number's sign.
_ADDED = re.compile(r"\+(?![-=+\d])")
_DOCTYPE = re.compile(r"<!doctype\s+html\b", re.IGNORECASE)
_PHP = re.compile(r"<\?(?:php|=)")


def declared_language(lines: Sequence[str]) -> str | None:
    """Return the language that these untrimmed lines settle, or of which theirs is a dialect."""
    head = list(islice(filter(None, map(str.strip, lines)), _HEADER_LINES))
    if not head:
        return None
    if head[0].startswith("#!"):
        return getattr(by_shebang(head[0]), "id", None)
    if _DOCTYPE.match(head[0]):
        return "php" if any(map(_PHP.search, lines)) else "html"
    if head[0][0] in "{[":
        return "json" if _is_json_document("\n".join(lines).strip()) else None
    has_header = _DIFF_OPENING.match(head[0]) and _HUNK.search("\n".join(head))
    return "diff" if has_header or _is_bare_hunk(lines) else None


def _is_json_document(text: str) -> bool:
    """A list on one line is as much Python or JavaScript, unless it holds an object."""
    if not (text.endswith(("}", "]")) and ('":' in text or '",\n' in text)):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _is_bare_hunk(lines: Sequence[str]) -> bool:
    """Tell whether only signs stand in the first column, as in the diffs that manuals show."""
    signed = [line for line in lines if line.lstrip().startswith("+")]
    if not signed:
        return False
    margin = signed[0].index("+")
    body = [line.rstrip() for line in lines if line.strip()]
    if any(line[:margin].strip() or line[margin : margin + 1] not in "+- \t" for line in body):
        return False
    added = [line[margin:] for line in body if line[margin : margin + 1] == "+"]
    # With context, the first line cannot be a list's item that the others continue.
    is_list = body[0] == signed[0].rstrip() and not any(line[margin:][:1] == "-" for line in body)
    return not is_list and all(map(_ADDED.match, added))
