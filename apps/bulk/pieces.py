"""A job's files, cut into pieces that workers read and write by themselves.

Ray's own readers infer one schema for all files, which retypes or drops columns, and they stop at
a malformed line.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from types import ModuleType

import pyarrow as pa
from pyarrow.fs import FileSelector, FileSystem, FileType, LocalFileSystem

from plangrec_core import Detector, InputError

from . import json_lines, parquet
from .rows import Columns

PIECE_BYTES = 32_000_000

_SUFFIX = re.compile(r"(\.parquet|\.(?:jsonl|ndjson|json)(?:\.(?:gz|bz2|zst))?)\Z", re.IGNORECASE)
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_FILES_AT_ONCE = 16


@dataclass(frozen=True)
class Piece:
    """A part of one input file, and the file that its labelled rows go to."""

    source_system: FileSystem
    source: str
    span: range
    target_system: FileSystem
    target: str

    def label(self, columns: Columns, detector: Detector) -> Counter[str | None]:
        """Write the target, whole or not at all, and count its rows by reason."""
        folder, _, name = self.target.rpartition("/")
        # Readers of data sets pass over names that start with a dot.
        system, unfinished = self.target_system, f"{folder}/.{name}.{os.urandom(4).hex()}"
        form, codec = _format(self.source)
        try:
            with _naming(self.source), _open(self.source_system, self.source) as source:
                system.create_dir(folder)
                with system.open_output_stream(unfinished, codec) as sink:
                    reasons = Counter(form.label(source, self.span, sink, columns, detector))
                system.move(unfinished, self.target)
        except BaseException:
            with suppress(OSError):
                system.delete_file(unfinished)
            raise
        return reasons


def plan(source: str, target: str, columns: Columns, piece_bytes: int = PIECE_BYTES) -> list[Piece]:
    """Check every input and the output folder, so that a mistake shows before the work starts."""
    with _naming(target):
        target_system, folder = _locate(target)
        kind = target_system.get_file_info(folder).type
        if kind == FileType.File or (
            kind == FileType.Directory and target_system.get_file_info(FileSelector(folder))
        ):
            raise InputError("the output must be a new or empty folder")
    with _naming(source):
        source_system, path = _locate(source)
        files = _data_files(source_system, path)

    def pieces_of(file: str) -> list[Piece]:
        with _naming(file), _open(source_system, file) as stream:
            spans = _format(file)[0].split(stream, columns, piece_bytes)
        stem, suffix = _SUFFIX.split(files[file])[:2]
        return [
            Piece(source_system, file, span, target_system, f"{folder}/{stem}-{n:05}{suffix}")
            for n, span in enumerate(spans)
        ]

    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        return [piece for pieces in pool.map(pieces_of, files) for piece in pieces]


def _locate(location: str) -> tuple[FileSystem, str]:
    if "://" in location:
        system, path = FileSystem.from_uri(location)
    else:
        system = LocalFileSystem()
        path = system.normalize_path(os.path.abspath(location))
    return system, path.rstrip("/") or "/"


def _data_files(system: FileSystem, path: str) -> dict[str, str]:
    """Return each input's path and its name below the input folder."""
    kind = system.get_file_info(path).type
    if kind == FileType.NotFound:
        raise InputError("no such file or folder")
    if kind == FileType.Directory:
        entries = system.get_file_info(FileSelector(path, recursive=True))
        names = {
            entry.path: PurePosixPath(entry.path).relative_to(path)
            for entry in entries
            if entry.is_file
        }
        # Beside data, a plain .json file describes it.
        files = {
            file: str(name)
            for file, name in sorted(names.items())
            if name.suffix.lower() != ".json" and not any(part[0] in "._" for part in name.parts)
        }
    else:
        files = {path: PurePosixPath(path).name}
    if data := {file: name for file, name in files.items() if _SUFFIX.search(name)}:
        return data
    raise InputError("no .parquet, .jsonl or .ndjson file")


def _format(path: str) -> tuple[ModuleType, str | None]:
    """Return the module that reads and writes a file, and its compression."""
    suffix = PurePosixPath(path).suffix.lower()
    return parquet if suffix == ".parquet" else json_lines, _CODECS.get(suffix)


def _open(system: FileSystem, path: str) -> pa.NativeFile:
    codec = _format(path)[1]
    return system.open_input_stream(path, codec) if codec else system.open_input_file(path)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError, UnicodeError, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from error
