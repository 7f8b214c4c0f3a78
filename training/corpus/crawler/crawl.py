"""Chooses repositories: open licences only, most stars first, new owners before known ones."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plangrec_core.languages import Language, whole_table

from ...manifest import Repository, append_to_manifest, owner_of, read_manifest
from .api import Api, Found
from .progress import Search, load_searches, save_searches
from .slices import Slice

# Of the licences that GitHub recognises: the OSI-approved ones, CC0, CC BY and CC BY-SA.
OPEN_LICENCES = frozenset(
    """0BSD AFL-3.0 AGPL-3.0 Apache-2.0 Artistic-2.0 BlueOak-1.0.0 BSD-2-Clause BSD-2-Clause-Patent
    BSD-3-Clause BSL-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC0-1.0 CECILL-2.1 ECL-2.0 EPL-1.0 EPL-2.0 EUPL-1.1
    EUPL-1.2 GPL-2.0 GPL-3.0 ISC LGPL-2.1 LGPL-3.0 LPPL-1.3c MIT MIT-0 MPL-2.0 MS-PL MS-RL
    MulanPSL-2.0 NCSA OSL-3.0 PostgreSQL Unlicense UPL-1.0 Zlib""".split()
)

_FEWEST_FILES = 3


class _Way(NamedTuple):
    key: str
    """Its name in the file of progress."""
    qualifier: str
    needs_checking: bool


def _ways_to_find(language: Language) -> list[_Way]:
    """Search by a repository's main language, and then by topic.

    GitHub does not count data and prose, such as JSON, SQL or Markdown, towards the main language.
    """
    name = language.name.lower().replace(" ", "-")
    topic = name if re.fullmatch(r"[a-z0-9-]+", name) else language.id
    return [
        _Way(language.id, f'language:"{language.name}"', needs_checking=False),
        _Way(f"{language.id} by topic", f"topic:{topic}", needs_checking=True),
    ]


def _holds(language: Language, paths: list[str]) -> bool:
    """A topic also marks tools for a language, which may have nothing written in it."""
    return sum(language in whole_table().by_path(path) for path in paths) >= _FEWEST_FILES


class Crawler:
    """Extends one manifest. It can be stopped at any moment and started again."""

    def __init__(self, api: Api, manifest: Path, min_stars: int, max_megabytes: int) -> None:
        self._api, self._manifest = api, manifest
        self._min_stars, self._max_kilobytes = min_stars, 1024 * max_megabytes
        rows = read_manifest(manifest) if manifest.exists() else []
        self._names = {row.name.lower() for row in rows}
        self._owners = {row.owner for row in rows}
        self._progress_file = manifest.with_name(f"{manifest.name}.crawl.json")
        self._searches = load_searches(self._progress_file)

    def added(self, language: Language) -> int:
        """Return how many of the manifest's rows came from crawls for this language."""
        searches = (self._searches.get(way.key, Search()) for way in _ways_to_find(language))
        return len(self._names.intersection(name for each in searches for name in each.taken))

    def crawl(self, language: Language, count: int) -> Iterator[Repository]:
        """Add and yield repositories until `added` reaches `count` or GitHub has no more."""
        for way in _ways_to_find(language):
            if self.added(language) < count:
                yield from self._crawl(language, way, count)

    def _crawl(self, language: Language, way: _Way, count: int) -> Iterator[Repository]:
        query = f"{way.qualifier} is:public size:1..{self._max_kilobytes}"
        search = self._searches.setdefault(way.key, Search())
        filters = f"{query} {self._min_stars}"
        if search.filters != filters or not (search.pending or search.reserve):
            search.filters, search.pending, search.reserve = filters, [Slice(self._min_stars)], []
        missing = count - self.added(language)
        for found in self._candidates(search, query, count):
            if not (commit := self._api.head_commit(found)):
                continue
            if way.needs_checking and not _holds(language, self._api.paths(found, commit)):
                continue
            repository = Repository(found.name, commit, found.licence)
            # Noted first: a stop between the two writes then skips a repository, and the count,
            # which needs both, stays right.
            search.taken.append(found.name.lower())
            save_searches(self._progress_file, self._searches)
            append_to_manifest(self._manifest, repository)
            self._names.add(found.name.lower())
            self._owners.add(repository.owner)
            yield repository
            if not (missing := missing - 1):
                return

    def _candidates(self, search: Search, query: str, count: int) -> Iterator[Found]:
        earlier = {name for each in self._searches.values() for name in each.taken}

        def is_new(found: Found) -> bool:
            return found.name.lower() not in earlier and found.name.lower() not in self._names

        while search.pending:
            part = search.pending[0]
            page, total = self._api.search(f"{query} {part.qualifiers}", part.page)
            for found in page:
                if found.licence not in OPEN_LICENCES or not is_new(found):
                    continue
                if owner_of(found.name) not in self._owners:
                    yield found
                elif len(search.reserve) < count and found not in search.reserve:
                    search.reserve.append(found)
            search.pending[:1] = part.remainder(total, page[-1].stars if page else part.most_stars)
            save_searches(self._progress_file, self._searches)
        while search.reserve:
            if is_new(search.reserve[0]):
                yield search.reserve[0]
            del search.reserve[0]
            save_searches(self._progress_file, self._searches)
