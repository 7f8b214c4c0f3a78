"""Catches up on what the bot missed, and retires old replies, so no copy outlives moderation."""

import asyncio
import contextlib
import logging
from datetime import timedelta

import discord
from discord.utils import time_snowflake, utcnow

from ..faults import EXPECTED
from ..store import Store, Tracked
from ..text.wording import expired_reply
from .replies import Replies, revision_of

RETENTION = timedelta(days=7)
GIVE_UP = timedelta(days=30)

_INTERVAL_SECONDS = 300

log = logging.getLogger(__name__)


def _ago(age: timedelta) -> int:
    return time_snowflake(utcnow() - age)


class Upkeep:
    """Works through the due rows one request at a time, which leaves room for new replies."""

    def __init__(self, client: discord.Client, replies: Replies, store: Store) -> None:
        self._client = client
        self._replies = replies
        self._store = store
        self._wanted = asyncio.Event()

    def wake(self) -> None:
        """Ask for a round now."""
        self._wanted.set()

    async def run(self) -> None:
        """Make a round when woken and every few minutes, until cancelled."""
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_INTERVAL_SECONDS):
                    await self._wanted.wait()
            self._wanted.clear()
            try:
                await self._round()
            except Exception:
                log.exception("A round of checks failed; the next one will try again")

    async def _round(self) -> None:
        for guild_id, message_id in self._store.due(_ago(RETENTION)):
            guild = self._client.get_guild(guild_id)
            if guild is None or guild.unavailable:  # Another process's shard, or an outage.
                continue
            async with self._replies.turn(message_id) as tracked:
                if tracked:
                    with self._replies.logging_faults(tracked.channel_id):
                        await self._check_or_give_up(tracked)

    async def _check_or_give_up(self, tracked: Tracked) -> None:
        try:
            await self._check(tracked)
        except EXPECTED:
            if tracked.message_id < _ago(GIVE_UP):
                self._store.forget(tracked.message_id)
                log.warning("Gave up on the reply to message %d", tracked.message_id)
            raise
        except Exception:
            log.exception("Could not check the reply to message %d", tracked.message_id)

    async def _check(self, tracked: Tracked) -> None:
        expired = tracked.message_id < _ago(RETENTION)
        if tracked.dismissed:
            await (self._replies.remove if expired else self._replies.dismiss)(tracked)
            return
        opted_out = self._store.has_opted_out(tracked.author_id)
        original = None if opted_out else await self._replies.fetch_original(tracked)
        if original is None:
            await self._replies.remove(tracked)
        elif expired:
            await self._replies.rewrite(tracked, expired_reply(tracked.languages), None)
            self._store.forget(tracked.message_id)
        elif tracked.reply_id is None or revision_of(original) != tracked.revision:
            await self._replies.refresh(tracked, original)
        else:
            tracked.settled = True
            self._store.update(tracked)
