"""The languages table and its look-ups."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

TEXT = "text"
"""Prose, logs and output: a candidate, but never given as a language."""

OTHER = "other"
"""A model's output for code in a language that it does not know. Never a candidate."""


@dataclass(frozen=True)
class Language:
    """One row of languages.toml. Extensions, file names and aliases are lower case."""

    id: str
    name: str
    extensions: Sequence[str] = ()
    """The usual one comes first."""
    filenames: Sequence[str] = ()
    interpreters: Sequence[str] = ()
    """Programs named by a shebang line, without their version."""
    aliases: Sequence[str] = ()
    fence_tags: Mapping[str, str] = field(default_factory=dict)
    """By host: github, discord, stackoverflow. A host that cannot highlight it is absent."""
    highlighters: Mapping[str, str] = field(default_factory=dict)
    """Its name in pygments, highlightjs, prism and shiki. One that lacks it is absent."""
    prompt_tag: str | None = None
    """The GitHub fence tag for a transcript of an interactive prompt."""
    question_tag: str | None = None
    implying_tags: Sequence[str] = ()
    """Other Stack Overflow tags under which this language is expected."""
    post_role: str | None = None
    """For one that often only supports a post about another: `data`, `commands` or `companion`."""
    line_comments: Sequence[str] = ()
    block_comments: Sequence[Sequence[str]] = ()
    nested_comments: bool = False
    multiline_strings: Sequence[Sequence[str]] = ()
    heredoc: str | None = None
    """A pattern that opens a here-document; its last group is the word that closes it."""
    extends: str | None = None
    """The language of which this one is (nearly) a superset."""
    embeds: Sequence[str] = ()
    family: str | None = None
    """Shared by languages that a short snippet often cannot tell apart."""
    prose: bool = False
    """Any text is valid in it, so no content can contradict its extensions."""
    accepts: Sequence[str] = ()
    """Languages in which a whole file may be written under this one's extensions."""
    borrowed_extensions: Sequence[str] = ()
    """Other languages' extensions that files in this one have by custom."""
    shared_extensions: Mapping[str, str] = field(default_factory=dict)
    """Extensions that unknown languages use too, each with a pattern found in their files.
    An empty pattern says that they can look like anything."""
    proof: Sequence[str] = ()
    """Patterns for the start of a trimmed line that hardly any unrelated language has."""
    opening: str | None = None
    """A pattern for the start of a file, which counts as such a line does."""
    marks: Sequence[str] = ()
    """Patterns found in many of its trimmed lines, and perhaps in other languages' too."""
    requires: str | None = None
    """A pattern without which no file is said to be in this language against its name."""
    signature: str | None = None
    """A pattern with which only files in this language begin."""
    decisive: Sequence[str] = ()
    """Patterns that the extended language cannot hold outside comments and strings.
    Whole files are searched, so each begins with a literal; a line feed precedes every line."""
    not_decisive: str | None = None
    """A pattern for files of the extended language that may hold such lines all the same."""


def _load() -> dict[str, Language]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {language_id: Language(language_id, **row) for language_id, row in rows.items()}


LANGUAGES: Mapping[str, Language] = _load()

_BY_NAME = {
    name: language
    for language in LANGUAGES.values()
    for name in (language.id, language.name.lower(), *language.aliases)
}
_BY_FILENAME = {name: row for row in LANGUAGES.values() for name in row.filenames}
_BY_EXTENSION = {
    extension: [row for row in LANGUAGES.values() if extension in row.extensions]
    for language in LANGUAGES.values()
    for extension in language.extensions
}
_BY_INTERPRETER = {name: row for row in LANGUAGES.values() for name in row.interpreters}
_SHEBANG = re.compile(r"#! ?(?:\S*/)?(?:env +(?:-\S+ +)*)?([A-Za-z-]+)")


def describe(label: str) -> Language:
    """Return a label's row; a language that only a custom model knows gets a bare one."""
    return LANGUAGES.get(label) or Language(label, label, fence_tags={"github": label})


def family_of(label: str) -> str:
    """Return the label's family, which is the label itself if it has no close relatives."""
    return describe(label).family or label


def bare_name(name: str) -> str:
    """Return a name or fence tag in lower case, without a `lang-` or `language-` prefix."""
    return name.strip().lower().removeprefix("lang-").removeprefix("language-")


def by_name(name: str) -> Language | None:
    """Find a language by id, display name, alias or fence tag, in any letter case."""
    return _BY_NAME.get(bare_name(name))


def by_path(path: str) -> list[Language]:
    """Return the languages that a file's name, or else its extension, stands for."""
    name = path.rpartition("/")[2].lower()
    if named := _BY_FILENAME.get(name):
        return [named]
    stem, _, extension = name.rpartition(".")
    return list(_BY_EXTENSION.get("." + extension, ())) if stem else []


def by_shebang(text: str) -> Language | None:
    """Return the language of the interpreter that the text's first line names."""
    match = _SHEBANG.match(text[:200])
    return _BY_INTERPRETER.get(match[1].lower()) if match else None
