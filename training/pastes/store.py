"""The posts and untagged fences of a work folder, with their labels."""

import gzip
import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from ..manifest import Repository, Split, stable_hash
from ..workspace import finished_file
from .fences import untagged_fences
from .labels import BLOCKS_FILE, MESSAGES_FILE, BlockLabel, block_labels, key_of
from .posts import Part, Post, read_posts

FENCES = "fences"
"""The collection in which each untagged fence is a post of one block."""


class LabelledBlock(NamedTuple):
    """A block, the post that holds it, and its place among that post's parts."""

    text: str
    label: BlockLabel
    post: Post
    place: int


def build_pastes(
    folder: Path | None, repositories: list[Repository], clones: Path, path: Path
) -> None:
    """Gather a folder's posts, if there is one, and the repositories' labelled fences."""
    fences = (
        Post(FENCES, repository.name, (), (Part(fence.text, True, None),), repository.split)
        for repository in tqdm(repositories, "pastes", unit="repository")
        for fence in untagged_fences(repository, clones)
        if key_of(fence.text) in block_labels()
    )
    with finished_file(path) as partial, gzip.open(partial, "wt", compresslevel=1) as stream:
        for post in chain(read_posts(folder) if folder else (), fences):
            stream.write(json.dumps(post) + "\n")


class Pastes:
    """What `build_pastes` wrote; nothing, if that step was not run."""

    def __init__(self, path: Path) -> None:
        self._data = gzip.decompress(path.read_bytes()).decode() if path.exists() else ""

    @cached_property
    def fingerprint(self) -> int:
        """Changes with the posts and with their labels."""
        labels = (file.read_text("utf-8") for file in (BLOCKS_FILE, MESSAGES_FILE))
        return stable_hash("".join([self._data, *labels]))

    def posts(self, split: Split) -> list[Post]:
        """Return a split's posts. None for training holds a block that a held-out post has."""
        own = [post for post in self._posts if post.split == split]
        if split != "train":
            return own
        held_out = set(_keys(post for post in self._posts if post.split != split))
        return [post for post in own if held_out.isdisjoint(_keys([post]))]

    def blocks(self, split: Split) -> list[LabelledBlock]:
        """Return a split's distinct labelled blocks."""
        found = {
            key: LabelledBlock(part.text, block_labels()[key], post, place)
            for post in self.posts(split)
            for place, part in enumerate(post.parts)
            if part.is_block and (key := key_of(part.text)) in block_labels()
        }
        return list(found.values())

    @cached_property
    def _posts(self) -> list[Post]:
        return [
            Post(collection, source, tuple(tags), tuple(Part(*part) for part in parts), split)
            for collection, source, tags, parts, split in map(json.loads, self._data.splitlines())
        ]


def _keys(posts: Iterable[Post]) -> Iterator[str]:
    return (key_of(block.text) for post in posts for block in post.blocks)
