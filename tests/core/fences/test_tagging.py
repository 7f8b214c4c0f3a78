import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_core.fences.tagging import Suggestion, find_fences, splice_tags, suggest_tags
from plangrec_core.files.rewriting import rewrite
from plangrec_core.text.reading import decode
from tests.samples import CONSOLE, GO, LOG, PYCON, SAVED_AS

PIECES = ["```", "````", "~~~", "``` ", "> ```", "- ```", "  ```", "```py", "> a", "é", "", "\f"]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(list(SAVED_AS)))
def test_splicing_tags_every_fence_and_changes_nothing_else(pieces, form):
    original = SAVED_AS[form]("\n".join(pieces))
    before = list(find_fences(decode(original)))
    edited = splice_tags(original, [Suggestion(f, "TAG", 1, True) for f in before if not f.info])
    after = list(find_fences(decode(edited)))
    assert [(f.info, f.code) for f in after] == [(f.info or "TAG", f.code) for f in before]
    assert edited.replace("TAG".encode(form if "16" in form else "ascii"), b"") == original


@pytest.mark.parametrize(
    "markdown",
    [
        "```\nnever closed\n",
        "    ```\n    indented\n    ```\n",
        "<!--\n```\ncommented out\n```\n-->\n",
        "---\nabout: |\n  ```\n  front matter\n  ```\n---\n",
        "> ```\n> the quote ends first\n\ntext\n",
    ],
)
def test_what_is_not_a_closed_fence(markdown):
    assert list(find_fences(markdown)) == []


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        (GO, ["go"]),
        (LOG, ["text"]),
        (CONSOLE, ["console"]),
        (PYCON, ["pycon"]),
        ("a = b + c1\n", []),
    ],
)
def test_tags(detector, code, tags):
    assert [found.tag for found in suggest_tags(f"```\n{code}```\n", detector)] == tags


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "page.md"
    path.write_bytes(b"old")
    return path


def test_rewriting_keeps_mode_and_symlink(page):
    page.chmod(0o754)
    link = page.with_name("link.md")
    link.symlink_to(page.name)
    rewrite(link, b"old", b"newer")
    assert link.is_symlink()
    assert (page.read_bytes(), page.stat().st_mode & 0o777) == (b"newer", 0o754)
    assert sorted(os.listdir(page.parent)) == ["link.md", "page.md"]


def test_rewriting_keeps_hard_links(page):
    twin = page.with_name("twin.md")
    twin.hardlink_to(page)
    rewrite(page, b"old", b"newer")
    assert twin.read_bytes() == b"newer"
    assert twin.samefile(page)


def test_a_failed_write_leaves_the_original(page, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        rewrite(page, b"old", b"newer")
    assert page.read_bytes() == b"old"
    assert os.listdir(page.parent) == ["page.md"]


def test_changed_and_read_only_files_are_refused(page):
    with pytest.raises(OSError, match="changed"):
        rewrite(page, b"older", b"newest")
    page.chmod(0o444)
    with pytest.raises(PermissionError):
        rewrite(page, b"old", b"newer")
