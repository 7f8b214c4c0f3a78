import difflib
import subprocess
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_apps.cli.diffs import unified_diff
from tests.samples import GO, PYTHON, SAVED_AS


def page(first="", second=""):
    quoted = textwrap.indent(f"```{first}\n{GO}```\n", "> ", lambda _: True)
    listed = textwrap.indent(f"~~~{second}\n{PYTHON}~~~\n", "   ")
    return f"# Café\n\n{quoted}\n1. Then:\n\n{listed}\n```\nx = y\n```\n\n```ruby\n{GO}```"


def test_findings_name_the_line_and_change_nothing(plangrec):
    Path("docs").mkdir()
    Path("docs/GUIDE.MD").write_text(page(), "utf-8")
    result = plangrec("fences", ".")
    assert result.exit_code == 1
    first, second = result.stdout.splitlines()
    assert first.startswith("docs/GUIDE.MD:3: untagged block looks like go")
    assert second.startswith("docs/GUIDE.MD:18: untagged block looks like python")
    assert Path("docs/GUIDE.MD").read_text("utf-8") == page()


@pytest.mark.parametrize("form", SAVED_AS)
def test_fix_adds_the_tags_and_no_other_byte(plangrec, form):
    Path("a.md").write_bytes(SAVED_AS[form](page()))
    assert plangrec("fences", "--fix", "a.md").exit_code == 0
    assert Path("a.md").read_bytes() == SAVED_AS[form](page("go", "python"))
    again = plangrec("fences", "a.md")
    assert (again.exit_code, again.stdout) == (0, "")


@pytest.mark.parametrize("form", ["crlf", "cr", "bom", "cp1252"])
def test_the_diff_is_what_fix_would_write(plangrec, form):
    files = [Path("a.md"), Path("b c.MD")]
    for file in files:
        file.write_bytes(SAVED_AS[form]("# Café\n" + page()))
    result = plangrec("fences", "--diff", ".")
    assert result.exit_code == 1
    subprocess.run(["git", "apply", "-p0"], input=result.stdout_bytes, check=True)
    for file in files:
        assert file.read_bytes() == SAVED_AS[form]("# Café\n" + page("go", "python"))


@given(st.lists(st.booleans(), min_size=3, max_size=40))
def test_the_diff_is_the_usual_one(changed):
    before = [f"line {number}\n" for number in range(len(changed))]
    after = [f"new {line}" if edit else line for line, edit in zip(before, changed, strict=True)]
    # Neighbouring edits may come in another order, which means the same.
    expected = sorted(difflib.unified_diff(before, after, "a.md", "a.md"))
    assert sorted(unified_diff(before, after, "a.md")) == expected


def test_a_likely_tag_is_suggested_but_not_written(plangrec):
    original = "```\nconst items = await load();\nconsole.log(items.length);\n```\n"
    Path("a.md").write_text(original)
    result = plangrec("fences", "--fix", "a.md")
    assert result.exit_code == 1
    assert "looks like javascript" in result.stdout
    assert Path("a.md").read_text() == original


def test_bad_files_do_not_stop_the_rest(plangrec):
    Path("binary.md").write_bytes(b"\0\1\2")
    Path("huge.md").write_bytes(b"a" * 10_000_001)
    Path("good.md").write_text(page(), "utf-8")
    result = plangrec("fences", "--fix", "gone.md", "binary.md", "huge.md", "good.md")
    assert result.exit_code == 2
    for cause in ("gone.md: No such file", "binary.md: binary", "huge.md: larger than"):
        assert cause in result.stderr
    assert Path("good.md").read_text("utf-8") == page("go", "python")
