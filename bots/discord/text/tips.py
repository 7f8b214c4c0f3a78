"""The line under a reply that names the author's mistake, and says what to do instead."""

from collections.abc import Sequence

from plangrec_core.fences.lookalikes import Lookalike, Mistake
from plangrec_core.languages import describe

from .blocks import Form, Misplaced
from .labels import Label

_FENCE = r"\`\`\`"
_MISPLACED = {
    Misplaced.BY_SPACE: "A space beside the tag makes Discord ignore it.",
    Misplaced.BY_LINE: "The tag belongs straight after the backticks, on their line.",
    Misplaced.BEFORE_CODE: "Code on the tag's line makes Discord ignore the tag.",
    Misplaced.BY_BACKTICKS: "A block takes exactly three backticks.",
}


def tip_for(labels: Sequence[Label]) -> str:
    """Return one tip, about the first block that would gain from it."""
    label = next((label for label in labels if label.gains_from_a_copy), None)
    if label is None:
        return f"Discord has no highlighting for {describe(labels[0].language).name}."
    block, opening = label.block, f"{_FENCE}{label.tag}"
    remedy = f"Put {opening} on a line before the code and {_FENCE} on a line after it."
    if block.lookalike:
        return f"{_what_is_wrong(block.lookalike)} {remedy}"
    if block.form is Form.BARE:
        return f"Outside a code block, Discord reads code as text and mangles it. {remedy}"
    if block.form is Form.FILE:
        return f"Next time, upload it as a `{label.extension}` file to get colours."
    if block.misspelt:
        return f"The tag `{block.tag}` is misspelt. Open the block with {opening}."
    if block.misplaced:
        return f"{_MISPLACED[block.misplaced]} Open the block with {opening} and a new line."
    return f"Next time, open the block with {opening} (no spaces), then start a new line."


def _what_is_wrong(marks: Lookalike) -> str:
    match marks.mistake:
        case Mistake.QUOTES:
            kind = "accents" if marks.mark[0] in "\u00b4\u02cb\uff40" else "quotes"
            return f"{marks.mark[:3]} are {kind}, not backticks."
        case Mistake.FEW_BACKTICKS:
            return f"A block takes three backticks, not {'one' if marks.mark == '`' else 'two'}."
        case Mistake.EACH_LINE:
            return "Backticks around each line do not make a block."
        case Mistake.LEFT_OPEN:
            return "The block is never closed with three backticks."
