"""The questions that the crawler asks GitHub, within its rate limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import click
import requests
from github import Auth, Github, GithubException, GithubRetry

from plangrec_core import PLangRecError

from .slices import PAGE_SIZE

_RETRIES = 8
# Deleted or without commits, or taken down.
_GONE = (404, 409, 451)


class Found(NamedTuple):
    """A search result."""

    name: str
    branch: str
    licence: str
    stars: int


class _Retry(GithubRetry):
    def increment(self, method: Any = None, url: Any = None, **outcome: Any) -> Any:  # type: ignore[override]
        # GitHub signals a limit by either status, but PyGithub waits for its end only after a 403.
        if (response := outcome.get("response")) and response.status == 429:
            response.status = 403
        return super().increment(method, url, **outcome)

    def sleep(self, response: Any = None) -> None:
        if response and response.status == 403:
            click.echo("waiting for GitHub's rate limit to reset", err=True)
        super().sleep(response)


class Api:
    """A client that waits out rate limits and tries again after server errors."""

    def __init__(self, url: str, token: str, pause: float) -> None:
        self._github = Github(
            auth=Auth.Token(token) if token else None,
            base_url=url.rstrip("/"),
            per_page=PAGE_SIZE,
            retry=_Retry(
                total=_RETRIES,
                backoff_factor=pause,
                status_forcelist=[429, *range(500, 600)],
                raise_on_status=False,
            ),
            seconds_between_requests=pause,
            lazy=True,
        )

    def search(self, query: str, page: int) -> tuple[list[Found], int]:
        """Return a page of results, most stars first, and how many the query has in all."""
        with _asking("search GitHub"):
            results = self._github.search_repositories(query, "stars", "desc")
            found = [
                Found(
                    row.full_name,
                    row.default_branch,
                    row.license.spdx_id if row.license else "",
                    row.stargazers_count,
                )
                for row in results.get_page(page)
            ]
            return found, results.totalCount

    def paths(self, found: Found, commit: str) -> list[str]:
        """Return a commit's files, or as many as GitHub lists; none if the repository has gone."""
        with _asking(f"list {found.name}"), _unless_gone():
            entries = self._github.get_repo(found.name).get_git_tree(commit, recursive=True).tree
            return [entry.path for entry in entries if entry.type == "blob"]
        return []

    def head_commit(self, found: Found) -> str | None:
        """Return the default branch's newest commit, or None if there is none to be had."""
        with _asking(f"read {found.name}"), _unless_gone():
            return self._github.get_repo(found.name).get_branch(found.branch).commit.sha
        return None


@contextmanager
def _unless_gone() -> Iterator[None]:
    try:
        yield
    except GithubException as error:
        if error.status not in _GONE and "access blocked" not in _detail(error).lower():
            raise


@contextmanager
def _asking(purpose: str) -> Iterator[None]:
    try:
        yield
    except GithubException as error:
        advice = "check GITHUB_TOKEN" if error.status == 401 else "run again to go on from here"
        answer = f"HTTP {error.status} {_detail(error)}".rstrip()
        raise PLangRecError(f"could not {purpose} ({answer}); {advice}") from error
    except requests.RequestException as error:
        # The error's own text can hold the token.
        cause = type(error).__name__
        raise PLangRecError(f"could not {purpose} ({cause}); run again to go on") from error


def _detail(error: GithubException) -> str:
    return str(error.data.get("message", ""))[:200] if isinstance(error.data, dict) else ""
