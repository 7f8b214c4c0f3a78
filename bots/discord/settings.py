"""What the bot's operator and a server's managers can set."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Options:
    """What the operator sets for one process."""

    message_content: bool = True
    user_cooldown: float = 120
    channel_cooldown: float = 15
    shard_count: int | None = None
    shard_ids: tuple[int, ...] = ()


class Mode(StrEnum):
    """What the bot does about an untagged block."""

    HIGHLIGHT = "highlight"
    LABEL = "label only"
    OFF = "off"


@dataclass(frozen=True)
class ServerSettings:
    """The defaults are those of a server that has set nothing."""

    mode: Mode = Mode.HIGHLIGHT
    min_lines: int = 3
    all_channels: bool = True
    """Whether a channel with no setting of its own gets replies."""
    unfenced: bool = True
    """Whether code with no fence, or with a broken one, gets replies."""
    remove_after: int = 0
    """Minutes after which a reply is deleted; 0 keeps it."""


@dataclass(frozen=True)
class ChannelSettings:
    """None leaves the matter to the channel's parent, and at last to the server."""

    enabled: bool | None = None
    hint: str | None = None
    """A language id, or NO_HINT."""


NO_HINT = "none"
"""Stops a channel's name from being taken as a hint."""
