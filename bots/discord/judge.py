"""From a Discord message to its labels, under its server's and channel's settings."""

import asyncio
import logging
from collections.abc import Mapping

import discord

from plangrec_core import Detection, InputError
from plangrec_core.batching import BatchingDetector
from plangrec_core.text.reading import decode

from .hints import languages_named_in
from .settings import Mode
from .store import Store
from .text.fences import FENCE, Block, find_blocks, find_pasted_blocks
from .text.labels import Label, label_blocks, text_to_judge, worth_judging

MAX_FILE_BYTES = 500_000

_PASTE_NAME = "message.txt"
_PASTES_PER_MESSAGE = 2
_DOWNLOAD_SECONDS = 20

log = logging.getLogger(__name__)

Place = discord.abc.GuildChannel | discord.Thread


def may_hold_code(message: discord.Message) -> bool:
    """The quick test that most messages fail."""
    return FENCE in message.content or bool(_pastes(message))


def _pastes(message: discord.Message) -> list[discord.Attachment]:
    pastes = [file for file in message.attachments if file.filename.lower() == _PASTE_NAME]
    return pastes[:_PASTES_PER_MESSAGE]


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
        self._queue = queue
        self._store = store
        self._downloads = asyncio.Semaphore(8)
        self.languages = queue.detector.languages

    def mode(self, guild_id: int, channel: object, author_id: int) -> Mode:
        """Return what the bot may do about this author's messages in this channel."""
        server = self._store.server(guild_id)
        switches = (self._store.channel(place.id).enabled for place in _lineage(channel))
        enabled = next((switch for switch in switches if switch is not None), server.all_channels)
        return server.mode if enabled and not self._store.has_opted_out(author_id) else Mode.OFF

    def hints(self, channel: object) -> list[str]:
        """Return the languages expected here: the nearest setting or telling name decides."""
        for place in _lineage(channel):
            if hint := self._store.channel(place.id).hint:
                return [hint] if hint in self.languages else []
            # A thread's title is a user's sentence, in which "go" and "make" are verbs.
            sources = place.applied_tags if isinstance(place, discord.Thread) else [place]
            named = {found for source in sources for found in languages_named_in(source.name)}
            if known := sorted(named.intersection(self.languages)):
                return known
        return []

    async def read_file(self, attachment: discord.Attachment) -> list[Block]:
        """Download a text file and return its blocks, or raise InputError."""
        if attachment.size > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES // 1000} kB")
        async with self._downloads, asyncio.timeout(_DOWNLOAD_SECONDS):
            data = await attachment.read()
        return await asyncio.to_thread(find_pasted_blocks, decode(data))

    async def blocks(self, message: discord.Message) -> list[Block]:
        """Return the blocks of a message's text, then those of its pasted files."""
        blocks = find_blocks(message.content)
        for paste in _pastes(message):
            try:
                blocks += await self.read_file(paste)
            except InputError as error:
                log.info("Skipped the pasted file of message %d: %s", message.id, error)
        return blocks

    async def detect(self, blocks: list[Block], channel: object) -> list[Detection]:
        """Judge blocks with the channel's hints."""
        texts = [text_to_judge(block) for block in blocks]
        return await self._queue.detect_many(texts, self.hints(channel)) if texts else []

    async def labels(
        self, message: discord.Message, guild_id: int, corrections: Mapping[str, str]
    ) -> list[Label]:
        """Return the labels that a reply to the message would give."""
        blocks = worth_judging(await self.blocks(message), self._store.server(guild_id).min_lines)
        detections = await self.detect(list(blocks.values()), message.channel)
        if message.attachments:  # Searching a whole file for secrets would hold up the loop.
            return await asyncio.to_thread(label_blocks, blocks, detections, corrections)
        return label_blocks(blocks, detections, corrections)
