import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plangrec_core import InputError
from plangrec_core.fences.commonmark import block_parser

PARSER = block_parser()
PLAIN = MarkdownIt("commonmark").disable(["inline", "text_join"])


@pytest.mark.parametrize(
    "text",
    [
        "> # a\nb\n" * 4000,
        "> ```\nb\n" * 4000,
        "> " + "> # a\n> b\n> " * 4000,
        "> # a\nb\n" * 100 + "> c\n" * 10_000,
        "> " * 90 + "a\n" + "b\n" * 10_000,
    ],
    ids=["headings", "fences", "inside a quote", "before a long quote", "deep"],
)
def test_quotes_that_would_be_read_again_and_again_are_refused(text):
    with pytest.raises(InputError, match="blank line after each quote"):
        PARSER.parse(text)


def test_many_quotes_that_run_on_are_read():
    tokens = PARSER.parse("> a\nb\nc\n\n" * 1000 + "> # a\nb\n" * 100)
    assert sum(token.type == "blockquote_open" for token in tokens) == 1100


def test_nesting_past_the_limit_is_refused_not_dropped():
    assert any(token.type == "fence" for token in PARSER.parse("> " * 100 + "```"))
    with pytest.raises(InputError, match="line 1: nested more than 100"):
        PARSER.parse("> " * 101 + "```")


@given(st.lists(st.sampled_from(["> # a", "b", "> > c", "- d", "  > e", "```", ""]), max_size=15))
def test_the_limits_change_no_token(lines):
    assert PARSER.parse("\n".join(lines)) == PLAIN.parse("\n".join(lines))
