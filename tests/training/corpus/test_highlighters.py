import os

import pytest

from plangrec_core import LANGUAGES, PLangRecError
from plangrec_core.text.fence_tags import is_known_tag
from plangrec_training.corpus.highlighters import highlighter_names


@pytest.fixture(scope="module")
def names():
    try:
        return highlighter_names()
    except PLangRecError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def test_each_highlighter_takes_the_name_that_the_table_gives_it(names):
    for row in LANGUAGES.values():
        for highlighter, name in row.highlighters.items():
            assert name in names[highlighter], (row.id, highlighter)


def test_a_highlighter_is_absent_only_where_it_lacks_the_language(names):
    for row in LANGUAGES.values():
        for highlighter in names.keys() - row.highlighters.keys():
            assert not {row.id, row.fence_tags["github"]} & names[highlighter], row.id


def test_the_tag_that_we_write_works_everywhere_if_any_does(names):
    everywhere = set.intersection(*names.values())
    for row in LANGUAGES.values():
        if everywhere & {row.id, *row.aliases}:
            assert row.fence_tags["github"] in everywhere, row.id


def test_the_highlighters_tags_are_known(names):
    npm = names["highlightjs"] | names["prism"] | names["shiki"]
    assert [tag for tag in npm if not is_known_tag(tag)] == []
