"""Which lines of a document the line model learns from, and under which label."""

import re
from collections.abc import Iterator

from plangrec_core.languages import describe
from plangrec_core.lines import extract, trimmed_lines
from plangrec_core.valid_lines import LineKind, classify_lines

from .documents import MARKDOWN_MARKS, Document
from .labelling import SUPERSET_MARKS
from .manifest import stable_hash

_EMBEDDED = {LineKind.SCRIPT: "javascript", LineKind.STYLE: "css"}
# A comment's marker is evidence, but its words are not: a sample teaches enough.
_COMMENT_SHARE = 0.3
_OWN_LINES = {
    "markdown": MARKDOWN_MARKS,
    "diff": re.compile(r"^([-+]|@@|diff |index |Index:|new file|deleted file|rename )"),
    "php": re.compile(r"^[^<]|<\?|\?>"),
}


def is_own_line(line: str, label: str) -> bool:
    """Tell a language's own lines from those it carries: a diff's context, the HTML around PHP."""
    return label not in _OWN_LINES or bool(_OWN_LINES[label].search(line))


def lacks_superset_syntax(label: str, text: str) -> bool:
    """Tell whether code labelled as a superset could as well be its base language."""
    return label in SUPERSET_MARKS and not SUPERSET_MARKS[label].search(text)


def taught_label(document: Document) -> str:
    """Return the document's label, or the base language if nothing in it needs the superset."""
    if lacks_superset_syntax(document.label, document.text):
        return describe(document.label).extends or document.label
    return document.label


def labelled_lines(document: Document) -> Iterator[tuple[str, str]]:
    """Yield (label, line) for each line worth learning from."""
    label = taught_label(document)
    if document.kind == "fence" and (excerpt := extract(document.text)).transcript:
        # Whatever the tag says, what is typed at a prompt is a command or Python.
        for line in excerpt.lines:
            yield "python" if excerpt.lines[0].startswith(">>>") else "shell", line
        return
    lines = list(filter(None, trimmed_lines(document.text)))
    kinds = classify_lines(lines, label)
    for previous, line, kind in zip(["", *lines], lines, kinds, strict=False):
        if previous.startswith('File "'):
            continue  # The source line that a traceback quotes is not text.
        if kind in _EMBEDDED:
            yield _EMBEDDED[kind], line
        elif kind is LineKind.CODE:
            if is_own_line(line, label):
                yield label, line
        elif _shows_marker(line, kind) and stable_hash(line) % 100 < 100 * _COMMENT_SHARE:
            yield label, line


def _shows_marker(line: str, kind: LineKind) -> bool:
    return kind is LineKind.COMMENT or line.startswith(("* ", "*/"))
