"""Syntax that accounts for a file's name, whatever the model makes of its lines."""

import re

from ..languages import SUPPORTED, Table, by_path, describe, family_of
from .prepared import PreparedFile
from .syntax import is_proven, relatives

_HEADER_CHARACTERS = 2000
# A script that hands itself to another interpreter is in two languages on purpose.
_SELF_EXECUTING = re.compile(r"""\bexec['"]* .{0,200}\$\{?0""")
_TEMPLATE = re.compile(
    r"^[ \t]*(?:\{\{[-~#/>!]? ?[A-Za-z.$/]|\{%-? ?[a-z]|<%|<#[a-z@]|#(?:set|foreach) ?\(\$)",
    re.MULTILINE,
)


def is_related(language: str, expected: tuple[str, ...], table: Table = SUPPORTED) -> bool:
    """Tell whether only decisive lines, and not the model, can tell a language from these."""
    return language in relatives(expected, table)


def may_be_unknown_language(file: PreparedFile) -> bool:
    """Tell whether the file may be in an unknown language that uses the same extension."""
    if file.entry.rules.languages:
        return False
    # A smaller model may know Matlab and not Objective-C.
    lacking = tuple(row.id for row in by_path(file.entry.path) if row.id not in file.table.rows)
    if lacking and is_proven(file.text, relatives(lacking, file.table)):
        return True
    marks = (describe(id_).shared_extensions.get(file.extension) for id_ in file.expected)
    return any(mark is not None and re.search(mark, file.text, re.MULTILINE) for mark in marks)


def is_embedded(language: str, expected: tuple[str, ...]) -> bool:
    """Tell whether files in the expected languages often hold this one."""
    guests = (guest for host in expected for guest in describe(host).embeds)
    return family_of(language) in map(family_of, guests)


def has_shebang(text: str) -> bool:
    """Tell a first line that names an interpreter from Rust's `#![...]`."""
    return text.startswith("#!") and not text.startswith("#![")


def is_exempt(file: PreparedFile, detected: str) -> bool:
    """Tell whether the text itself shows its name to be right, or beyond judging."""
    text = file.text
    if has_shebang(text):
        language = file.table.by_shebang(text)
        if language is None or is_related(language.id, file.expected, file.table):
            return True
        if _SELF_EXECUTING.search(text[:_HEADER_CHARACTERS]):
            return True
    required = describe(detected).requires
    if required and not re.search(required, text, re.MULTILINE):
        return True
    return may_be_unknown_language(file)


def may_be_template(file: PreparedFile, detected: str) -> bool:
    """Tell whether the file has a template's directives, between which anything can stand."""
    # A template full of HTML tags is a page's, and no exemption under a name that never holds one.
    if detected == "html" and not is_embedded(detected, file.expected):
        return False
    return bool(_TEMPLATE.search(file.text))
