import pytest

from plangrec_bots.discord.hints import languages_named_in


@pytest.mark.parametrize(
    "name", ["3-d-printing", "dot-net", "http-errors", "lean-startup", "less-talk", "fish-pics"]
)
def test_a_common_word_is_no_hint(name):
    assert languages_named_in(name) == []


def test_such_a_language_is_still_named_by_its_other_names():
    assert languages_named_in("dlang-lean4-graphviz") == ["d", "lean", "dot"]
