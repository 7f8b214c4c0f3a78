import os
import signal
import tempfile

import pytest

from plangrec_core.files.rewriting import rewrite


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


def test_a_linked_file_can_shrink(page):
    page.with_name("twin.md").hardlink_to(page)
    rewrite(page, b"old", b"n")
    assert page.read_bytes() == b"n"


def test_ctrl_c_waits_until_no_temporary_file_is_left(page, monkeypatch):
    create = tempfile.mkstemp

    def interrupted(**arguments):
        created = create(**arguments)
        signal.raise_signal(signal.SIGINT)
        return created

    monkeypatch.setattr(tempfile, "mkstemp", interrupted)
    # A test run in the background inherits "ignore".
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        rewrite(page, b"old", b"newer")
    signal.signal(signal.SIGINT, before)
    assert (os.listdir(page.parent), page.read_bytes()) == (["page.md"], b"newer")
