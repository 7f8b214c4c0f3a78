"""Lines that format a post. The detector knows text as it is read, and would take them for code."""

import re
from collections.abc import Iterator

from .blocks import Parsed

_MARKUP = re.compile(
    r" {0,3}(?:\[[^\[\]]++\]: *+<?(?:https?:)?/.*"
    r"|(?:[-*+] |\d+\. )?"
    r"(?:\[?!?\[[^\[\]]*+\](?:\[[^\[\]]*+\]|\([^()]*+\))(?:\][(\[]\S++)?[ .]*+)++"
    r"|\*\*[^*]++\*\*[:.]?|<!-- *(?:language|begin snippet|end snippet|-->).*"
    r"|<?https?://\S++)\s*+"
)
_MARKUP_IF_ALONE = re.compile(
    r" {0,3}(?:#{2,6} .*|(`++)[^`]++\1[.,:]?|[-*_ ]{3,}+|\*[^*]++\*|__?[^_]++__?:?)\s*+"
)
_TABLE_RULE = re.compile(r" {0,3}\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:? *+)?\s*+")
_PRE = re.compile(r"\s*+<(?:pre|code)\b", re.IGNORECASE)
_FORMULA = re.compile(
    r"(?<![\w\"'])\$[^\s$][^$]*+(?<!\s)\$(?![\w({])|\$\$(?=\s*+(?:\\|$))|\\begin\{"
)


def markup_lines(post: Parsed) -> Iterator[int]:
    """Yield the lines that format the post: links, images, headings, tables and the like."""
    in_blocks = {place for block in post.blocks for place in block.places}
    blank = [True, *(line.blank for line in post.lines), True]
    for place, line in enumerate(post.lines):
        text = line.text[min(post.margins[place], line.indent) :]
        alone = blank[place] and blank[place + 2]
        is_markup = _MARKUP.fullmatch(text) or (alone and _MARKUP_IF_ALONE.fullmatch(text))
        if is_markup and place not in in_blocks:
            yield place
    for places, is_html in post.passages:
        texts = [post.lines[place].text for place in places]
        rule = next((at for at, text in enumerate(texts) if _TABLE_RULE.fullmatch(text)), 0)
        if is_html and _PRE.match(texts[0]):
            yield from places
        elif rule and "|" in texts[rule - 1] and "+-" not in texts[0]:
            yield from places[rule - 1 :]


def formula_lines(post: Parsed) -> Iterator[int]:
    """Yield the lines of each paragraph that holds LaTeX for the site to typeset."""
    for places, _ in post.passages:
        if any(_FORMULA.search(post.lines[place].text) for place in places):
            yield from places
