"""The private answers to the commands that detect a language."""

from collections.abc import Sequence

from plangrec_core import Detection, Reason
from plangrec_core.languages import TEXT, describe
from plangrec_core.text.display import percent
from plangrec_core.text.lines import with_lf_ends

from .blocks import Block, Form
from .fences import FENCE
from .labels import language_of, tag_of
from .wording import fenced

_LEAST_SHOWN_PROBABILITY = 0.005


def candidates_report(detections: Sequence[Detection]) -> str:
    """Return the private answer to a command: each block's verdict and top candidates."""
    parts = []
    for number, found in enumerate(detections, 1):
        verdict = (
            f"No language ({found.reason.explanation})"
            if found.reason
            else f"**{describe(str(found.language)).name}** ({percent(found.confidence)})"
        )
        parts.append(f"Block {number}: {verdict}" if len(detections) > 1 else verdict)
        shares = [
            f"{describe(language).name} {percent(share)}"
            for rank, (language, share) in enumerate(found.candidates)
            if rank < 3 or share >= _LEAST_SHOWN_PROBABILITY
        ]
        if shares:
            parts.append("-# Candidates: " + " · ".join(shares))
    return "\n".join(parts)


def formatted_message(
    message: str, judged: Sequence[tuple[Block, Detection]], output: Sequence[Block]
) -> str | None:
    """Return the message with its code and output in proper blocks, unless it is so already."""
    mended = [(block, fenced(block.code, TEXT)) for block in output]
    for block, detection in judged:
        if block.is_well_tagged:
            continue
        language, from_tag = language_of(block, detection)
        if language or block.form is not Form.FENCED:
            plain = TEXT if detection.reason is Reason.NOT_CODE else ""
            tag = tag_of(language) if language else block.tag or plain
            code = block.copy(from_tag)
            mended.append((block, fenced(code, tag)))
    text = original = with_lf_ends(message)
    places = [(block.span, new) for block, new in mended if block.span and FENCE not in block.code]
    for (start, end), new in sorted(places, reverse=True):
        text = text[:start] + new + text[end:]
    return text if text != original else None
