"""Checks a file's label against the language's tree-sitter grammar."""

from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, cast, get_args

from .teaching import teaching

if TYPE_CHECKING:
    from tree_sitter import Parser

# Macros and new syntax leave small errors in good files; a file in another language leaves more.
_MAX_UNPARSED_SHARE = 0.1
_MAX_CHARACTERS = 100_000


def parses_as(label: str, path: str, text: str) -> bool | None:
    """Tell whether the text is in the language, or return None if no grammar can say."""
    row = teaching(label)
    grammar = row.grammars.get(PurePosixPath(path.lower()).suffix, row.grammar)
    parser = _parser(label if grammar is None else grammar)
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
