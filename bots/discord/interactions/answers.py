"""Answering an interaction: privately, in time, and also when something failed."""

import asyncio
import logging

import discord
from discord import app_commands

from plangrec_core import InputError

from ..faults import EXPECTED, explain
from ..store import Store

_PATIENCE_SECONDS = 0.5
"""Discord allows three seconds for an answer, or for word that one is coming."""

log = logging.getLogger(__name__)


async def tell(interaction: discord.Interaction, text: str) -> None:
    """Send a private message, whether or not the interaction was deferred."""
    if interaction.response.is_done():
        await interaction.followup.send(text, ephemeral=True, suppress_embeds=True)
    else:
        await interaction.response.send_message(text, ephemeral=True, suppress_embeds=True)


async def wait_until_saved(interaction: discord.Interaction, store: Store) -> None:
    """Wait for a locked database without letting the interaction expire."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await store.saved()
    except TimeoutError:
        if not interaction.response.is_done():
            await interaction.response.defer(ephemeral=True, thinking=True)
        await store.saved()


async def report_failure(interaction: discord.Interaction, error: BaseException) -> None:
    """Log why an interaction failed, and do not leave the user waiting."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, app_commands.MissingPermissions):
        text = "You need the Manage Server permission for that."
    elif isinstance(error, InputError):
        text = f"That file cannot be read: {error}."
    elif isinstance(error, EXPECTED):
        log.warning("Interaction %d failed: %s", interaction.id, explain(error))
        text = f"That did not work: {explain(error)}."
    else:
        log.error("Interaction %d failed", interaction.id, exc_info=error)
        text = "That did not work. The bot's log has the cause."
    try:
        await tell(interaction, text)
    except EXPECTED as second:
        log.warning("Interaction %d got no answer: %s", interaction.id, explain(second))
