"""Which blocks deserve a label, and which label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from plangrec_core import Detection, Reason
from plangrec_core.languages import TEXT, by_name, family_of
from plangrec_core.text.lines import extract

from .credentials import holds_credential
from .fences import Block, Misplaced

MAX_JUDGED_BLOCKS = 20
MAX_LABELS = 5
"""A message has five rows for components, and each label needs one for its language menu."""

_SHELL = "shell"


@dataclass(frozen=True)
class Label:
    """A block and the language that the bot gives it."""

    number: int
    """The block's place in its message, counted from one."""
    block: Block
    code: str
    language: str
    detection: Detection
    from_tag: bool
    """The language is that of the author's misplaced tag."""
    secret: bool

    @property
    def key(self) -> str:
        """What a correction is filed under: it lapses when an edit changes the model's answer."""
        return _key(self.number, self.detection)

    @property
    def choices(self) -> list[str]:
        """The languages that a person may pick from."""
        candidates = (language for language, _ in self.detection.candidates if language != TEXT)
        return list(dict.fromkeys([self.language, *candidates]))


def worth_judging(blocks: Iterable[Block], min_lines: int) -> dict[int, Block]:
    """Return, by number, the blocks that are long enough and that Discord shows as untagged."""
    untagged = (
        (number, block)
        for number, block in enumerate(blocks, 1)
        if (block.tag is None or block.misplaced) and _count_lines(block.code) >= min_lines
    )
    return dict(islice(untagged, MAX_JUDGED_BLOCKS))


def text_to_judge(block: Block) -> str:
    """Return the block's code, with a first word that may be a command rather than a tag."""
    return block.body if block.misplaced is Misplaced.BEFORE_CODE else block.code


def label_blocks(
    blocks: Mapping[int, Block], detections: Sequence[Detection], corrections: Mapping[str, str]
) -> list[Label]:
    """Label the blocks whose language is clear. `corrections` maps `Label.key` to a language."""
    labels = []
    for (number, block), detection in zip(blocks.items(), detections, strict=True):
        if detection.reason is Reason.NOT_CODE or _is_mostly_output(block, detection):
            continue
        from_tag = block.tag is not None and not _opens_with_command(block, detection)
        language = _intended_language(block, detection) if from_tag else detection.language
        if language:
            code = _without_blank_edges(block.code if from_tag else block.body)
            language = corrections.get(_key(number, detection), language)
            secret = holds_credential(block.body)
            labels.append(Label(number, block, code, language, detection, from_tag, secret))
    return labels[:MAX_LABELS]


def _key(number: int, detection: Detection) -> str:
    return f"{number}/{detection.language}"


def _without_blank_edges(code: str) -> str:
    first_line = code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1
    return code[first_line:].rstrip()


def _count_lines(code: str) -> int:
    return sum(1 for line in code.split("\n") if line.strip())


def _is_mostly_output(block: Block, detection: Detection) -> bool:
    """A command followed by a screen of errors is a log, whatever was typed."""
    return detection.transcript and 2 * len(extract(block.code).lines) < _count_lines(block.code)


def _opens_with_command(block: Block, detection: Detection) -> bool:
    """In `go build` the first word is no tag."""
    named = by_name(block.tag or "")
    names_another = named is not None and named.id != _SHELL
    return (
        block.misplaced is Misplaced.BEFORE_CODE and names_another and detection.language == _SHELL
    )


def _intended_language(block: Block, detection: Detection) -> str | None:
    """Return the language of a misplaced tag, or None: the model never overrules an author."""
    named = by_name(block.tag or "")
    if named is None or named.id == TEXT:
        return None
    agreed = family_of(detection.language or TEXT) == family_of(named.id)
    if block.misplaced is Misplaced.BEFORE_CODE and not agreed:
        return None  # `html {` opens a style sheet.
    if block.misplaced is Misplaced.BY_LINE and detection.language == _SHELL and not agreed:
        return None  # A line that says `make` may be the first of several commands.
    return named.id
