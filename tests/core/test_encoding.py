import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.encoding import MAX_LINE_LENGTH, encode, normalise

lines = st.text(min_size=1, max_size=120)
TOKEN = re.compile(r"\w+|[^\w\s]{1,3}")


@given(st.lists(lines, min_size=1, max_size=6))
def test_a_line_is_encoded_the_same_beside_any_others(batch):
    alone = [encode([line]) for line in batch]
    together = encode(batch)
    assert together.lengths.tolist() == [len(encoded.features) for encoded in alone]
    assert np.array_equal(together.features, np.concatenate([one.features for one in alone]))


@given(st.text("aZ0_ +-(;", min_size=1, max_size=MAX_LINE_LENGTH).map(str.strip).filter(bool))
def test_a_token_is_a_word_or_up_to_three_marks(line):
    assert encode([line]).is_word.tolist() == [
        bool(re.match(r"\w", token)) for token in TOKEN.findall(line)
    ]


def test_a_wrong_code_page_changes_nothing():
    line = 'print("Привет, мир")'
    misread = line.encode("cp1251").decode("utf-8", "replace")
    assert np.array_equal(encode([line]).features, encode([misread]).features)


def test_a_long_line_keeps_its_end():
    short = normalise("call(" + "argument, " * 30 + "last);")
    assert len(short) == MAX_LINE_LENGTH
    assert short.startswith("call(")
    assert short.endswith("last);")
