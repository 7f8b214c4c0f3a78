"""Untagged fenced blocks in Markdown: finding them, naming them and splicing tags in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import webencodings
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from ..detector import Detector
from ..languages import TEXT, describe
from ..results import Detection, Reason
from .commonmark import MAX_NESTING as MAX_NESTING
from .commonmark import block_parser
from .commonmark import is_closed as is_closed
from .commonmark import split_keeping_ends as split_keeping_ends

MAX_MARKDOWN_BYTES = 10_000_000


@dataclass(frozen=True)
class Fence:
    """A closed fenced block."""

    line: int
    """Of the opening marker, counted from one."""
    end_line: int
    marker: str
    info: str
    """Whatever follows the opening marker; empty if the block is untagged."""
    code: str


@dataclass(frozen=True)
class Suggestion:
    """The tag that an untagged fence should have."""

    fence: Fence
    tag: str
    confidence: float
    writable: bool
    """Certain enough to write without a person looking."""


@cache
def _parser() -> MarkdownIt:
    return block_parser().use(front_matter_plugin).disable("reference")


def find_fences(markdown: str) -> Iterator[Fence]:
    """Yield every closed fence, also inside lists and quotes."""
    for token in _parser().parse(markdown.removeprefix("\ufeff")):
        if token.type == "fence" and token.map and is_closed(token):
            first, end = token.map
            yield Fence(first + 1, end, token.markup, token.info.strip(), token.content)


def suggest_tags(markdown: str, detector: Detector) -> list[Suggestion]:
    """Name the untagged fences that the detector is confident about."""
    untagged = [fence for fence in find_fences(markdown) if not fence.info]
    detections = detector.detect_many(fence.code for fence in untagged)
    thresholds = detector.bundle.thresholds
    return [
        Suggestion(fence, tag, found.confidence, exact_confidence(found) >= thresholds.write)
        for fence, found in zip(untagged, detections, strict=True)
        if (tag := fence_tag(found)) and found.confidence >= thresholds.answer
    ]


def fence_tag(detection: Detection) -> str | None:
    """Return the GitHub tag for a detection, or None if the detector could not tell."""
    label = TEXT if detection.reason is Reason.NOT_CODE else detection.language
    if label is None:
        return None
    language = describe(label)
    return (detection.transcript and language.prompt_tag) or language.fence_tags["github"]


def exact_confidence(detection: Detection) -> float:
    """Return the answer's own probability, without the share that a superset lends to it."""
    return dict(detection.candidates).get(detection.language or TEXT, 0.0)


def splice_tags(original: bytes, suggestions: Iterable[Suggestion]) -> bytes:
    """Insert each tag after its opening marker, and change no other byte."""
    encoding = webencodings.decode(original[:4], "utf-8")[1].name
    wide = encoding.startswith("utf-16")
    # Latin-1 maps bytes to characters one to one, whatever code page the file is really in.
    codec = encoding if wide else "latin-1"
    whole_units = len(original) - (len(original) % 2 if wide else 0)
    lines = split_keeping_ends(original[:whole_units].decode(codec, "surrogatepass"))
    edited = "".join(with_tags(lines, suggestions))
    return edited.encode(codec, "surrogatepass") + original[whole_units:]


def with_tags(lines: Sequence[str], suggestions: Iterable[Suggestion]) -> list[str]:
    """Return a document's lines with the tags in place."""
    edited = list(lines)
    for suggestion in suggestions:
        index, marker = suggestion.fence.line - 1, suggestion.fence.marker
        edited[index] = edited[index].replace(marker, marker + suggestion.tag, 1)
    return edited
