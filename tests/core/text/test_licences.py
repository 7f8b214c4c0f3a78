import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.text.layout import extract_in_order
from plangrec_core.text.licences import without_licence

TERMS = ["Copyright 2024 The Authors.", "", "Licensed under the terms in the file COPYING."]
CODE = "if ready:\n    start()\n"


def marked(mark):
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in TERMS)


HEADERS = [
    *map(marked, ["#", "//", "///", "--", ";;", "%", "'", "REM"]),
    f"/*\n{marked(' *')} */\n",
    f"/* {TERMS[0]} */\n",
    f"<!--\n{marked(' ')}-->\n",
    f'"""\n{marked("")}"""\n',
]


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header[:4])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_licence_changes_nothing_that_the_model_sees(header, line_end):
    for code in (CODE, "start(ready)", '{"size": 1}'):
        text = f"\ufeff\n{header}\n{code}".replace("\n", line_end)
        assert extract_in_order(text) == extract_in_order(code)


@pytest.mark.parametrize("first", ["#!/bin/sh\n", "<?php\n"])
def test_a_first_line_above_it_stays(first):
    assert without_licence(first + marked("#") + CODE) == first + CODE


@pytest.mark.parametrize(
    "text",
    [
        marked("//"),
        f"# Starts the pump.\n# Call it once.\n{CODE}print('Copyright')",
        "# Copyright\n\nAll rights reserved.",
        '#include "copyright.h"\n#include "pump.h"\nint ready;',
        '"copyright": "none",\n"year": 2024\n}',
        "--- a/COPYRIGHT\n+++ b/COPYRIGHT\n@@ -1 +1 @@\n",
        "/* Starts. */ start();\n/* Copyright 2024 */\nstop();",
        f"/* Copyright 2024\n{CODE}",
    ],
)
def test_what_is_no_licence_above_code_stays(text):
    assert without_licence(text) == text


@given(st.lists(st.sampled_from([*HEADERS, "\n", " ", "/*", "*/", "#", "x"]), max_size=8))
def test_code_below_a_licence_is_never_lost(parts):
    assert without_licence("".join([*parts, "\n", CODE])).endswith(CODE)
