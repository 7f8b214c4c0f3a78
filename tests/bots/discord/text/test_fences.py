import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plangrec_bots.discord.text.fences import Misplaced, find_blocks, find_pasted_blocks
from plangrec_core.languages import SUPPORTED

PIECES = ["```", "```", "```", "`", "``", "\n", "\n", " ", "\\", "py", "x", "#", "é"]
markup = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)
code = st.text("ab \n>|\\{", min_size=1).filter(lambda text: text == text.strip("\n"))

# The rules as backtracking patterns, tried in order at each position: slow, but plainly right.
RULES = re.compile(
    r"```(?:(?P<tag>[A-Za-z0-9_+.#-]+)\n)?\n*(?P<body>[^\n].*?)\n*```"
    r"|\\[^0-9A-Za-z\s]"
    r"|(?P<ticks>`+).*?[^`](?P=ticks)(?!`)",
    re.DOTALL,
)


def shown(message):
    """Return (tag, body) for each block, as Discord would render it."""
    return [
        (None if block.misplaced else block.tag, block.body)
        for block in find_blocks(message, SUPPORTED)
    ]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("```py x=1```", [(None, "py x=1")]),
        ("```import os\nx\n```", [(None, "import os\nx")]),
        ("```hello\nx\n```", [("hello", "x")]),
        ("```c#\nx\n```", [("c#", "x")]),
        ("```py \nx\n```", [(None, "py \nx")]),
        ("```py\n```", [(None, "py")]),
        ("see ```py\nx``` and ```\ny```\nmore", [("py", "x"), (None, "y")]),
        ("````\nx\n````", [(None, "`\nx")]),
        ("```py\r\nx\r\ny\r\n```", [("py", "x\ny")]),
        ("```\nunclosed", []),
        ("~~~\nx\n~~~\n    indented", []),
        ("'''\nx\n'''", []),
        ("\\```\nx\n```", []),
        ("`a ```x``` b`", []),
        ("> ```\n> a\n>   b\n> ```\n```c```", [(None, "a\n  b"), (None, "c")]),
        (">>> ```py\na\n> b```", [("py", "a\n> b")]),
        ("```\n>>> a\n> b\n```", [(None, ">>> a\n> b")]),
        ("> ```\na\n```", []),
    ],
)
def test_finds_blocks_as_discord_does(message, expected):
    assert shown(message) == expected


@pytest.mark.parametrize(
    ("message", "tag", "misplaced", "rest"),
    [
        ("``` py\nx```", "py", Misplaced.BY_SPACE, "x"),
        ("```C++ \nx```", "C++", Misplaced.BY_SPACE, "x"),
        ("``` nim\nx```", "nim", Misplaced.BY_SPACE, "x"),
        ("```\npython\n  x```", "python", Misplaced.BY_LINE, "  x"),
        ("help\njs```\nx```", "js", Misplaced.BY_LINE, "x"),
        ("js\n```\nx```", "js", Misplaced.BY_LINE, "x"),
        ("```py import os\nx```", "py", Misplaced.BEFORE_CODE, "import os\nx"),
        ("```\nBEGIN\nx```", None, None, "BEGIN\nx"),
        ("```r = get(url)\nx```", None, None, "r = get(url)\nx"),
        ("```diff --git a b\nx```", None, None, "diff --git a b\nx"),
        ("```bash run.sh\nx```", None, None, "bash run.sh\nx"),
        ("```PS C:> ls\nx```", None, None, "PS C:> ls\nx"),
        ("here you go```\nx```", None, None, "x"),
    ],
)
def test_recognises_misplaced_tags(message, tag, misplaced, rest):
    [block] = find_blocks(message, SUPPORTED)
    assert (block.tag, block.misplaced, block.code) == (tag, misplaced, rest)


def test_knows_spoilers():
    blocks = find_blocks("||```a```|| ```b || c``` || ```d```", SUPPORTED)
    assert [block.spoiler for block in blocks] == [True, False, False]


def test_a_paste_without_fences_is_one_block():
    assert [block.code for block in find_pasted_blocks("a\r\nb\r\n", SUPPORTED)] == ["a\nb"]
    assert [block.code for block in find_pasted_blocks("why?\n```\na\n```", SUPPORTED)] == ["a"]


@settings(max_examples=600)
@given(markup)
def test_agrees_with_the_rules_as_patterns(message):
    expected = [(found["tag"], found["body"]) for found in RULES.finditer(message) if found["body"]]
    assert shown(message) == expected


@given(markup)
def test_quoting_a_message_changes_no_block(message):
    quoted = "\n".join(f"> {line}" for line in message.split("\n"))
    assert shown(quoted) == shown(f">>> {message}") == shown(message)


@given(st.lists(code, max_size=4))
def test_fenced_code_comes_back_unchanged(bodies):
    message = "".join(f"and ```x\n{body}\n```" for body in bodies)
    assert shown(message) == [("x", body) for body in bodies]


@pytest.mark.parametrize("unit", ["`", "` ``x", "\n", " ", "> `\nx\n", "||", "\\", "a"])
def test_survives_a_large_repetitive_paste(unit):
    """A scanner that backtracks or recurses would not finish."""
    assert find_blocks("```x```" + unit * 50_000 + "```", SUPPORTED)[0].code == "x"
