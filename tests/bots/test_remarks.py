import pytest

from plangrec_bots.remarks import possible_remarks, without_remarks
from plangrec_core import Segment, SegmentKind

C = '#include <stdio.h>\nint main() {\n    printf("%d", 4)\n}'


@pytest.fixture
def code_in(detector):
    def trimmed(text, language):
        rows = text.split("\n")
        segments = [Segment(1, len(rows), SegmentKind.CODE, language, 1)]
        alone = {row: detector.detect(row) for row in possible_remarks(rows, segments)}
        [kept] = without_remarks(rows, segments, alone)
        return "\n".join(rows[kept.start - 1 : kept.end])

    return trimmed


@pytest.mark.parametrize(
    "remark",
    ["says ; expected", "CS1002 ; expected", "why?", "geht nicht", "<@12>", "wont work :(", "idk"],
)
def test_a_remark_comes_off_either_end(code_in, remark):
    assert code_in(f"{remark}\n{C}\n{remark}", None) == C


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import os\nprint(os.name)\ndel os"),
        ("python", "total = 1 + 2\ntotal"),
        ("python", "x = 1\nprint x"),
        ("lua", "if a then\n  print(a)\nend"),
        ("ruby", "x = 1\nputs x"),
        ("csharp", "namespace Shop\n{\n}"),
        ("sql", "select name\nfrom a where b = 1\norder by name desc"),
        ("sql", "select a.name\nfrom a where b = 1\nlimit 10"),
        ("assembly", "mov eax, [ebx]\nret"),
        ("shell", "cd /tmp\nmake clean"),
        (None, "set nocompatible\nlet g:x = 1\nsyntax on"),
    ],
)
def test_code_that_is_only_words_stays(code_in, language, code):
    assert code_in(code, language) == code
