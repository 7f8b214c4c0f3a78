"""A post that is still a file."""

from typing import BinaryIO

from plangrec_core import InputError
from plangrec_core.text.reading import decode

MAX_DRAFT_BYTES = 200_000


def read_draft(stream: BinaryIO) -> str:
    """Return a draft's Markdown, or raise InputError."""
    data = stream.read(MAX_DRAFT_BYTES + 1)
    if len(data) > MAX_DRAFT_BYTES:
        raise InputError(f"the draft is larger than the limit of {MAX_DRAFT_BYTES // 1000} kB")
    markdown = decode(data)
    if not markdown.strip():
        raise InputError("the draft is empty")
    # The edit is printed as text, so a character lost in decoding would change the code.
    if markdown.count("\ufffd") > data.count("\ufffd".encode()):
        raise InputError("the draft is not in UTF-8 or UTF-16; save it as UTF-8")
    return markdown
