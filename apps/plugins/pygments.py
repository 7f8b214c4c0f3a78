"""A replacement for `pygments.lexers.guess_lexer`."""

from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound, guess_decode

from plangrec_core import Reason
from plangrec_core.fences.checking import shared_detector
from plangrec_core.languages import TEXT, describe


def guess_lexer(_text: str | bytes, **options: Any) -> Lexer:
    """Return a lexer, made with `options`, for the text's language; for prose, the plain one.

    Raises:
        ClassNotFound: the language is uncertain, or Pygments has no lexer for it.
    """
    if isinstance(_text, bytes):
        encoding = options.get("inencoding", options.get("encoding"))
        named = encoding not in (None, "guess", "chardet")
        _text = _text.decode(str(encoding)) if named else guess_decode(_text)[0]
    found = shared_detector().detect(_text)
    if label := TEXT if found.reason is Reason.NOT_CODE else found.language:
        language = describe(label)
        session = found.transcript and language.prompt_tag
        if name := session or language.highlighters.get("pygments"):
            return get_lexer_by_name(name, **options)
    raise ClassNotFound("no lexer matching the text found")
