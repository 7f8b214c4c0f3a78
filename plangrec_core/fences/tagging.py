"""Untagged fenced blocks in Markdown: finding them, naming them and splicing tags in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import webencodings
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from ..detector import Detector
from ..languages import TEXT, describe
from ..results import Detection, Reason

MAX_MARKDOWN_BYTES = 10_000_000
MAX_NESTING = 100
"""Quotes count one level and lists two; deeper blocks are not seen."""

_AFTER_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")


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
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).use(front_matter_plugin)
    return parser.disable(["inline", "text_join"])


def find_fences(markdown: str) -> Iterator[Fence]:
    """Yield every closed fence, also inside lists and quotes."""
    for token in _parser().parse(markdown.removeprefix("\ufeff")):
        if token.type == "fence" and token.map and is_closed(token):
            first, end = token.map
            yield Fence(first + 1, end, token.markup, token.info.strip(), token.content)


def is_closed(fence: Token) -> bool:
    """An unclosed fence is usually a stray closing marker, and a tag would cement the mistake."""
    first, end = fence.map or (0, 0)
    return end - first == len(split_keeping_ends(fence.content)) + 2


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


def split_keeping_ends(text: str) -> list[str]:
    """Split after LF, CRLF and CR alone."""
    return [line for line in _AFTER_LINE_END.split(text) if line]


def with_tags(lines: Sequence[str], suggestions: Iterable[Suggestion]) -> list[str]:
    """Return a document's lines with the tags in place."""
    edited = list(lines)
    for suggestion in suggestions:
        index, marker = suggestion.fence.line - 1, suggestion.fence.marker
        edited[index] = edited[index].replace(marker, marker + suggestion.tag, 1)
    return edited
