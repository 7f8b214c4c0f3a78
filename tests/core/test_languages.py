from collections import Counter

import pytest

from plangrec_core.languages import LANGUAGES, by_name, by_path, by_shebang, family_of


def test_the_model_knows_every_row(detector):
    assert len(LANGUAGES) == 51
    assert set(detector.languages) == set(LANGUAGES)


def test_rows_refer_only_to_rows():
    for row in LANGUAGES.values():
        assert {*row.embeds, row.extends or row.id} <= set(LANGUAGES)


def test_no_name_belongs_to_two_languages():
    names = Counter(name for row in LANGUAGES.values() for name in {row.id, *row.aliases})
    assert max(names.values()) == 1


def test_a_tag_that_we_write_reads_back_as_its_language():
    for row in LANGUAGES.values():
        assert by_name(row.fence_tags["github"]) is row
        assert by_name(row.prompt_tag or row.id) is row


@pytest.mark.parametrize(("name", "expected"), [("C#", "csharp"), ("lang-JS", "javascript")])
def test_names_ignore_case_and_prefix(name, expected):
    assert by_name(name).id == expected


def test_paths_stand_for_sets_of_languages():
    assert {row.id for row in by_path("src/A.H")} == {"c", "cpp", "objective-c"}
    assert [row.id for row in by_path("CMakeLists.txt")] == ["cmake"]
    assert by_path("notes.unheard-of") == []


def test_shebangs():
    assert by_shebang("#!/usr/bin/env -S python3.12 -u\n").id == "python"
    assert by_shebang("#! /bin/bash -e").id == "shell"
    assert by_shebang("# not one") is None


def test_families():
    assert family_of("cpp") == family_of("c") != family_of("csharp")
