"""What accounts for a file's name, whatever the model makes of its lines."""

import re

from ..accidents import has_shebang
from ..names import allows, is_embedded
from ..prepared import PreparedFile
from ..syntax import may_be_unknown_language

_DIRECTIVE = re.compile(
    r"^[ \t]*(?:\{\{[-~#/>!]? ?[A-Za-z.$/]|\{%-? ?[a-z]|<%|<#[a-z@]|#(?:set|foreach) ?\(\$)",
    re.MULTILINE,
)
_CLOSING_TAG = re.compile(r"</[a-z]\w*>")


def is_exempt(file: PreparedFile, detected: str) -> bool:
    """Tell whether a file may be in a language and still have the right name."""
    # The name of a template, such as `app.service.cmake`, says what it turns into.
    inner = file.table.by_path(file.entry.path.removesuffix(file.extension))
    return allows(
        (*file.expected, *(row.id for row in inner)), file.extension, detected
    ) or is_beyond_judging(file, detected)


def is_beyond_judging(file: PreparedFile, detected: str) -> bool:
    """Tell whether a file is a template, a script that says how it runs, or in a rare language."""
    # A shebang that contradicts the name has been reported before now.
    if has_shebang(file.text):
        return True
    if may_be_unknown_language(file.entry, file.expected, file.text, file.table):
        return True
    # A template full of HTML tags is a page's, and no exemption under a name that never holds one.
    is_page = detected == "html" and _CLOSING_TAG.search(file.text)
    if is_page and not is_embedded(detected, file.expected):
        return False
    return bool(_DIRECTIVE.search(file.text))
