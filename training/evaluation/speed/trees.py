"""Folders of real source files to scan."""

import os
import shutil
import sysconfig
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from plangrec_core import InputError
from plangrec_core.languages import by_path

from ...corpus.clones import blob_reader, git_dir_of, list_files
from ...manifest import DEFAULT_MANIFEST, read_manifest, stable_hash

Files = Iterator[tuple[str, bytes]]
"""Names and contents."""

_FILES_PER_FOLDER = 50
_FILES_PER_REPOSITORY = 200


def python_installation() -> list[Path]:
    """Return the folders of real code that every machine has."""
    return [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")]


def folder_files(folders: Iterable[Path]) -> Files:
    """Yield the source files under some folders, in a shuffled but stable order."""
    paths = {str(path) for folder in folders for path in folder.rglob("*") if _is_source(path.name)}
    for path in map(Path, sorted(paths, key=stable_hash)):
        if path.is_file():
            yield path.name, path.read_bytes()


def clone_files(clones: Path) -> Files:
    """Yield uncut source files of the validation owners, a bounded number from each repository."""
    for repository in sorted(read_manifest(DEFAULT_MANIFEST), key=lambda r: stable_hash(r.name)):
        folder = clones / repository.folder_name
        if repository.split == "validation" and folder.exists():
            git_dir = git_dir_of(folder)
            blobs = list_files(git_dir, repository.commit)
            paths = sorted(filter(_is_source, blobs), key=stable_hash)
            with blob_reader(git_dir) as read:
                for path in paths[:_FILES_PER_REPOSITORY]:
                    yield PurePosixPath(path).name, read(blobs[path])


def write_tree(files: Files, count: int, folder: Path) -> int:
    """Write up to `count` files that are not blank, and return how many there were.

    Files keep only their extensions, so that none is skipped as vendored or taken for settings.
    """
    filled = ((name, data) for name, data in files if data.strip())
    written = 0
    for name, data in islice(filled, count):
        path = folder / str(written // _FILES_PER_FOLDER) / f"{written}{Path(name).suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        written += 1
    if not written:
        raise InputError("found no source files to scan")
    return written


def link_copies(tree: Path, copies: int, folder: Path) -> None:
    """Fill a folder with copies of a tree that take no room on the disk."""
    for number in range(copies):
        shutil.copytree(tree, folder / str(number), copy_function=os.link)


def _is_source(path: str) -> bool:
    return any(not language.prose for language in by_path(f"file{PurePosixPath(path).suffix}"))
