import re

import pytest

from plangrec_core.languages import SUPPORTED, table_of, whole_table
from plangrec_core.scan import Entry, Selector, Skip
from plangrec_core.scan.names import expected_languages
from plangrec_core.scan.syntax import may_be_unknown_language

ROWS = whole_table().rows


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_scan_fields_are_well_formed(row):
    assert set(row.accepts) <= set(ROWS)
    assert set(row.shared_extensions) <= set(row.extensions)
    assert not row.decisive or row.extends
    for pattern in (
        *row.proof,
        *row.decisive,
        row.signature,
        row.not_decisive,
    ):
        assert not pattern or not re.search(pattern, "")


def test_only_the_extensions_of_the_models_languages_are_judged():
    entry = Entry("a.nim", lambda _: b"")
    assert expected_languages(entry, table_of(["python"])) is Skip.UNKNOWN_EXTENSION
    assert expected_languages(entry, table_of(["python", "nim"])) == ("nim",)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Visual-Basic-.NET", ("python", "vbnet")), ("Pony", Skip.UNKNOWN_EXTENSION)],
)
def test_an_attribute_counts_if_the_model_knows_its_language(name, expected):
    attributes = f"*.py linguist-language={name}".encode()
    rules = Selector(lambda path: attributes if path == ".gitattributes" else b"").rules("a.py")
    assert expected_languages(Entry("a.py", lambda _: b"", rules)) == expected


def test_a_file_may_be_in_a_language_that_this_model_lacks():
    entry, text = Entry("a.m", bytes), "#import <UIKit/UIKit.h>\n" + "[view layoutIfNeeded];\n" * 9
    assert may_be_unknown_language(entry, ("matlab",), text, table_of(["c", "matlab"]))
    assert not may_be_unknown_language(entry, ("matlab", "objective-c"), text, SUPPORTED)
