import pytest

from tests.pipeline.steps import run_all
from tests.pipeline.tiny_corpus import publish


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    """A workspace in which every step has run on the tiny corpus."""
    folder = tmp_path_factory.mktemp("work")
    (folder / "manifest.tsv").write_text(publish(folder / "remote"))
    result = run_all(folder)
    assert result.exit_code == 0, result.output
    return folder
