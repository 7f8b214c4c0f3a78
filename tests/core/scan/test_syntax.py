import pytest

from plangrec_core import LANGUAGES
from plangrec_core.scan import Entry, Skip
from plangrec_core.scan.prepared import PreparedFile
from plangrec_core.scan.screening import Cleared, NeedsModel, screen
from plangrec_core.scan.syntax import family, outweighs, relatives
from plangrec_core.text.line_kinds import valid_lines
from tests.core.scan import samples

SAMPLES = {
    "c": samples.C,
    "cpp": samples.CPP,
    "css": samples.CSS,
    "html": samples.HTML,
    "javascript": samples.JAVASCRIPT,
    "json": samples.JSON,
    "python": samples.PYTHON,
    "shell": samples.SHELL,
    "sql": samples.SQL,
    "typescript": samples.TYPESCRIPT,
}
CODE = [row for row in LANGUAGES.values() if row.extensions and not row.prose]


def screened(name, text):
    return screen([Entry(name, lambda _: text.encode())])[0]


@pytest.mark.parametrize("language", SAMPLES)
def test_syntax_settles_a_file_under_its_own_name_and_no_unrelated_one(language):
    text = SAMPLES[language]
    assert screened("a" + LANGUAGES[language].extensions[0], text) == Cleared(language)
    for row in CODE:
        name = "a" + row.extensions[0]
        if not name.endswith((".ts", ".m", ".fs")) and language not in relatives((row.id,)):
            assert isinstance(screened(name, text), NeedsModel | Skip), name


def test_a_header_is_counted_by_its_last_lines_too():
    assert screened("a.h", samples.C * 40 + samples.CPP) == Cleared("cpp")


@pytest.mark.parametrize(
    "lines",
    [
        ['print("total")', "total = add(1, 2)", "limit = 10", "name='x'", "log.write(total);"],
        ["Dear customer", "your order has left", "our warehouse today", "with kind regards"],
    ],
    ids=["calls and assignments", "words"],
)
def test_lines_that_fit_anywhere_accuse_no_language(lines):
    assert not [row.id for row in CODE if outweighs(lines, family(row.id), ("zig",))]


def test_look_alikes_need_a_line_that_only_one_of_them_has():
    lines = ["public class Order {", "private int total;", "return total;", "private int size;"]
    assert not outweighs(lines, ("java",), ("csharp",))
    assert outweighs(["import java.util.List;", *lines], ("java",), ("csharp",))


def test_a_first_line_of_the_declared_language_wraps_the_rest():
    rows = [f"SELECT total{n} FROM orders" for n in range(9)]
    assert outweighs(rows, ("sql",), ("ruby",))
    assert not outweighs(["puts %q(", *rows], ("sql",), ("ruby",))


@pytest.mark.parametrize("row", CODE, ids=lambda row: row.id)
def test_skipping_the_licence_changes_no_valid_line(row):
    comments = [f"{marker} a line of the licence" for marker in row.line_comments]
    comments += [f"{start}\nthe whole licence\n{end}" for start, end in row.block_comments]
    text = "\n\n".join([*comments, "first = line_of(code)", *comments, "second = line_of(code)"])
    file = PreparedFile(Entry("a", bytes), (row.id,), text, None)
    assert file.opening(99) == valid_lines([line.strip() for line in text.split("\n")], row.id)
