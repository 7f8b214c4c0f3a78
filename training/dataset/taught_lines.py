"""Which lines of a document the line model learns from, and under which label."""

import re
from collections.abc import Iterator
from functools import cache

from plangrec_core.languages import TEXT, describe
from plangrec_core.text.line_kinds import LineKind, classify_lines
from plangrec_core.text.lines import extract, trimmed_lines

from ..corpus.documents import Document
from ..corpus.teaching import OWN_LINES, OWN_SYNTAX, teaching
from ..manifest import stable_hash

_EMBEDDED = {LineKind.SCRIPT: "javascript", LineKind.STYLE: "css"}
_HTML_TAG = re.compile(r"</?[A-Za-z]")
# A comment's marker is evidence, but its words are not: a sample teaches enough.
_COMMENT_SHARE = 0.3
# Without any of this, a command such as `dotnet test` is the same in every shell.
_WINDOWS_SYNTAX = re.compile(
    r"[$%@\\(\[{\"']|\b[A-Z][a-z]+-[A-Z]|\s/\w|\s-[A-Z]\w|(?im:^\s*(set|echo|rem|goto|call|ps)\b)"
)
# Scripts, settings and carelessly tagged fences of every language quote these.
_TYPED_COMMAND = re.compile(
    r"(sudo|apt|apt-get|brew|bundle|cargo|cd|cmake|composer|conda|curl|docker|docker-compose|dotnet"
    r"|gem|git|go|gradle|java|kubectl|make|mkdir|mvn|node|npm|npx|pip3?|pnpm|poetry|pytest|python3?"
    r"|wget|yarn) +(?!ERR!|WARN |warn |error )[\w./-](?!.* :?= )[^%$\\(){}<>;,]*"
)
# Authors tag what a command printed as they tag the command.
_TOOL_MESSAGE = re.compile(
    r"[\w./+-]+: \S|(npm |pnpm |yarn )?(ERR!|WARN|warn|error|warning|notice|fatal) \w"
    r"|\[(INFO|WARN|WARNING|ERROR|DEBUG)\]|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:"
)
_SQL_CLAUSE = re.compile(
    r"SELECT .* FROM |(INSERT INTO|DELETE FROM|CREATE TABLE|ORDER BY|GROUP BY) |UPDATE \w+ SET "
    r"|(LEFT|INNER) JOIN |WHERE \w"
)
_SENTENCE = re.compile(r"(?!(?i:echo|rem) )[A-Za-z][a-z'-]*+([,.]? [A-Za-z][a-z'-]*+){5,}+[,.?!]?")


def is_own_line(line: str, label: str) -> bool:
    """Tell a language's own lines from those it carries: a diff's context, the HTML around PHP."""
    if not teaching(label).sql_clauses and _SQL_CLAUSE.match(line):
        return False
    if not teaching(label).sentences and _is_sentence(line):
        return False
    if label != "shell" and _TYPED_COMMAND.fullmatch(line):
        return False
    if label == "shell" and _TOOL_MESSAGE.match(line):
        return False
    return label not in OWN_LINES or bool(OWN_LINES[label].search(line))


def is_misnamed(text: str, label: str) -> bool:
    """Tell whether text is in a dialect that its author gave the plain language's name."""
    return teaching(label).without_dialects and _shows_dialect(text, label)


def taught_label(document: Document) -> str:
    """Return the label that the document's text bears out, which is nearly always its own."""
    excerpt = extract(document.text) if document.kind == "fence" or document.label == TEXT else None
    if excerpt and excerpt.transcript:
        # Whatever the tag says, what is typed at a prompt is a command or Python.
        return "python" if excerpt.lines[0].startswith(">>>") else "shell"
    windows_fence = document.kind == "fence" and teaching(document.label).windows_shell
    if windows_fence and not _WINDOWS_SYNTAX.search(document.text):
        return "shell"
    if excerpt and excerpt.lines:
        if all(map(_TYPED_COMMAND.fullmatch, excerpt.lines)):
            return "shell"
        if document.label == "shell" and all(map(_TOOL_MESSAGE.match, excerpt.lines)):
            return TEXT
    marks = OWN_SYNTAX.get(document.label)
    if marks and not teaching(document.label).only_own_syntax and not marks.search(document.text):
        return describe(document.label).extends or document.label
    return document.label


def labelled_lines(document: Document) -> Iterator[tuple[str, str]]:
    """Yield (label, line) for each line worth learning from."""
    label = taught_label(document)
    if (excerpt := extract(document.text)).transcript:
        yield from ((label, line) for line in excerpt.lines)
        return
    lines = list(filter(None, trimmed_lines(document.text)))
    # The scripts and styles of a component or a template may be TypeScript or SCSS.
    is_dialect = bool(describe(document.label).extends)
    only_own_syntax = teaching(label).only_own_syntax
    kinds = classify_lines(lines, label)
    for previous, line, kind in zip(["", *lines], lines, kinds, strict=False):
        # The source line that a traceback quotes is not text.
        if previous.startswith('File "') or is_misnamed(line, label):
            continue
        if kind in _EMBEDDED:
            if only_own_syntax and OWN_SYNTAX[label].search(line):
                yield label, line
            elif not (is_dialect and _shows_dialect(line, _EMBEDDED[kind])):
                yield _EMBEDDED[kind], line
        elif kind is LineKind.CODE:
            if is_own_line(line, label):
                yield label, line
            elif label == "php" and _HTML_TAG.match(line):
                yield "html", line
        elif not only_own_syntax and _is_sampled_comment(line, kind):
            yield label, line


def _is_sentence(line: str) -> bool:
    return (line.endswith((".", "?", "!")) or " the " in line) and bool(_SENTENCE.fullmatch(line))


def _shows_dialect(text: str, base: str) -> bool:
    return any(marks.search(text) for marks in _dialect_marks(base))


@cache
def _dialect_marks(base: str) -> list[re.Pattern[str]]:
    return [marks for id_, marks in OWN_SYNTAX.items() if describe(id_).extends == base]


def _is_sampled_comment(line: str, kind: LineKind) -> bool:
    shows_marker = kind is LineKind.COMMENT or line.startswith(("* ", "*/"))
    return shows_marker and stable_hash(line) % 100 < 100 * _COMMENT_SHARE
