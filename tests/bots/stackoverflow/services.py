"""Loopback stand-ins for the Stack Exchange API and a Discord webhook."""

import asyncio
import gzip
import html
import json
import re
import time
from collections import deque
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer

KEY = "U4DMV*8nvpm3EOpvf69Rxw(("
WEBHOOK_TOKEN = "webhook-token-0123456789"

_FILTER = "!6WPIomn)MNc*VD9"
_DAY = 86_400


class FakeClock:
    """Sleeping takes no time, and raises TimeoutError once it passes `end`."""

    def __init__(self):
        self.time = time.time()
        self.end = float("inf")

    def now(self):
        return self.time

    async def sleep(self, seconds):
        self.time += seconds
        if self.time > self.end:
            raise TimeoutError


class Services:
    """Set the attributes to shape the replies, and read them to see what was asked."""

    def __init__(self, now=time.time):
        self.now = now
        self.url = self.webhook_url = None
        self.posts = {}
        self.requests = []
        self.script = deque()
        """For each coming request for posts: None, a backoff in seconds, or a handler."""
        self.quota_max = self.quota = 300
        self.violations = []
        self.messages = []
        self.webhook_script = deque()
        self.forum = False
        self._renewal = now() + _DAY
        self._backoff_until = 0

    def add_question(self, number, markdown, tags, title="A title", age=60, site="stackoverflow"):
        self.posts[site, number] = {
            "question_id": number,
            "tags": tags,
            "title": html.escape(title),
            "link": f"https://stackoverflow.com/questions/{number}/a-title",
            "creation_date": int(self.now() - age),
            "body_markdown": html.escape(markdown).replace("\n", "\r\n"),
        }

    def add_answer(self, number, question, markdown, site="stackoverflow"):
        self.add_question(number, markdown, [], site=site)
        answer = self.posts[site, number]
        del answer["tags"], answer["title"]
        answer.update(
            answer_id=number, question_id=question, link=f"https://stackoverflow.com/a/{number}"
        )

    def delivered(self):
        return [int(message["embeds"][0]["url"].split("/")[4]) for message in self.messages]

    @asynccontextmanager
    async def running(self):
        app = web.Application()
        app.router.add_get("/2.3/filters/create", self._create_filter)
        app.router.add_get("/2.3/{kind:questions|answers}", self._list)
        app.router.add_get("/2.3/{kind:questions|answers}/{id}", self._list)
        app.router.add_post(f"/api/webhooks/1/{WEBHOOK_TOKEN}", self._webhook)
        async with TestServer(app, host="127.0.0.1") as server:
            self.url = str(server.make_url("/2.3"))
            self.webhook_url = str(server.make_url(f"/api/webhooks/1/{WEBHOOK_TOKEN}"))
            yield self

    def _refusal(self, request):
        if (key := request.query.get("key", KEY)) != KEY:
            return error(400, "bad_parameter", f"`key` {key} doesn't match a known application")
        if self.now() >= self._renewal:
            self.quota, self._renewal = self.quota_max, self._renewal + _DAY
        if self.now() < self._backoff_until:
            self.violations.append("backoff")
            return error(502, "throttle_violation", "Violation of backoff parameter")
        if not self.quota:
            self.violations.append("quota")
            return throttled(int(self._renewal - self.now()) + 1)
        self.quota -= 1
        return None

    def _wrapped(self, items, **fields):
        return _compressed(
            {"items": items, "quota_max": self.quota_max, "quota_remaining": self.quota, **fields}
        )

    async def _create_filter(self, request):
        if (refusal := self._refusal(request)) is not None:
            return refusal
        wanted = {"question.body_markdown", "answer.body_markdown"}
        with_markdown = wanted <= set(request.query["include"].split(";"))
        return self._wrapped([{"filter": _FILTER if with_markdown else "default"}], has_more=False)

    async def _list(self, request):
        query = request.query
        self.requests.append({"path": request.path, "at": self.now(), **query})
        if (refusal := self._refusal(request)) is not None:
            return refusal
        step = self.script.popleft() if self.script else None
        if callable(step) and (response := await step(request)) is not None:
            return response
        page, size = int(query.get("page", 1)), int(query.get("pagesize", 30))
        if size > 100 or (page > 25 and "key" not in query):
            return error(400, "bad_parameter", "page")
        found = [post for (site, _), post in self.posts.items() if site == query["site"]]
        found = [post for post in found if _matches(post, request)]
        found.sort(key=lambda post: post["creation_date"], reverse=query.get("order") != "asc")
        items = [dict(post) for post in found[(page - 1) * size : page * size]]
        if query.get("filter") != _FILTER:
            for item in items:
                del item["body_markdown"]
        fields = {"has_more": len(found) > page * size}
        if isinstance(step, int):
            fields["backoff"], self._backoff_until = step, self.now() + step
        return self._wrapped(items, **fields)

    async def _webhook(self, request):
        step = self.webhook_script.popleft() if self.webhook_script else None
        if step and (response := await step(request)) is not None:
            return response
        if not re.match(r"DiscordBot \(https://\S+, [\w.]+\)", request.headers["User-Agent"]):
            return web.Response(status=403)
        message = await request.json() | dict(request.query)
        threads = {"thread_name", "thread_id"} & message.keys()
        if self.forum and len(threads) != 1:
            return web.json_response({"code": 220002 if threads else 220001}, status=400)
        if "thread_name" in message and not self.forum:
            return web.json_response({"code": 220003}, status=400)
        if not 0 < len(message.get("thread_name", "none")) <= 100:
            return web.json_response({"code": 50035}, status=400)
        [embed] = message["embeds"]
        if len(embed["title"]) > 256 or len(embed["description"]) > 4096:
            return web.json_response({"code": 50035}, status=400)
        self.messages.append(message)
        return web.json_response({"id": "1"})


def _matches(post, request):
    query, is_answer = request.query, "answer_id" in post
    number = str(post["answer_id" if is_answer else "question_id"])
    return (
        is_answer == (request.match_info["kind"] == "answers")
        and request.match_info.get("id", number) == number
        and ("tagged" not in query or set(query["tagged"].split(";")) <= set(post["tags"]))
        and post["creation_date"] >= int(query.get("fromdate", 0))
    )


def _compressed(payload, status=200):
    return web.Response(
        body=gzip.compress(json.dumps(payload).encode()),
        status=status,
        content_type="application/json",
        headers={"Content-Encoding": "gzip"},
    )


def error(number, name, message):
    fields = {"error_id": number, "error_name": name, "error_message": html.escape(message)}
    return _compressed(fields, status=400)


def throttled(seconds):
    message = f"too many requests from this IP, more requests available in {seconds} seconds"
    return error(502, "throttle_violation", message)


def reply(response):
    """A step of a script that answers with `response`."""

    async def step(request):
        return response

    return step


async def cut_short(request):
    """A step that drops the connection in the middle of the body."""
    response = web.StreamResponse(headers={"Content-Length": "1000"})
    await response.prepare(request)
    await response.write(b'{"items": [')
    request.transport.close()
    return response


class Stall:
    """A step that signals its arrival and never answers."""

    def __init__(self):
        self.reached = asyncio.Event()

    async def __call__(self, request):
        self.reached.set()
        await asyncio.Event().wait()
