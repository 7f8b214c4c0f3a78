"""Discord's gateway and REST API on a loopback port, as far as the bot uses them."""

import asyncio
import base64
import json
from collections import defaultdict

from aiohttp import web
from discord.utils import utcnow

from tests.bots.discord import payloads
from tests.bots.discord.payloads import AUTHOR, BOT, GENERAL

TOKEN = base64.b64encode(str(BOT).encode()).decode() + ".loopback.only"

_MESSAGE_CONTENT_INTENT = 1 << 15
_MESSAGES = "/channels/{channel}/messages"
_ORIGINAL_RESPONSE = "/webhooks/{application}/{token}/messages/@original"


async def until(condition):
    """Wait for a condition to hold, and return its value."""
    async with asyncio.timeout(60):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value


def answer(body, status=200):
    # discord.py reads JSON only if the content type has no charset.
    headers = {"Content-Type": "application/json", "Via": "loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status, code=0, **fields):
    return answer({"code": code, "message": "Refused", **fields}, status)


def _too_long(body):
    return len((body.get("content") or "").encode("utf-16-le", "surrogatepass")) > 4000


class FakeDiscord:
    def __init__(self):
        self.guilds = [payloads.guild()]
        self.application_id = BOT
        self.content_intent_enabled = True
        self.outage = False
        self.heartbeat_interval = 1.0
        self.messages = {}
        self.files = {}
        self.commands = []
        self.answers = defaultdict(list)
        """What the bot said to each interaction."""
        self.requests = []
        """(method, path) of each REST request."""
        self.interceptors = defaultdict(list)
        """By method: `async (request, handler)` functions, each of which takes one request."""
        self.identified = []
        self.resumes = 0
        self.heartbeats = []
        self.socket = None
        self._sequence = 0
        self._clicked = {}

    async def __aenter__(self):
        app = web.Application(middlewares=[self._intercept])
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/files/{id}", self._file),
                web.get("/gateway/bot", self._gateway_address),
                web.get("/users/@me", self._user),
                web.get("/oauth2/applications/@me", self._application),
                web.put("/applications/{id}/commands", self._register),
                web.post(_MESSAGES, self._create),
                web.get(_MESSAGES, self._history),
                web.route("*", _MESSAGES + "/{id}", self._message),
                web.post("/interactions/{id}/{token}/callback", self._callback),
                web.post("/webhooks/{application}/{token}", self._follow_up),
                web.patch(_ORIGINAL_RESPONSE, self._follow_up),
                web.delete(_ORIGINAL_RESPONSE, self._delete_clicked),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.gateway_url = f"ws://127.0.0.1:{self.port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    # What people do.

    async def dispatch(self, event, data):
        """Send an event. Like Discord, drop it if the bot is away."""
        if self.socket is not None and not self.socket.closed:
            self._sequence += 1
            await self.socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": data})

    async def post(self, content, channel=GENERAL, user=AUTHOR, **fields):
        message = payloads.message(channel, user, content) | fields
        self.messages[message["id"]] = message
        await self.dispatch("MESSAGE_CREATE", message)
        return message

    async def edit(self, message, content):
        message |= {"content": content, "edited_timestamp": utcnow().isoformat()}
        await self.dispatch("MESSAGE_UPDATE", message)

    async def delete(self, message):
        await self.dispatch("MESSAGE_DELETE", self.messages.pop(message["id"]))

    async def purge(self, messages):
        ids = [self.messages.pop(message["id"])["id"] for message in messages]
        await self.dispatch("MESSAGE_DELETE_BULK", {**messages[0], "ids": ids})

    def upload(self, data, name="message.txt"):
        file_id = str(payloads.snowflake())
        self.files[file_id] = data
        url = f"http://127.0.0.1:{self.port}/files/{file_id}"
        described = {"id": file_id, "filename": name, "size": len(data)}
        return described | {"url": url, "proxy_url": url, "content_type": "text/plain"}

    async def interact(self, kind, data, user=AUTHOR, permissions=None, channel=GENERAL, **fields):
        """Start an interaction, and return the list that its answers will join."""
        interaction = payloads.interaction(kind, data, user, permissions, channel, **fields)
        self._clicked[interaction["token"]] = fields.get("message")
        await self.dispatch("INTERACTION_CREATE", interaction)
        return self.answers[interaction["token"]]

    def reply_to(self, message):
        replies = [
            reply
            for reply in self.messages.values()
            if str(reply.get("message_reference", {}).get("message_id")) == message["id"]
        ]
        assert len(replies) <= 1
        return replies[0] if replies else None

    def refuse(self, method, status, code=0, **fields):
        """Fail the next request of a method."""

        async def interceptor(request, handler):
            return refusal(status, code, **fields)

        self.interceptors[method].append(interceptor)

    def hold(self, method):
        """Carry out the next request of a method, but answer it only once the event is set."""
        release = asyncio.Event()

        async def interceptor(request, handler):
            response = await handler(request)
            await release.wait()
            return response

        self.interceptors[method].append(interceptor)
        return release

    # The server.

    @web.middleware
    async def _intercept(self, request, handler):
        self.requests.append((request.method, request.path))
        if self.outage:
            return refusal(503)
        if request.path.startswith("/channels") and self.interceptors[request.method]:
            return await self.interceptors[request.method].pop(0)(request, handler)
        return await handler(request)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        hello = {"heartbeat_interval": self.heartbeat_interval * 1000}
        await socket.send_json({"op": 10, "d": hello})
        async for frame in socket:
            packet = frame.json()
            if packet["op"] == 1:
                self.heartbeats.append(asyncio.get_running_loop().time())
                await socket.send_json({"op": 11})
            elif packet["op"] == 2:
                await self._identify(socket, packet["d"])
            elif packet["op"] == 6:
                self.socket = socket
                await self.dispatch("RESUMED", {})
                self.resumes += 1
        return socket

    async def _identify(self, socket, identity):
        self.identified.append(identity)
        if identity["intents"] & _MESSAGE_CONTENT_INTENT and not self.content_intent_enabled:
            await socket.close(code=4014)
            return
        self.socket = socket
        shard, count = identity["shard"]
        guilds = [guild for guild in self.guilds if (int(guild["id"]) >> 22) % count == shard]
        ready = {
            "user": payloads.user(BOT),
            "session_id": "session",
            "resume_gateway_url": self.gateway_url,
            "shard": identity["shard"],
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
        }
        await self.dispatch("READY", ready)
        for guild in guilds:
            await self.dispatch("GUILD_CREATE", guild)

    async def _gateway_address(self, request):
        return answer({"url": self.gateway_url, "shards": 1, "session_start_limit": {}})

    async def _user(self, request):
        known = request.headers["Authorization"] == f"Bot {TOKEN}"
        return answer(payloads.user(BOT)) if known else refusal(401)

    async def _application(self, request):
        return answer(payloads.application(self.application_id))

    async def _register(self, request):
        self.commands = await request.json()
        return answer([])

    async def _file(self, request):
        data = self.files.get(request.match_info["id"])
        return refusal(404) if data is None else web.Response(body=data)

    async def _create(self, request):
        body = await request.json()
        reference = body["message_reference"]
        if reference["fail_if_not_exists"] and str(reference["message_id"]) not in self.messages:
            unknown = {"_errors": [{"code": "REPLIES_UNKNOWN_MESSAGE", "message": "Unknown"}]}
            return refusal(400, 50035, errors={"message_reference": unknown})
        if _too_long(body):
            return refusal(400, 50035)
        return answer(await self.post(channel=request.match_info["channel"], user=BOT, **body))

    async def _history(self, request):
        later = [
            message
            for message in self.messages.values()
            if message["channel_id"] == request.match_info["channel"]
            and int(message["id"]) > int(request.query["after"])
        ]
        return answer(later[: int(request.query["limit"])][::-1])

    async def _message(self, request):
        message = self.messages.get(request.match_info["id"])
        if message is None:
            return refusal(404, 10008)
        if request.method != "GET" and message["author"]["id"] != str(BOT):
            return refusal(403, 50005)
        if request.method == "DELETE":
            await self.delete(message)
            return web.Response(status=204)
        if request.method == "PATCH":
            body = await request.json()
            if _too_long(body):
                return refusal(400, 50035)
            # An edit forgets the mention rules that the message was sent with.
            message |= {"allowed_mentions": None} | body
            await self.edit(message, body["content"])
        return answer({key: value for key, value in message.items() if key != "guild_id"})

    async def _callback(self, request):
        body = await request.json()
        if body["type"] not in (5, 6):  # A deferral says nothing yet.
            self.answers[request.match_info["token"]].append(body["data"])
        return answer({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _follow_up(self, request):
        if request.content_type == "application/json":
            body = await request.json()
        else:
            form = dict(await request.post())
            body = json.loads(form.pop("payload_json"))
            body["files"] = {file.filename: file.file.read() for file in form.values()}
        if _too_long(body):
            return refusal(400, 50035)
        self.answers[request.match_info["token"]].append(body)
        return answer(payloads.message(GENERAL, BOT, ""))

    async def _delete_clicked(self, request):
        await self.delete(self._clicked[request.match_info["token"]])
        return web.Response(status=204)
