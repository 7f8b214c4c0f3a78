import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.inference.paper_components import encode_characters, extract_valid, histograms


def test_the_symbols_are_those_of_table_4():
    ordered = ["\t", *map(chr, range(32, 126))]
    assert encode_characters(ordered)[:, 0].tolist() == list(range(2, 97))
    assert encode_characters(["~é\0😀!"])[0].tolist() == [1, 1, 1, 1, 4] + [0] * 35


@given(st.text(st.characters(), max_size=60))
def test_any_line_becomes_forty_symbols_with_padding_at_the_end(line):
    [symbols] = encode_characters([line]).tolist()
    kept = min(len(line), 40)
    assert all(1 <= symbol < 97 for symbol in symbols[:kept])
    assert symbols[kept:] == [0] * (40 - kept)


def test_comments_and_short_lines_are_left_out_and_repeats_stay():
    text = "/* the licence text\r\n * goes on here\r\n#include <a.h>\r\n{ a = 1; b = 2;\r\n}\r\n"
    lines = extract_valid(f"\ufeff{text}# a remark, this\n\tcount += 1;\ncount += 1;").lines
    assert lines == ["#include <a.h>", "{ a = 1; b = 2;", "count += 1;", "count += 1;"]


def test_an_input_without_valid_lines_is_still_judged():
    assert extract_valid("x = 1\n\n// a long comment").lines == ["x = 1", "// a long comment"]


def test_the_histogram_follows_equation_1():
    probabilities = np.array([[1.0, 0.0], [0.3, 0.7], [0.35, 0.65]], np.float32)
    rows, counts = np.array([0, 1, 2, 1]), np.array([3, 1])
    three, one = histograms(5, probabilities, rows, rows, counts)
    np.testing.assert_allclose(three[:10] * 3 * 2, [0, 2, 0, 0, 1, 1, 0, 0, 2, 0], atol=1e-6)
    np.testing.assert_allclose(one[10:], [np.log(0.3), np.log(0.7), 1], atol=1e-6)
