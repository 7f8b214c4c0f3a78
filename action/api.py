"""A PyGithub client that gives up in bounded time, and its failures in plain words."""

import tarfile
from collections.abc import Iterator
from contextlib import contextmanager

import requests
import urllib3
from github import Auth, Github, GithubException, GithubRetry

from plangrec_core import PLangRecError

from .inputs import Inputs

TIMEOUT_SECONDS = 30
_RETRIES = 3
_LONGEST_WAIT_SECONDS = 60


class ApiError(PLangRecError):
    """GitHub did not give what was asked for."""


class _Retry(GithubRetry):
    def parse_retry_after(self, retry_after: str) -> float:
        seconds = super().parse_retry_after(retry_after)
        if seconds > _LONGEST_WAIT_SECONDS:
            raise GithubException(429, {"message": f"rate limit; retry in {seconds:.0f} s"})
        return seconds


def connect(inputs: Inputs) -> Github:
    """Return a client for the server that runs the workflow. It makes no request yet."""
    retry = _Retry(
        total=_RETRIES,
        backoff_factor=0.5,
        max_rate_limit_wait=_LONGEST_WAIT_SECONDS,
        # A POST that failed may have been carried out all the same.
        allowed_methods=("GET", "PATCH", "DELETE"),
        raise_on_status=False,
    )
    return Github(
        auth=Auth.Token(inputs.token) if inputs.token else None,
        base_url=inputs.api_url,
        timeout=TIMEOUT_SECONDS,
        per_page=100,
        retry=retry,
        seconds_between_requests=None,
        lazy=True,
    )


def is_rate_limit(error: GithubException) -> bool:
    """Tell a limit from a missing permission, which shares its status."""
    return error.status == 429 or (error.status == 403 and "rate limit" in str(error).lower())


def is_forbidden(error: GithubException) -> bool:
    """Tell whether the token lacks a permission, as it does on a pull request from a fork."""
    return error.status in (403, 404) and not is_rate_limit(error)


@contextmanager
def asking(purpose: str) -> Iterator[None]:
    """Turn a failed request into an ApiError that says what it was for and what to do."""
    try:
        yield
    except GithubException as error:
        if is_rate_limit(error):
            advice = "GitHub's rate limit is used up; run the job again later"
        elif error.status >= 500:
            advice = "GitHub has a server error; run the job again later"
        else:
            advice = "check that the token is valid and has the permission `contents: read`"
        detail = error.data.get("message", "") if isinstance(error.data, dict) else ""
        answer = f"HTTP {error.status} {detail}".rstrip()
        raise ApiError(f"Could not {purpose}: {advice} ({answer}).") from error
    except (requests.RequestException, urllib3.exceptions.HTTPError, tarfile.TarError) as error:
        # The error's own text can hold a download address with a token in it.
        cause = type(error).__name__
        raise ApiError(f"Could not {purpose}: no complete answer from GitHub ({cause}).") from error
