"""Listening, stopping, and keeping submitted code out of the log."""

import asyncio
import logging
import os
import signal
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError, LineTooLong

from plangrec_core import Detector, PLangRecError
from plangrec_core.batching import BatchingDetector

from . import limits
from .app import create_app
from .errors import error_response

_BACKLOG = 1024
_IDLE_SECONDS = 75
_SHUTDOWN_SECONDS = 5

_log = logging.getLogger(__name__)


class _Connection(web.RequestHandler):
    """aiohttp answers unparsable requests in plain text, and logs their first bytes."""

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        if isinstance(exc, LineTooLong):
            response = error_response(
                413,
                f"the URL (limit: {limits.MAX_URL_BYTES:,} bytes) or a header is too long; "
                "send long code to POST /v1/detect",
            )
        elif isinstance(exc, HttpProcessingError):
            response = error_response(400, "not valid HTTP; code in a URL must be percent-encoded")
        else:
            self.log_exception(exc_info=exc)
            response = error_response(500, "internal error")
        response.force_close()
        return response

    def log_exception(self, *args: Any, **kw: Any) -> None:
        # An exception's message can quote the request; its type and stack cannot.
        error = kw.get("exc_info")
        stack = "".join(traceback.format_tb(getattr(error, "__traceback__", None)))
        _log.error("plangrec: %s while answering a request\n%s", type(error).__name__, stack)


@asynccontextmanager
async def serving(detector: Detector, host: str, port: int) -> AsyncIterator[str]:
    """Serve for the length of a block, and yield the URL. Port 0 takes any free port."""
    loop = asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        queue = BatchingDetector(detector, limits.MAX_WAITING_TEXTS, limits.MAX_WAITING_CHARACTERS)
        await stack.enter_async_context(queue)
        # Cancelling the handler of a client that has hung up takes its work out of the queue.
        runner = web.AppRunner(
            create_app(queue), handler_cancellation=True, shutdown_timeout=_SHUTDOWN_SECONDS
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        assert runner.server is not None
        connection = partial(
            _Connection,
            runner.server,
            loop=loop,
            access_log=None,  # type: ignore[arg-type]  # aiohttp documents None as "no log".
            max_line_size=limits.MAX_URL_BYTES,
            keepalive_timeout=_IDLE_SECONDS,
        )
        try:
            listener = await loop.create_server(connection, host, port, backlog=_BACKLOG)
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None) or 0
            cause = os.strerror(code) if code > 0 else "unknown host"
            raise PLangRecError(f"cannot listen on {host}, port {port}: {cause}") from error
        stack.callback(listener.close)
        address, port = listener.sockets[0].getsockname()[:2]
        yield f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


async def serve_until_stopped(
    detector: Detector, host: str, port: int, announce: Callable[[str], None]
) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests under way."""
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    async with serving(detector, host, port) as url:
        announce(url)
        await stopped.wait()
