"""The least that the bot needs in a channel."""

import discord

_READING = {"view_channel": "View Channel", "read_message_history": "Read Message History"}
_IN_CHANNELS = {**_READING, "send_messages": "Send Messages"}
# The invite does not ask for Connect: few servers want code labelled in a voice channel's chat.
_IN_VOICE_CHANNELS = {**_IN_CHANNELS, "connect": "Connect"}
_IN_THREADS = {**_READING, "send_messages_in_threads": "Send Messages in Threads"}


def invite_link(application_id: int) -> str:
    """Return the link that adds the bot to a server."""
    needed = discord.Permissions(**dict.fromkeys(_IN_CHANNELS | _IN_THREADS, True))
    return discord.utils.oauth_url(application_id, permissions=needed)


def missing_permissions(channel: object) -> list[str]:
    """Name the permissions that the bot is known to lack for replying in a channel."""
    if isinstance(channel, discord.Thread) and channel.parent:
        needed = _IN_THREADS
    elif isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        needed = _IN_VOICE_CHANNELS
    elif isinstance(channel, discord.abc.GuildChannel):
        needed = _IN_CHANNELS
    else:
        return []
    held = channel.permissions_for(channel.guild.me)
    return [name for flag, name in needed.items() if not getattr(held, flag)]
