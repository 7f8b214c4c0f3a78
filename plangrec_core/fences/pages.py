"""A documentation page as it is stored: which files are pages, their text and their blocks."""

import codecs
import re
from dataclasses import dataclass

from ..errors import InputError
from ..files.content import is_markdown
from ..files.entries import Entry
from ..text.reading import decode
from .finding import Blocks, read_blocks
from .notebooks import read_notebook

MAX_MARKDOWN_BYTES = 10_000_000
MAX_NOTEBOOK_BYTES = 100_000_000
"""More than for Markdown, since a notebook holds its images."""
MAX_BLOCKS = 50_000

_NOTEBOOK = ".ipynb"
_OTHER_PAGES = (".mdx", ".qmd", ".rmd", _NOTEBOOK)
_WIDE_CODECS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_page(entry: Entry) -> bool:
    """Tell whether a file is Markdown, MDX, Quarto, R Markdown or a notebook."""
    by_name = not entry.rules.languages and entry.path.lower().endswith(_OTHER_PAGES)
    return by_name or is_markdown(entry)


def size_limit(name: str) -> int:
    """Return how many bytes a page may have. Read one more, so that `Page` can refuse it."""
    return MAX_NOTEBOOK_BYTES if name.lower().endswith(_NOTEBOOK) else MAX_MARKDOWN_BYTES


@dataclass(frozen=True)
class Page:
    """A page's text, from which `encode` gives back exactly the bytes that it came from."""

    text: str
    name: str = ""
    """Its path. Only the extension matters: it tells MDX and notebooks from Markdown."""
    codec: str = "utf-8"
    odd_byte: bytes = b""
    """What is left over at the end of a UTF-16 file that was cut short."""

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Page":
        """Decode a file, or raise InputError if it is binary or too large."""
        _check_size(len(data), name)
        decode(data)
        if codec := _WIDE_CODECS.get(data[:2]):
            even = len(data) - len(data) % 2
            return cls(data[:even].decode(codec, "surrogatepass"), name, codec, data[even:])
        return cls(data.decode(errors="surrogateescape"), name)

    def encode(self) -> bytes:
        """Return the file's bytes."""
        errors = "surrogateescape" if self.codec == "utf-8" else "surrogatepass"
        return self.text.encode(self.codec, errors) + self.odd_byte

    def blocks(self) -> Blocks:
        """Find its fences, or raise InputError if it is past a limit."""
        _check_size(len(self.text), self.name)
        # One character for one, so that positions stay true.
        text, name = _SURROGATE.sub("\ufffd", self.text), self.name.lower()
        is_notebook = name.endswith(_NOTEBOOK)
        blocks = read_notebook(text) if is_notebook else read_blocks(text, name.endswith(".mdx"))
        if len(blocks.fences) > MAX_BLOCKS:
            raise InputError(f"more than the limit of {MAX_BLOCKS:,} blocks")
        return blocks


def _check_size(size: int, name: str) -> None:
    if size > size_limit(name):
        raise InputError(f"larger than the limit of {size_limit(name) // 10**6} MB")
