"""The stretches of code and output that lie outside a post's blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from plangrec_core.languages import describe
from plangrec_core.results import Segment, SegmentKind
from plangrec_core.text.traces import opens_trace
from plangrec_core.views.remarks import is_only_words

from ..markdown.blocks import Parsed
from ..markdown.markup import formula_lines, markup_lines
from .html import is_styling, is_swallowed
from .reading import Reader

QUOTE_MARK = re.compile(r"^( *)>(?!>> ) ?")

_BULLET = re.compile(r"\s*+(?:[-*+]|\d{1,3}[.)]) ")
_HEADING = re.compile(r"#{1,6} ")
_BOLD = re.compile(r"\*\*(\w[^*]*+)\*\*")
_INLINE_CODE = re.compile(r"(`{1,3}+)[^`]++\1")
# Four plain words in a row, a capitalised opening, closing punctuation, or inline code.
_MAY_BE_SENTENCE = re.compile(
    r"(?<!\S)(?:[^\W\d_]++,? ){3}[^\W\d_]++(?:[ ,.:?]|$)|^[A-Z][a-z]*+,? [a-z]|[:?.]\s*+$|`"
)
# Words and numbers, with no punctuation but a sentence's, a list's or a label's.
_ITEM_WORD = r"(?:[^\W\d_]++(?:['\u2019-][^\W\d_]++)?|\d{1,4}+(?:\.\d{1,2}+)?)"
_PLAIN_ITEM = re.compile(
    r"(?=.*[^\W\d_])(?:[a-z]\) |[\u2022\u2013] )?"
    rf"{_ITEM_WORD}(?:(?:[,:]| -)? {_ITEM_WORD})*+ ?[,;:.?!]*+"
)
_LEADS_TO_OUTPUT = re.compile(
    r"\b(?:output|result|print|log|console|terminal|error|warning|message|return|show|display"
    r"|gives|get|got|expect|run|command|see\W*+$).{0,40}+$",
    re.IGNORECASE,
)
_SENTENCE_ON_A_TAG = re.compile(r"<\w++>(?: [^\s<>]++){3,}+(?<=[.?:])")
_LAST_LATIN_LETTER = "\u024f"
_SYNTAX = re.compile(r"[(=;{]| --?\w|^\$ |^sudo ")
_CLOSING_BRACKETS = re.compile(r"\s*+[)\]}][)\]};,\s]*+")


class View(NamedTuple):
    """A post's lines as the detector sees them."""

    rows: list[str]
    """Without fences, quote marks and other markup."""
    segments: list[Segment | None]
    stretches: list[range]
    """Each starts and ends on a line that is not blank."""


def view_of(post: Parsed, reader: Reader) -> View:
    """Find what is code or output and is shown as text."""
    rows = [
        QUOTE_MARK.sub(r"\1", line.text) if quoted else line.text
        for line, quoted in zip(post.lines, post.quoted, strict=True)
    ]
    settled = set(markup_lines(post))
    if reader.typesets_formulas:
        settled.update(formula_lines(post))
    for block in post.blocks:
        if block.kind == "pre" or block.in_snippet:
            settled.update(block.places)
        elif block.kind == "fenced":
            settled.update((block.line - 1, block.end - 1) if block.closed else [block.line - 1])
    for place in settled:
        rows[place] = ""
    settled.update(place for block in post.blocks for place in block.places)
    segments = reader.segments(rows)

    free = [place for place, row in enumerate(rows) if row.strip() and place not in settled]
    loose = {place for place in free if segments[place] or _is_surely_code(rows[place])}
    loose -= {place for place in loose if _is_foreign_prose(rows[place], segments[place])}
    loose.update([place for place in free if place + 1 in loose and opens_trace(rows[place])])
    if not post.blocks:
        loose.update(_lone_lines(rows, [place for place in free if place not in loose], reader))

    stretches: list[range] = []
    continues = False
    for place, row in enumerate(rows):
        if place in loose:
            if continues and not rows[place - 1].strip():  # A quote ends with its paragraph.
                continues = post.quoted[place] == post.quoted[stretches[-1].start]
            stretches.append(range(stretches.pop().start if continues else place, place + 1))
        if place in settled or row.strip():
            continues = place in loose
    trimmed = (_without_foreign_words(rows, own) for own in stretches)
    kept = [own for own in trimmed if own and not _is_markdown(rows, own)]
    kept = [own for own in kept if not (_is_talk(rows, segments, own) or _is_on_a_tag(rows, own))]
    if len(kept) == 1 and not post.blocks and _is_odd_line(rows, segments, kept[0]):
        kept = []
    return View(rows, segments, kept)


