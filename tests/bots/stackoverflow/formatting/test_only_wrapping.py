"""The author's words and code are never changed, whatever the post and the detector's view."""

import re
import zlib

from hypothesis import given, settings
from hypothesis import strategies as st

from plangrec_bots.stackoverflow.formatting.mending import mend
from plangrec_bots.stackoverflow.formatting.reading import Reader
from plangrec_bots.stackoverflow.markdown.blocks import parse
from plangrec_bots.stackoverflow.markdown.diffs import unified_diff
from plangrec_bots.stackoverflow.markdown.lines import joined, lines_of
from plangrec_core.results import Segment, SegmentKind

MARKS = "`'\"\u00b4"
BODIES = [
    *["", "", "", "Why does this fail?", "It is a List<String> in a <div>.", "é\x0c\u2028 x\0 "],
    *["int main() {", "\treturn a * b * c;", "}", "x = 'a'", "import os", "# note", "<div>"],
    *["Traceback (most recent call last):", "KeyError: x", "<pre><code>a</code></pre>", "---"],
    *["```", "```", "~~~", "````", "```js", "```import os", "f(x)```", "see ```", "``` why?"],
    *["'''", "'''py", '"""', "\u00b4\u00b4\u00b4", "`a = 1", "b = 2`", "`c = 3`", "d = 4'''"],
]
PREFIXES = ["", "", "", "", "  ", "    ", "\t", "> ", "- ", "1. "]
posts = st.builds(
    lambda rows, ending: ending.join(prefix + body for prefix, body in rows),
    st.lists(st.tuples(st.sampled_from(PREFIXES), st.sampled_from(BODIES)), max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
)


class Erratic(Reader):
    """Takes any line for anything, to reach edits that the model seldom asks for."""

    knows_prose = True

    def segments(self, rows):
        found = []
        for number, row in enumerate(rows, 1):
            draw = zlib.crc32(f"{len(rows)}{row}".encode()) % 6
            kind = SegmentKind.OUTPUT if draw == 1 else SegmentKind.CODE
            last = found[-1] if found else None
            same = last if last and last.kind is kind else Segment(number, number, kind, None, 1)
            found.append(last if not row.strip() else same if draw else None)
        return found


def content(markdown):
    """All but blanks, marks and the labels, which move with their fences."""
    return re.sub(rf"[\s>{MARKS}]|~~~|js|py", "", markdown)


def assert_only_wrapped(markdown, reader):
    before = lines_of(markdown)
    edited, mends = mend(parse(before), reader)
    result = joined(edited.lines)
    assert content(result) == content(markdown)
    assert [line.text for line in lines_of(result)] == [
        line.text for line in edited.lines if line.text or line.ending
    ]
    assert bool(mends) == (result != markdown) == any(unified_diff(before, edited.lines, ""))
    for line in before:
        body = line.text.removeprefix("> ")
        if body.strip() and not re.search("```|~~~|'''|\"\"\"|[`\u00b4]", body):
            kept = [new.text.replace("`", "") for new in edited.lines if new.number == line.number]
            assert line.text in kept or body in kept


@settings(max_examples=60)
@given(posts)
def test_with_the_model(detector, markdown):
    assert_only_wrapped(markdown, Reader(detector, frozenset()))


@settings(max_examples=300)
@given(posts)
def test_with_any_verdicts(detector, markdown):
    assert_only_wrapped(markdown, Erratic(detector, frozenset()))
