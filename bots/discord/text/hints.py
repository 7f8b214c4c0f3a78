"""Languages that the names of channels and forum tags mention."""

import re

from plangrec_core.languages import TEXT, Language, Table, whole_table

_WORD = re.compile(r"[a-z0-9][a-z0-9+#]*")


def languages_named_in(name: str, table: Table) -> list[str]:
    """Return the ids of the languages in a name such as `python-help` or `c-sharp`.

    They may include languages that the loaded model lacks.
    """
    words = _WORD.findall(name.lower().replace("-plus-plus", "++"))
    found = []
    while words:
        # Pairs come first, or `c-sharp` and `java-script` would name C and Java.
        language = _named("".join(words[:2]), table)
        used = 2 if language else 1
        language = language or _named(words[0], table)
        if language and language.id != TEXT:
            found.append(language.id)
        del words[:used]
    return found


def _named(word: str, table: Table) -> Language | None:
    language = table.by_name(word) or whole_table().by_name(word)
    return None if language is None or word in language.common_words else language
