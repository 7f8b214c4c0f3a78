"""Parts of a search. GitHub shows 1,000 results of a query, so a larger one is asked in parts."""

from datetime import UTC, datetime
from typing import NamedTuple

PAGE_SIZE = 100
SEARCH_CAP = 1000


class Slice(NamedTuple):
    """The repositories in a range of stars and of creation times, and the page to read next."""

    fewest_stars: int
    most_stars: int = 100_000_000
    earliest: int = int(datetime(2007, 1, 1, tzinfo=UTC).timestamp())
    latest: int = int(datetime(2070, 1, 1, tzinfo=UTC).timestamp())
    page: int = 0

    @property
    def qualifiers(self) -> str:
        """The ranges in GitHub's search syntax, which includes both ends."""
        created = f"{_timestamp(self.earliest)}..{_timestamp(self.latest)}"
        return f"stars:{self.fewest_stars}..{self.most_stars} created:{created}"

    def remainder(self, total: int, last_stars: int) -> list["Slice"]:
        """Return what is left after this page, given the query's total and its last result."""
        all_tied = self.fewest_stars == self.most_stars
        if total > SEARCH_CAP and all_tied and self.earliest < self.latest:
            middle = (self.earliest + self.latest) // 2
            halves = [(middle + 1, self.latest), (self.earliest, middle)]
            return [Slice(self.fewest_stars, self.most_stars, *half) for half in halves]
        if (self.page + 1) * PAGE_SIZE < min(total, SEARCH_CAP):
            return [self._replace(page=self.page + 1)]
        if total <= SEARCH_CAP or all_tied:
            return []
        # Stars change while a search is read. Every part must still be smaller than the whole.
        stars = min(max(last_stars, self.fewest_stars), self.most_stars)
        ties, below = Slice(stars, stars), Slice(self.fewest_stars, stars - 1)
        return [ties, below] if stars > self.fewest_stars else [ties]


def _timestamp(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
