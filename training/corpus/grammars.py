"""Checks a file's label against the language's tree-sitter grammar."""

from functools import cache
from typing import TYPE_CHECKING, cast, get_args

if TYPE_CHECKING:
    from tree_sitter import Parser

# Macros and new syntax leave small errors in good files; a file in another language leaves more.
_MAX_UNPARSED_SHARE = 0.1
_MAX_CHARACTERS = 100_000
_GRAMMAR_NAMES = {"assembly": "asm", "shell": "bash", "objective-c": "objc", "makefile": "make"}
# Any text is Markdown. The SQL grammar fails on over half of real files, for their dialects,
# and the Fortran grammar knows only free form.
_UNCHECKED_LABELS = ("markdown", "sql")
_UNCHECKED_ENDINGS = (".f", ".for", ".f77")


def parses_as(label: str, path: str, text: str) -> bool | None:
    """Tell whether the text is in the language, or return None if no grammar can say."""
    name = path.lower()
    if label in _UNCHECKED_LABELS or name.endswith(_UNCHECKED_ENDINGS):
        return None
    parser = _parser("tsx" if name.endswith(".tsx") else _GRAMMAR_NAMES.get(label, label))
    if parser is None or len(text) > _MAX_CHARACTERS:
        return None
    data = "\n".join([*text.splitlines(), ""]).encode(errors="replace")
    pending = [parser.parse(data).root_node]
    unparsed = 0
    while pending:
        node = pending.pop()
        if node.is_error:
            unparsed += node.end_byte - node.start_byte
        elif node.has_error:
            pending += node.children
    return unparsed <= _MAX_UNPARSED_SHARE * len(data)


@cache
def _parser(grammar: str) -> "Parser | None":
    from tree_sitter_language_pack import SupportedLanguage, get_parser

    if grammar not in get_args(SupportedLanguage):
        return None
    return get_parser(cast(SupportedLanguage, grammar))