def _is_odd_line(rows: Sequence[str], segments: Sequence[Segment | None], stretch: range) -> bool:
    """Tell one line in no clear language, which nothing introduces: too little to fault a post."""
    segment = segments[stretch.start]
    if len(stretch) > 1 or segment is None or segment.language:
        return False
    row, above = rows[stretch.start], "".join(rows[: stretch.start]).rstrip()
    return not (above.endswith(":") or row.rstrip().endswith((";", ">")) or opens_trace(row))


def _is_on_a_tag(rows: Sequence[str], stretch: range) -> bool:
    """Tell a sentence whose subject is a tag from HTML, which would close that tag."""
    return len(stretch) == 1 and bool(_SENTENCE_ON_A_TAG.fullmatch(rows[stretch.start].strip()))


def _without_foreign_words(rows: Sequence[str], stretch: range) -> range:
    """Take off the ends of some code the sentences in other scripts, which may quote much of it."""
    kept = [place for place in stretch if rows[place].strip() and not _is_other_script(rows[place])]
    return range(kept[0], kept[-1] + 1) if kept else range(0)


def _is_foreign_prose(row: str, segment: Segment | None) -> bool:
    """Tell a sentence that the model, which knows mostly English ones, takes for output."""
    return segment is not None and segment.kind is SegmentKind.OUTPUT and _is_other_script(row)


def _is_other_script(row: str) -> bool:
    """Tell whether a line starts with a word and is largely not in Latin letters."""
    letters = list(filter(str.isalpha, row))
    foreign = sum(letter > _LAST_LATIN_LETTER for letter in letters)
    return row[:1].isalpha() and 2 * foreign > len(letters) and "=" not in row


def _lone_lines(rows: Sequence[str], places: Sequence[int], reader: Reader) -> Iterator[int]:
    """Yield the single lines of code that pass for prose among the sentences around them."""
    candidates = [
        place
        for place in places
        if _SYNTAX.search(rows[place])
        and not _MAY_BE_SENTENCE.search(rows[place])
        and not (is_only_words(rows[place]) or _goes_on_from_above(rows, place))
    ]
    yield from compress(candidates, reader.are_code([rows[place] for place in candidates]))


def _goes_on_from_above(rows: Sequence[str], place: int) -> bool:
    """Tell a clause that ends in a semicolon from a statement."""
    above = rows[place - 1].rstrip() if place else ""
    return above.endswith(",") and is_only_words(f"{above} {rows[place].rstrip('; ')}")


def _is_surely_code(row: str) -> bool:
    element = row.strip().startswith("<") and row.strip().endswith(">") and is_swallowed(row)
    return element or bool(_CLOSING_BRACKETS.fullmatch(row))


def _is_talk(rows: Sequence[str], segments: Sequence[Segment | None], stretch: range) -> bool:
    """Tell a list with no marks, a letter or a verse from output, which the model takes them for.

    They can be the same words, so those are output only if code or the author's words lead to them.
    """
    texts = [rows[place].rstrip() for place in stretch if rows[place].strip()]
    named = (own.language for own in segments[stretch.start : stretch.stop] if own)
    if len(texts) == 1 or any(language and not describe(language).prose for language in named):
        return False
    if not all(_PLAIN_ITEM.fullmatch(text) for text in texts):
        return False
    above = next((place for place in reversed(range(stretch.start)) if rows[place].strip()), None)
    is_led_to = above is not None and (segments[above] or _LEADS_TO_OUTPUT.search(rows[above]))
    return not is_led_to or all(text[-1] in ",;:.?!" for text in texts)


def _is_markdown(rows: Sequence[str], stretch: range) -> bool:
    """Tell whether the site shows a stretch as its author meant: as a list, or as styled text."""
    texts = [rows[place] for place in stretch if rows[place].strip()]
    listed = [text for text in texts if not _HEADING.match(text)] or texts
    if all(map(_BULLET.match, listed)) or is_styling("\n".join(texts)):
        return True
    return _is_marked_up_talk(" ".join(map(str.strip, texts)))


def _is_marked_up_talk(text: str) -> bool:
    """Tell words with some in bold, or a sentence with inline code. A shell has backticks too."""
    plain = _BOLD.sub(r"\1", text)
    words = _INLINE_CODE.sub("code", plain)
    is_sentence = words != plain and words[0].isupper() and words.endswith((".", "?", "!"))
    return (plain != text or is_sentence) and is_only_words(words)
