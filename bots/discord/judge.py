"""From a Discord message to its labels, under its server's and channel's settings."""

import logging
from collections.abc import Mapping

import discord

from plangrec_core import InputError
from plangrec_core.batching import BatchingDetector

from .attachments import Downloads, pastes_of
from .settings import Mode
from .store import Store
from .text.fences import FENCE
from .text.hints import languages_named_in
from .text.labels import Label
from .text.names import LanguageNames
from .text.reader import Reader

log = logging.getLogger(__name__)

Place = discord.abc.GuildChannel | discord.Thread


def may_hold_code(message: discord.Message) -> bool:
    """The quick test that most messages fail."""
    return "\n" in message.content or FENCE in message.content or bool(pastes_of(message))


def _lineage(channel: object) -> list[Place]:
    """Return a thread, its channel and their category, as far as they exist."""
    if isinstance(channel, discord.Thread):
        return [channel, *_lineage(channel.parent)]
    if isinstance(channel, discord.abc.GuildChannel):
        return [channel, *_lineage(channel.category)]
    return []


class Judge:
    """Reads messages and asks the model."""

    def __init__(self, queue: BatchingDetector, store: Store) -> None:
        self._store = store
        self.reader = Reader(queue)
        self.downloads = Downloads(self.reader.table)
        self.languages = queue.detector.languages
        self.names = LanguageNames(self.languages)

    def mode(self, guild_id: int, channel: object, author_id: int) -> Mode:
        """Return what the bot may do about this author's messages in this channel."""
        server = self._store.server(guild_id)
        switches = (self._store.channel(place.id).enabled for place in _lineage(channel))
        enabled = next((switch for switch in switches if switch is not None), server.all_channels)
        return server.mode if enabled and not self._store.has_opted_out(author_id) else Mode.OFF

    def hints(self, channel: object) -> list[str]:
        """Return the languages expected here: the nearest setting or telling name decides."""
        table = self.reader.table
        for place in _lineage(channel):
            if hint := self._store.channel(place.id).hint:
                return [hint] if hint in self.languages else []
            # A thread's title is a user's sentence, in which "go" and "make" are verbs.
            sources = place.applied_tags if isinstance(place, discord.Thread) else [place]
            named = {
                found for source in sources for found in languages_named_in(source.name, table)
            }
            if known := sorted(named.intersection(self.languages)):
                return known
        return []

    async def labels(
        self, message: discord.Message, guild_id: int, corrections: Mapping[str, str]
    ) -> list[Label]:
        """Return the labels that a reply to the message would give."""
        settings = self._store.server(guild_id)
        blocks = await self.reader.blocks(message.content, settings)
        for paste in pastes_of(message):
            try:
                blocks += await self.downloads.blocks(paste)
            except InputError as error:
                log.info("Skipped the pasted file of message %d: %s", message.id, error)
        if not blocks:
            return []
        return await self.reader.labels(blocks, settings, self.hints(message.channel), corrections)
