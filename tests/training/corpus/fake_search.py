"""The loopback GitHub, with a catalogue of repositories to search and the cap on results."""

import hashlib
import shlex
from dataclasses import dataclass

from tests.action.fake_github import NOT_FOUND, FakeGitHub


@dataclass
class Listed:
    name: str
    stars: int = 50
    licence: str | None = "MIT"
    language: str = "Python"
    created: str = "2020-01-01T00:00:00Z"
    kilobytes: int = 100
    private: bool = False
    branch: str = "main"
    commit: str = ""
    topic: str = ""
    files: str = ""

    def __post_init__(self):
        self.commit = self.commit or hashlib.sha1(self.name.encode()).hexdigest()

    def matches(self, qualifier, value):
        low, _, high = value.partition("..")
        match qualifier:
            case "language":
                return value.lower() == self.language.lower()
            case "topic":
                return value == self.topic
            case "is":
                return value == ("private" if self.private else "public")
            case "stars":
                return int(low) <= self.stars <= int(high)
            case "size":
                return int(low) <= self.kilobytes <= int(high)
            case "created":
                return low <= self.created <= high
        raise AssertionError(f"unknown qualifier {qualifier}")

    def as_result(self):
        return {
            "full_name": self.name,
            "default_branch": self.branch,
            "stargazers_count": self.stars,
            "license": self.licence and {"spdx_id": self.licence},
        }


class SearchableGitHub(FakeGitHub):
    def __init__(self, repository):
        super().__init__(repository)
        self.catalogue = []
        self.searches = []

    def _route(self, method, path, query, body):
        match path.removeprefix("/api/v3/").split("/", 4):
            case ["search", "repositories"]:
                return self._search(query)
            case ["repos", owner, name, "branches", branch]:
                for row in self.catalogue:
                    if (row.name, row.branch) == (f"{owner}/{name}", branch):
                        return 200, {"name": branch, "commit": {"sha": row.commit}}
            case ["repos", _, _, "git", tree]:
                for row in self.catalogue:
                    if tree == f"trees/{row.commit}" and query.get("recursive"):
                        entries = [{"path": path, "type": "blob"} for path in row.files.split()]
                        return 200, {"sha": row.commit, "tree": entries}
        return NOT_FOUND

    def _search(self, query):
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 100)
        self.searches.append((query["q"], page))
        if page * size > 1000:
            return 422, {"message": "Only the first 1000 search results are available"}
        terms = [term.split(":", 1) for term in shlex.split(query["q"])]
        rows = [row for row in self.catalogue if all(row.matches(*term) for term in terms)]
        if query.get("sort") == "stars":
            rows.sort(key=lambda row: row.stars, reverse=query.get("order") != "asc")
        items = [row.as_result() for row in rows[(page - 1) * size : page * size]]
        return 200, {"total_count": len(rows), "incomplete_results": False, "items": items}
