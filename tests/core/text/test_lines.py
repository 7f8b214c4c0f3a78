import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.text.line_kinds import valid_lines
from plangrec_core.text.lines import SAMPLED_LINES, extract, trimmed_lines

texts = st.lists(st.text("ab $>#.1:\\\té", max_size=12), max_size=8).map("\n".join)


@given(texts, st.sampled_from(["\r\n", "\r"]), st.sampled_from(["  ", "\t"]))
def test_line_ends_marks_and_indentation_change_nothing(text, end, indent):
    assert extract("\ufeff" + textwrap.indent(text, indent).replace("\n", end)) == extract(text)


@given(st.text())
def test_lines_are_trimmed_distinct_and_not_blank(text):
    lines = extract(text).lines
    assert len(set(lines)) == len(lines)
    assert all(line and line == line.strip() and "\n" not in line for line in lines)


def test_a_long_text_is_sampled_across_its_lines():
    lines = extract("\n".join(f"x{number}" for number in range(1000))).lines
    assert len(lines) == SAMPLED_LINES
    assert lines[0] == "x0"
    assert int(lines[-1][1:]) > 990


@pytest.mark.parametrize("layout", ["{}  {}", "{}: {}", "{}. {}", "{} | {}", "{}:{}"])
def test_line_numbers_are_removed(layout):
    code = ["if ready:", "", "go()"]
    text = "\n".join(layout.format(number, line) for number, line in enumerate(code, 9))
    assert trimmed_lines(text) == code


@pytest.mark.parametrize("text", ["0 apples\n1 pears", "200 OK\n404 Not Found", "1\n2\n3"])
def test_other_numbers_stay(text):
    assert trimmed_lines(text) == text.split("\n")


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("# build\n$ make \\\n  all\ndone\n$ ls", ["$ make \\", "all", "$ ls"]),
        ("(venv) dev@box:~/app$ pytest\n3 passed", ["$ pytest"]),
        ("[root@box tmp]# ls\na b", ["$ ls"]),
        (">>> for x in y:\n...     f(x)\n7", [">>> for x in y:", "f(x)"]),
        ("In [3]: len(x)\nOut[3]: 2", [">>> len(x)"]),
        ("\x1b[32m$\x1b[0m make", ["$ make"]),
    ],
)
def test_a_transcript_gives_what_was_typed(text, typed):
    assert extract(text)[:2] == (typed, True)


@pytest.mark.parametrize("text", ['def f():\n"""\n>>> f()\n"""', "$x = 1;", "$ = jQuery;"])
def test_code_with_a_prompt_in_it_is_no_transcript(text):
    assert not extract(text).transcript


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("c", "/* a long comment\nthat goes on and on */\n// another comment\n{}\nshort;"),
        ("c", 'puts("/*");\n{}'),
        ("kotlin", "/* outer /* inner */\nstill a comment here */\n{}"),
        ("python", '"""\nwords in a docstring\n"""\n# it\'s """ here\n{}'),
        ("perl", "=head1 NAME\nwords about the module\n=cut\n{}"),
        ("shell", "cat <<'E'\nwords in a here-document\nE\n{}"),
        ("perl", "{}\n__DATA__\nwords that are data"),
        ("php", "f(<<<SQL\nSELECT a FROM b\nSQL);\n{}"),
        ("lua", "--[[ a block\nwords in the block ]]\n{}"),
        ("html", "<style>\nbody { color: red }\n</style>\n<script>\nlet inside = 1\n</script>\n{}"),
    ],
)
def test_valid_lines_leave_out_comments_strings_and_scripts(language, text):
    lines = valid_lines(trimmed_lines(text.replace("{}", "the_only_code()")), language)
    assert [line for line in lines if not line.startswith("puts")] == ["the_only_code()"]
