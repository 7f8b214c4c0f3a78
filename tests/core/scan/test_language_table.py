import re

import pytest

from plangrec_core import LANGUAGES


@pytest.mark.parametrize("row", LANGUAGES.values(), ids=LANGUAGES)
def test_scan_fields_are_well_formed(row):
    assert set(row.accepts) <= set(LANGUAGES)
    assert set(row.shared_extensions) <= set(row.extensions)
    assert not row.decisive or row.extends
    for pattern in (
        *row.proof,
        *row.marks,
        *row.decisive,
        row.opening,
        row.requires,
        row.signature,
        row.not_decisive,
    ):
        assert not pattern or not re.search(pattern, "")
