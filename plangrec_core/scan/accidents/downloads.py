"""What a server sends in place of the file that was asked for."""

import re
from http import HTTPStatus

from ...languages import TEXT

_MESSAGE_CHARACTERS = 400
_PAGE_CHARACTERS = 8000

_PHRASE = "|".join(
    [re.escape(status.phrase) for status in HTTPStatus if status >= 400 and " " in status.phrase]
    + ["forbidden", "unauthorized", "access denied", "moved permanently", "rate limit exceeded"]
)
_CODE = r"(?:30[1278]|4[0-5]\d|5[0-2]\d)"
_MESSAGE = re.compile(
    rf"(?:(?:http )?error:? )?{_CODE}(?::| -)? [a-z][a-z ]+(?:[.!].*)?"
    rf"|(?:error:? )?(?:(?:page|file|entry|repository|package) )?(?:{_PHRASE})(?:[.!]|: ['\"]?/.*)?"
    r"|error code: \d+|(?:found|moved permanently)\. redirecting to \S+"
    r"|cannot get /\S*|(?:cannot|couldn't|could not) find (?:the requested|package|\"/).*",
    re.IGNORECASE,
)
_BARE_STATUS = re.compile(rf"{_CODE}: (?:{_PHRASE})", re.IGNORECASE)
_SENTENCE = re.compile(r"[A-Z][a-z]+ .*[.!]")
_JSON_ERROR = re.compile(
    rf'\{{.*"(?:message|error|detail)"\s*:\s*"[^"]*?\b(?:{_PHRASE})\b', re.IGNORECASE | re.DOTALL
)
# A comment of several lines may hold a batch script, which shows the page below it.
_PROLOGUE = r"(?:<\?xml[^>]*>\s*)?(?:(?><!--.*?-->)\s*)*+"
_XML_ERROR = re.compile(rf"{_PROLOGUE}<error(?:s|response)?[\s>]", re.IGNORECASE)
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype html|(?:html|head|body)[\s>])", re.IGNORECASE)
_ERROR_HEADING = re.compile(
    rf"<(?:title|h1)(?:\s[^<>]{{0,200}})?>[^<]{{0,100}}?\b(?:{_CODE}|{_PHRASE})\b", re.IGNORECASE
)


def is_page(text: str) -> bool:
    """Tell whether a trimmed text begins as only a whole HTML page does."""
    return bool(_PAGE.match(text))


def is_bare_status(text: str) -> bool:
    """Tell whether a trimmed text is like `404: Not Found`, which hosts of raw files send."""
    return bool(_BARE_STATUS.fullmatch(text))


def error_format(text: str) -> str | None:
    """Return the language of the error message that a trimmed text is, if it is one."""
    if text.startswith("<"):
        if _XML_ERROR.match(text):
            return "xml"
        heading = _ERROR_HEADING.search if is_page(text) else _ERROR_HEADING.match
        return "html" if heading(text[:_PAGE_CHARACTERS]) else None
    if len(text) > _MESSAGE_CHARACTERS:
        return None
    if _JSON_ERROR.match(text):
        return "json"
    status, _, advice = text.partition("\n")
    # A line of advice may follow the status; a table of statuses goes on with a number.
    is_advised = is_bare_status(status) and _SENTENCE.fullmatch(advice.strip())
    return TEXT if is_advised or _MESSAGE.fullmatch(text) else None
