"""The commands' work that needs a network, and therefore the `stackoverflow` extra."""

from collections.abc import Sequence
from pathlib import Path

from plangrec_core import Detector

from .api import Api, open_session
from .pacing import Clock, Pacer
from .posts import Link, Post
from .sinks import JsonLinesFile, Sink, Terminal, Webhook
from .state import open_state
from .watching import Watcher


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
    with open_state(state_file) as state:
        async with open_session() as session:
            sink: Sink = Terminal(as_json=jsonl == "-")
            if webhook:
                sink = Webhook(session, webhook, clock)
            elif jsonl and jsonl != "-":
                sink = JsonLinesFile(Path(jsonl))
            api = Api(session, api_url, key, Pacer(clock, state.held_until(), state.hold))
            first = max(0, int(clock.now()) - 60 * since)
            watcher = Watcher(api, state, sink, detector, clock, site, tags, first)
            await (watcher.poll() if once else watcher.run(interval))
