import pytest

from tests.training.steps import run_all
from tests.training.tiny_corpus import publish


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """A workspace in which every step has run on the tiny corpus."""
    folder = tmp_path_factory.mktemp("work")
    (folder / "manifest.tsv").write_text(publish(folder / "remote"))
    result = run_all(folder)
    assert result.exit_code == 0, result.output
    return folder
