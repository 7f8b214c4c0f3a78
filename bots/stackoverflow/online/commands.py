"""The commands' work that needs a network, and therefore the `stackoverflow` extra."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from plangrec_core import Detector

from ..posts import Link, Post
from .api import Api, open_session
from .pacing import Clock, Pacer
from .sinks import JsonLinesFile, Sink, Stream
from .state import open_state
from .watching import Watcher
from .webhook import Webhook


async def fetch(link: Link, api_url: str, key: str | None) -> Post:
    """Return one post."""
    async with open_session() as session:
        return await Api(session, api_url, key, Pacer(Clock())).post(link)


async def watch(
    detector: Detector,
    *,
    tags: Sequence[str],
    site: str,
    api_url: str,
    key: str | None,
    state_file: Path,
    jsonl: str | None,
    webhook: str | None,
    since: int,
    interval: int,
    once: bool,
) -> None:
    """Put a watcher together from the command's options, and run it."""
    clock = Clock()
    with open_state(state_file) as state, ExitStack() as files:
        async with open_session() as session:
            sink = Webhook(session, webhook, clock) if webhook else _local_sink(jsonl, files)
            api = Api(session, api_url, key, Pacer(clock, state.held_until(), state.hold))
            first = max(0, int(clock.now()) - 60 * since)
            watcher = Watcher(api, state, sink, detector, clock, site, tags, first)
            await (watcher.poll() if once else watcher.run(interval))


def _local_sink(jsonl: str | None, files: ExitStack) -> Sink:
    if not jsonl or jsonl == "-":
        return Stream(as_json=bool(jsonl))
    path = Path(jsonl)
    if path.exists() and not path.is_file():  # A pipe or a device has nothing to read back.
        return Stream(as_json=True, file=files.enter_context(path.open("w", encoding="utf-8")))
    return JsonLinesFile(path)
