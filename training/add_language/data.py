"""A new language's files, and the view of a dataset that includes them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from plangrec_core import InputError
from plangrec_core.files.origins import is_own_path
from plangrec_core.inference.encoding import normalise
from plangrec_core.languages import OTHER
from plangrec_core.text.lines import split_lines
from plangrec_core.text.reading import decode

from ..corpus.clones import blob_reader, ensure_clone, list_files
from ..corpus.documents import KINDS, Document
from ..corpus.extraction import LINES_PER_FILE, LINES_PER_LABEL, MAX_FILE_BYTES
from ..corpus.file_labels import fits_rule, label_by_content
from ..dataset.splits import Dataset, Documents, Records
from ..dataset.taught_lines import labelled_lines
from ..manifest import Repository, stable_hash

_OPENING_CHARACTERS = 200

Files = list[tuple[Repository, Document]]


def collect_files(
    language: str,
    extensions: Sequence[str],
    repositories: list[Repository],
    clones: Path,
    remote: str,
) -> Files:
    """Return the distinct files that have one of these extensions, within the corpus's caps."""
    found: dict[str, tuple[Repository, Document]] = {}
    # Training owners go first, so that a duplicate is dropped from the held-out side.
    ordered = sorted(repositories, key=lambda row: (row.split != "train", row.name))
    for repository in tqdm(ordered, language, unit="repository"):
        try:
            git_dir = ensure_clone(repository, clones, remote)
            for path, text in _read(git_dir, repository.commit, tuple(extensions)):
                if label_by_content(language, text) and fits_rule(language, path, text):
                    document = Document(language, "file", path, text)
                    found.setdefault("".join(text.split()), (repository, document))
        except InputError as error:
            raise InputError(f"{repository.name}: {error}") from error
    return list(found.values())


def _read(git_dir: Path, commit: str, extensions: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    files = list_files(git_dir, commit)
    paths = [path for path in files if path.lower().endswith(extensions) and is_own_path(path)]
    left = LINES_PER_LABEL
    with blob_reader(git_dir) as read:
        for path in sorted(paths, key=stable_hash):
            try:
                lines = split_lines(decode(read(files[path])[:MAX_FILE_BYTES]))[:LINES_PER_FILE]
            except InputError:
                continue
            if any(map(str.strip, lines)):
                yield path, "\n".join(lines)
            if (left := left - len(lines)) <= 0:
                return


class NewLanguage(Dataset):
    """The new language's training lines alone, numbered as they are in `ExtendedDataset`."""

    def __init__(self, base: Dataset, language: str, files: Files, scratch: Path) -> None:
        super().__init__(base.folder)
        self.files = files
        self.labels = [language]
        self.stored_labels = list(dict.fromkeys([*base.stored_labels, language]))
        names = [repository.name for repository, _ in files]
        self.repositories = list(dict.fromkeys([*base.repositories, *names]))
        lines = {
            (repository.name, normalise(line)): None
            for repository, document in files
            if repository.split == "train"
            for _, line in labelled_lines(document)
        }
        self.texts = [line for _, line in lines]
        self.line_sources = self.records_like(base.line_sources, [name for name, _ in lines])
        contents = [(name, document.text) for name, (_, document) in zip(names, files, strict=True)]
        self.fingerprint = f"{stable_hash(json.dumps([base.fingerprint, language, contents])):016x}"
        self.folder = scratch / self.fingerprint

    def lines(self, indices: NDArray[np.intp]) -> list[str]:
        return [self.texts[index] for index in indices.tolist()]

    def records_like(self, model: Records, repositories: list[str]) -> Records:
        """Return a record of a file in this language from each of the repositories."""
        numbers = {name: number for number, name in enumerate(self.repositories)}
        records = np.zeros(len(repositories), model.dtype)
        records["label"] = self.stored_labels.index(self.labels[0])
        records["kind"] = KINDS.index("file")
        records["repository"] = [numbers[name] for name in repositories]
        return records


class ExtendedDataset(Dataset):
    """A dataset with one more label, the last. What it held of that language as `other` is gone."""

    def __init__(self, base: Dataset, new: NewLanguage) -> None:
        super().__init__(base.folder)
        self._base, self._new = base, new
        self.labels = [*base.labels, *new.labels]
        self.stored_labels, self.repositories = new.stored_labels, new.repositories
        self.fingerprint = new.fingerprint
        others = np.flatnonzero(base.line_sources["label"] == base.stored_labels.index(OTHER))
        known = set(new.texts)
        now_known = others[np.array([line in known for line in base.lines(others)], np.bool_)]
        self._kept = np.delete(np.arange(len(base.line_sources)), now_known)
        self.line_sources = np.concatenate([base.line_sources[self._kept], new.line_sources])

    def documents(self, split: str) -> Documents:
        return _ExtendedDocuments(self._base.documents(split), self._new, split)

    def lines(self, indices: NDArray[np.intp]) -> list[str]:
        is_old = indices < len(self._kept)
        old = iter(self._base.lines(self._kept[indices[is_old]]))
        new = iter(self._new.lines(indices[~is_old] - len(self._kept)))
        return [next(old if flag else new) for flag in is_old.tolist()]


class _ExtendedDocuments(Documents):
    def __init__(self, base: Documents, new: NewLanguage, split: str) -> None:
        files = [(row.name, document) for row, document in new.files if row.split == split]
        self._base, self._labels = base, new.stored_labels
        self._added = [document for _, document in files]
        openings = {document.text[:_OPENING_CHARACTERS] for document in self._added}
        others = base.select(OTHER, "file").tolist()
        now_known = [i for i in others if base[i].text[:_OPENING_CHARACTERS] in openings]
        self._kept = np.delete(np.arange(len(base.records)), now_known)
        records = new.records_like(base.records, [name for name, _ in files])
        records["lines"] = [document.text.count("\n") + 1 for document in self._added]
        self.records = np.concatenate([base.records[self._kept], records])

    def __getitem__(self, index: int) -> Document:
        if index < len(self._kept):
            return self._base[self._kept[index]]
        return self._added[index - len(self._kept)]
