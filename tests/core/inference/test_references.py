"""A bundle names its extractor and encoder, so what a name does may never change.

`python -m tests.core.inference.test_references` stores the references of names that have none.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from plangrec_core.inference.components import ENCODERS, EXTRACTORS

STORED = Path(__file__).with_name("references.json")

_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
_MARKERS = "// /* */ -- :: ;; %% (* *) {- -} {-| #= =# #> <# %{ %} ]] --[[ <!-- --> #| {# /+ #[ *>"
TEXTS = {
    "one line": "  total = getUserName(user_id) + 0x1F;  ",
    "line ends": '\ufeff/* a licence\r\n * more\r\n#include <a.h>\r\n\r\nputs("Zoe\u0308");\r}',
    "shell session": "# set up first\nme@host:~$ make \\\n  install\ndone in 2s\n$ ls -l /tmp",
    "python session": ">>> for x in xs:\n...     print(x)\n1\nIn [2]: len(xs)",
    "numbered": "1  def area(r):\n2      return 3.14 * r ** 2\n3\n4  area(2)",
    "coloured": "\x1b[31merror\x1b[0m: something failed\nrepeated line\nrepeated line",
    "comments": "\n".join(f"{mark} some remark" for mark in [*_PUNCTUATION, *_MARKERS.split()]),
    "long": "\n".join(f"value_{number} = {number}" for number in range(2500)),
}
LINES = [
    "x",
    "for (int i = 0; i < 10; ++i) {",
    "SELECT\tuserName, IS_VALID FROM t WHERE a <> 1.5e3",
    'print("Привет, мир 😀")',
    _PUNCTUATION,
    "call(" + "argument, " * 30 + "last);",
]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def extracted(name):
    excerpts = {case: EXTRACTORS[name](text) for case, text in TEXTS.items()}
    return {
        case: [one.lines if len(one.lines) < 10 else digest(one.lines), one.transcript]
        + ([digest(list(one.layout)), one.declared] if name == "lines-2" else [])
        for case, one in excerpts.items()
    }


def encoded(name):
    results = {}
    for line in LINES:
        [(_, inputs)], [measures] = ENCODERS[name]([line], 8)
        arrays = {key: np.asarray(array).tolist() for key, array in sorted(inputs.items())}
        results[line[:40]] = [np.asarray(measures).tolist(), digest(arrays)]
    return results


RESULTS = dict.fromkeys(EXTRACTORS, extracted) | dict.fromkeys(ENCODERS, encoded)


@pytest.mark.parametrize("name", RESULTS)
def test_a_named_component_gives_its_stored_results(name):
    assert RESULTS[name](name) == json.loads(STORED.read_bytes())[name]


def test_no_stored_name_is_gone():
    assert json.loads(STORED.read_bytes()).keys() <= RESULTS.keys()


if __name__ == "__main__":
    references = {name: result(name) for name, result in RESULTS.items()}
    references |= json.loads(STORED.read_bytes())
    STORED.write_text(json.dumps(references, indent=1) + "\n", "utf-8")
