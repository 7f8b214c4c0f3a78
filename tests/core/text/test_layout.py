import base64
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.text.declarations import declared_language
from plangrec_core.text.layout import (
    AFTER_GAP,
    DEEPER,
    ENCLOSURE_UNIT,
    INDENTED,
    LAYOUT_CODES,
    SHALLOWER,
    Enclosure,
    extract_in_order,
    lay_out,
)
from plangrec_core.text.lines import SAMPLED_LINES

PIECES = ["/*", "*/", '"""', "<script>", "</script>", "cat <<END", "END", "$ ls", "+ a", "x = 1"]
PIECES += ["  ", "\t", "\n", "\n", "\n", "{", "}", '"a": 1', "#!/bin/sh", "`", "12 ", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def enclosures(text):
    return [Enclosure(code // ENCLOSURE_UNIT).name for code in lay_out(text.split("\n"), 99).layout]


def test_indentation_and_gaps_are_kept():
    laid_out = lay_out(["if a:", "\tb", "    c", "", "d"], 99)
    assert (laid_out.numbers, laid_out.lines) == ([1, 2, 3, 5], ["if a:", "b", "c", "d"])
    assert list(laid_out.layout) == [0, DEEPER + INDENTED, INDENTED, SHALLOWER + AFTER_GAP]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/*\nwords\n*/\ncode", "NOTHING COMMENT COMMENT NOTHING"),
        ('run("""\nSELECT 1\n""")\ncode', "NOTHING STRING NOTHING NOTHING"),
        ("cat <<END\nwords\nEND", "NOTHING STRING NOTHING"),
        ("<SCRIPT>\nrun()\n</SCRIPT>", "NOTHING ELEMENT NOTHING"),
        ('/* done */\ncode\n"""done"""\n*/', "NOTHING NOTHING NOTHING NOTHING"),
        ("/* never closed\ncode", "NOTHING NOTHING"),
    ],
)
def test_enclosures(text, expected):
    assert enclosures(text) == expected.split()


def test_a_long_text_keeps_its_first_lines_and_its_last():
    lines = extract_in_order("\n".join(f"line_{number}()" for number in range(1000))).lines
    assert len(set(lines)) == SAMPLED_LINES
    assert (lines[:3], lines[-1]) == (["line_0()", "line_1()", "line_2()"], "line_999()")


@given(texts)
def test_each_line_has_a_code_that_margins_and_line_ends_do_not_change(text):
    excerpt = extract_in_order(text)
    assert len(excerpt.layout) == len(excerpt.lines)
    assert all(code < LAYOUT_CODES for code in excerpt.layout)
    assert extract_in_order(textwrap.indent(text, "    ").replace("\n", "\r\n")) == excerpt


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("\n#!/usr/bin/env -S python3 -u\nmain()", "python"),
        ("#!/usr/bin/env unheard-of\nmain()", None),
        ("#![allow(unused)]", None),
        ("<!doctype HTML>\n<p>", "html"),
        ("<!DOCTYPE html>\n<?php echo 1; ?>", "php"),
        ('{"a": [1, true]}', "json"),
        ('[\n"a",\n"b"\n]', "json"),
        ("[1, 2, 3]", None),
        ('{"a": None}', None),
        ('{"a":' * 9000 + "1" + "}" * 9000, None),
        ("--- a\n+++ b\n@@ -1 +1 @@\n-x\n+y", "diff"),
        ('[db]\nhost = "a"\nuser = "b"\nport = 1', "toml"),
        ('[db]\nhost = "a"\nuser = "b"\nmode = fast', None),
        ('[db]\nhost = "a"\n' + "deep." * 99 + 'user = "b"', None),
        (base64.encodebytes(bytes(range(200))).decode(), "text"),
        ("/usr/share/applications/libreoffice/program/resource/common/Fonts", None),
        ("https://example.com/a?b=1\n\nD:\\Games\\saves", "text"),
        ("https://example.com/a\ncurl -O $url", None),
        ("C:\\Tools\\setup.EXE", None),
        ("C:\\Tools\\robocopy a b", None),
        ("- [ ] water the plants\n  * [x] the fern", "markdown"),
        ("- [ ] water the plants", "markdown"),
        ("- [x]\n- [y] ", None),
        ("-old()\n+new()", "diff"),
        (" keep()\n+add()", "diff"),
        ("+ one item\n  goes on\n+ another", None),
        ("+----+\n+----+", None),
        (" 1200\n+ 340\n -----", None),
        ("total = a\n+ b", None),
        ("- (void)run;\n+ (id)shared;", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_declarations(text, language):
    assert declared_language(text.split("\n")) == language
    assert extract_in_order(text).declared == language
