"""What a question's tags say about its languages, and what part each language plays in posts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from plangrec_core import LANGUAGES
from plangrec_core.languages import TEXT, by_name, describe

MAX_TAGS = 5

DATA = frozenset(row.id for row in LANGUAGES.values() if row.post_role == "data")
"""Samples and settings, which turn up in questions about any language."""
COMMANDS = frozenset(row.id for row in LANGUAGES.values() if row.post_role == "commands")
"""Typed to install and run things, unless the block is a script."""
COMPANIONS = frozenset(row.id for row in LANGUAGES.values() if row.post_role)
"""Often shown beside another language, so they neither contradict a tag nor are contradicted."""

# The model does not know these, and may take their code for a relative's.
_UNKNOWN_LANGUAGES = frozenset(
    "abap actionscript ada apex applescript autohotkey autoit c++-cli cobol coffeescript coldfusion"
    " common-lisp coq crystal-lang cuda cython d dax elisp elm erlang f# forth gnuplot graphql haxe"
    " hlsl idris kql lisp nim-lang nix ocaml opencl processing prolog protocol-buffers purescript"
    " qml racket raku sas scheme smalltalk sml solidity sparql stata system-verilog tcl vala"
    " verilog vhdl vim wolfram-mathematica xquery".split()
)


def _index() -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for language in LANGUAGES.values():
        for tag in filter(None, (language.question_tag, *language.implying_tags)):
            index.setdefault(tag, set()).add(language.id)
    return index


_BY_TAG = _index()


@dataclass(frozen=True)
class TagLanguages:
    """The languages that a set of tags stands for."""

    named: frozenset[str]
    """By their own tag, such as `python`."""
    implied: frozenset[str]
    """By a library, a platform or a version, such as `pandas` or `python-3.12`."""
    unknown: bool
    """A tag names a language that the model does not know."""

    @property
    def expected(self) -> frozenset[str]:
        """Every language whose code is no surprise."""
        return self.named | self.implied

    @property
    def highlighted(self) -> frozenset[str]:
        """The languages that unlabelled blocks inherit. Of several, the site guesses."""
        # Tags such as `linux` and `docker` say what to expect, but are not known to set a colour.
        return frozenset(filter(fence_label, self.named | (self.implied - DATA - COMMANDS)))


def split_tags(values: Iterable[str]) -> tuple[str, ...]:
    """Read tags as people type or copy them: `a,b`, `a b`, `a;b` or `[a] [b]`."""
    return tuple(dict.fromkeys(re.findall(r"[^\s,;\[\]]+", " ".join(values).lower())))


def read_tags(tags: Iterable[str]) -> TagLanguages:
    """Work out which languages the tags name or imply."""
    named: set[str] = set()
    implied: set[str] = set()
    unknown = False
    for tag in tags:
        for stem in _stems(tag):
            if stem in _UNKNOWN_LANGUAGES:
                unknown = True
                break
            if languages := _BY_TAG.get(stem) or _by_alias(tag):
                own = {language for language in languages if describe(language).question_tag == tag}
                named |= own
                implied |= languages - own
                break
    return TagLanguages(frozenset(named), frozenset(implied), unknown)


def fence_label(language: str) -> str | None:
    """Return what to write on a fence, or None if the site cannot highlight the language."""
    return describe(language).fence_tags.get("stackoverflow")


def _by_alias(tag: str) -> set[str]:
    language = by_name(tag)
    return {language.id} if language and language.id != TEXT else set()


def _stems(tag: str) -> Iterator[str]:
    """Yield a tag and its ever shorter forms, so that `django-models` and `swift5` are known."""
    parts = tag.split("-")
    for count in range(len(parts), 0, -1):
        stem = "-".join(parts[:count])
        yield stem
        if len(bare := stem.rstrip("0123456789.")) > 1 or bare == "c":
            yield bare
