"""All the edits that a post's formatting needs."""

from itertools import islice

from plangrec_core import InputError

from ..markdown.blocks import Parsed
from .fence_lines import hidden_first_lines, misplaced_markers
from .html import tags_in_sentences
from .lookalikes import lookalike_fences
from .loose_code import loose_code
from .mends import Mend, make
from .reading import Reader

MAX_BLOCKS = 1000

# Each step reads the post as those before it left it: only sound fences show what is outside them.
_STEPS = (misplaced_markers, hidden_first_lines, lookalike_fences, loose_code)


def mend(post: Parsed, reader: Reader) -> tuple[Parsed, list[Mend]]:
    """Return the post with its code wrapped, and what was done.

    Raises:
        InputError: it has too many lines or blocks.
    """
    mends: list[Mend] = []
    for step in _STEPS:
        _limit(len(post.blocks))
        proposed = list(islice(step(post, reader), MAX_BLOCKS + 1))
        _limit(len(proposed))
        post, made = make(post, proposed)
        mends += made
    # Two backticks around a type are less than the site takes as an edit from most editors.
    with_types = bool(mends) or not post.blocks
    post, made = make(post, list(tags_in_sentences(post, with_types)))
    return post, mends + made


def _limit(blocks: int) -> None:
    if blocks > MAX_BLOCKS:
        raise InputError(f"the post has more than the limit of {MAX_BLOCKS:,} pieces of code")
