"""A read-only client for the Stack Exchange API."""

import html
import json
import re
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

import aiohttp

from ..errors import BotError, UnavailableError, network_cause
from ..posts import Link, Post
from ..wording import duration
from .pacing import MIN_INTERVAL, Pacer

PAGE_SIZE = 100

_FIELDS = "question.body_markdown;answer.body_markdown;answer.link"
_THROTTLE_VIOLATION = 502
_PASSING_ERRORS = (409, 500, 503)
_THROTTLE_SECONDS = re.compile(r"(\d{1,6}) seconds")
_SPENT_QUOTA_WAIT = 3600


def open_session() -> aiohttp.ClientSession:
    """Return a session with a time limit that honours the usual proxy variables."""
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30), trust_env=True)


class Api:
    """Fetches posts as Markdown.

    Every method raises UnavailableError on an outage or a throttle, and BotError on a refusal.
    """

    def __init__(
        self, session: aiohttp.ClientSession, url: str, key: str | None, pacer: Pacer
    ) -> None:
        self._session = session
        self._url = url.rstrip("/")
        self._key = key
        self._pacer = pacer
        self._filter: str | None = None
        self.quota_remaining: int | None = None
        self.post_requests = 0

    async def post(self, link: Link) -> Post:
        """Return a question, or an answer with its question's tags."""
        kinds = ["answers", "questions"] if link.likely_answer else ["questions", "answers"]
        for kind in kinds:
            if items := (await self._posts(f"{kind}/{link.id}", link.site))["items"]:
                return await self._with_tags(items[0], link.site)
        raise BotError(f"{link.site} has no post {link.id}: it was deleted, or never existed")

    async def questions_since(self, site: str, tag: str, start: int) -> AsyncIterator[list[Post]]:
        """Yield pages of a tag's questions from the second `start` on, oldest first.

        Each page starts at the time where the last one ended, so a question may come twice.
        Page numbers would skip one whenever an earlier question is deleted, and stop at 25.
        """
        page = 1
        while True:
            reply = await self._posts(
                "questions",
                site,
                tagged=tag,
                fromdate=start,
                sort="creation",
                order="asc",
                pagesize=PAGE_SIZE,
                page=page,
            )
            posts = [_post(item, site) for item in reply["items"]]
            yield posts
            if not (posts and reply.get("has_more")):
                return
            last = posts[-1].created
            start, page = (last, 1) if last > start else (start, page + 1)

    async def _with_tags(self, item: Any, site: str) -> Post:
        post = _post(item, site)
        if not post.is_answer:
            return post
        questions = (await self._posts(f"questions/{item.get('question_id')}", site))["items"]
        if not questions:
            raise BotError(f"the question of answer {post.id} was deleted")
        question = _post(questions[0], site)
        return replace(post, tags=question.tags, title=question.title)

    async def _posts(self, method: str, site: str, **query: str | int) -> dict[str, Any]:
        if self._filter is None:
            match await self._get("filters/create", include=_FIELDS, base="default"):
                case {"items": [{"filter": str(created)}]}:
                    self._filter = html.unescape(created)
                case _:
                    raise UnavailableError("the API did not create a filter for Markdown bodies")
        self.post_requests += 1
        return await self._get(method, site=site, filter=self._filter, **query)

    async def _get(self, method: str, **query: str | int) -> dict[str, Any]:
        await self._pacer.take_turn()
        if self._key:
            query["key"] = self._key
        try:
            url = f"{self._url}/{method}"
            async with self._session.get(url, params=query, allow_redirects=False) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise UnavailableError(f"cannot reach the API: {network_cause(error)}") from None
        try:
            reply = json.loads(body)
        except ValueError:
            reply = None
        match reply:
            case {"error_id": int()}:
                raise self._failure(reply)
            case {"items": list()}:
                self._note_limits(reply)
                return dict(reply)
        raise UnavailableError(f"the API is unavailable (HTTP {response.status}, no API reply)")

    def _note_limits(self, reply: dict[str, Any]) -> None:
        self.quota_remaining = reply.get("quota_remaining")
        if backoff := reply.get("backoff"):
            self._pacer.hold(backoff)
        if self.quota_remaining == 0:
            self._pacer.hold(_SPENT_QUOTA_WAIT)

    def _failure(self, reply: dict[str, Any]) -> BotError | UnavailableError:
        cause = html.unescape(f"{reply.get('error_name')}: {reply.get('error_message')}")
        if self._key:
            cause = cause.replace(self._key, "<key>")
        if reply["error_id"] == _THROTTLE_VIOLATION:
            stated = _THROTTLE_SECONDS.search(cause)
            wait = int(stated[1]) if stated else MIN_INTERVAL
            self._pacer.hold(wait)
            return UnavailableError(f"the API is throttled for {duration(wait)} ({cause})", wait)
        if reply["error_id"] in _PASSING_ERRORS:
            return UnavailableError(f"the API is unavailable ({cause})")
        return BotError(f"the API refused the request ({cause})")


def _post(item: Any, site: str) -> Post:
    try:
        is_answer = "answer_id" in item
        return Post(
            markdown=html.unescape(item["body_markdown"]),
            tags=tuple(map(html.unescape, item.get("tags", ()))),
            title=html.unescape(item.get("title", "")),
            site=site,
            is_answer=is_answer,
            id=int(item["answer_id" if is_answer else "question_id"]),
            link=item.get("link"),
            created=int(item["creation_date"]),
        )
    except (KeyError, TypeError, ValueError):
        raise UnavailableError("the API sent a post without its Markdown, id or date") from None
