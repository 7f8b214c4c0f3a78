"""Settings and the ids of replies, in SQLite. No message text is ever written here."""

import json
import sqlite3
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

from plangrec_core import PLangRecError

from .settings import ChannelSettings, Mode, ServerSettings

_FILE_SIGNATURE = int.from_bytes(b"PLRD")
# Entry n takes a database from version n to n + 1. Released entries never change.
_MIGRATIONS = (
    (
        """CREATE TABLE servers (
            guild_id INTEGER PRIMARY KEY, mode TEXT NOT NULL, min_lines INTEGER NOT NULL,
            all_channels INTEGER NOT NULL)""",
        """CREATE TABLE channels (
            channel_id INTEGER PRIMARY KEY, guild_id INTEGER NOT NULL, enabled INTEGER,
            hint TEXT)""",
        "CREATE TABLE bot (application_id INTEGER NOT NULL)",
        "CREATE TABLE opt_outs (user_id INTEGER PRIMARY KEY)",
        """CREATE TABLE replies (
            message_id INTEGER PRIMARY KEY, guild_id INTEGER NOT NULL, channel_id INTEGER NOT NULL,
            author_id INTEGER NOT NULL, revision INTEGER NOT NULL, reply_id INTEGER UNIQUE,
            dismissed INTEGER NOT NULL, settled INTEGER NOT NULL, languages TEXT NOT NULL,
            corrections TEXT NOT NULL)""",
        "CREATE INDEX replies_by_guild ON replies (guild_id)",
    ),
)
_GUILD_TABLES = ("servers", "channels", "replies")


class StoreError(PLangRecError):
    """The database cannot be opened, or is not one that this release can use."""


@dataclass
class Tracked:
    """A message that the bot has replied to."""

    message_id: int
    guild_id: int
    channel_id: int
    author_id: int
    revision: int
    """When the text that the reply shows was written, as a snowflake."""
    reply_id: int | None = None
    """None until Discord confirms the reply, and after its dismissal."""
    dismissed: bool = False
    settled: bool = False
    """False while the reply may be out of step with the original."""
    languages: list[str] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)


class Store:
    """One connection. Processes that run different shards can share the file."""

    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, isolation_level=None)
            self._migrate(path)
            # With a write-ahead log a commit does not wait for the disk, so the loop can make it.
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
            )
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot use the database {path}: {error}") from error

    def _migrate(self, path: Path) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            [(version,)] = self._db.execute("PRAGMA user_version")
            [(signature,)] = self._db.execute("PRAGMA application_id")
            [(tables,)] = self._db.execute("SELECT count(*) FROM sqlite_master")
            if tables and signature != _FILE_SIGNATURE:
                raise StoreError(f"{path} is another program's database")
            if version > len(_MIGRATIONS):
                raise StoreError(f"{path} was written by a newer release; upgrade PLangRec")
            for migration in _MIGRATIONS[version:]:
                for statement in migration:
                    self._db.execute(statement)
            self._db.execute(f"PRAGMA application_id = {_FILE_SIGNATURE}")
            self._db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def close(self) -> None:
        self._db.close()

    def claim(self, application_id: int | None) -> None:
        """Refuse another bot's database: its servers would look like ones that this bot left."""
        self._db.execute(
            "INSERT INTO bot SELECT ? WHERE NOT EXISTS (SELECT 1 FROM bot)", (application_id,)
        )
        [(owner,)] = self._db.execute("SELECT application_id FROM bot")
        if owner != application_id:
            raise StoreError(
                f"the database belongs to bot {owner}; give this one its own --database"
            )

    def server(self, guild_id: int) -> ServerSettings:
        query = "SELECT mode, min_lines, all_channels FROM servers WHERE guild_id = ?"
        row = self._db.execute(query, (guild_id,)).fetchone()
        return ServerSettings(Mode(row[0]), row[1], bool(row[2])) if row else ServerSettings()

    def set_server(self, guild_id: int, settings: ServerSettings) -> None:
        self._db.execute("REPLACE INTO servers VALUES (?, ?, ?, ?)", (guild_id, *astuple(settings)))

    def channel(self, channel_id: int) -> ChannelSettings:
        query = "SELECT enabled, hint FROM channels WHERE channel_id = ?"
        enabled, hint = self._db.execute(query, (channel_id,)).fetchone() or (None, None)
        return ChannelSettings(None if enabled is None else bool(enabled), hint)

    def channels(self, guild_id: int) -> dict[int, ChannelSettings]:
        rows = self._db.execute("SELECT channel_id FROM channels WHERE guild_id = ?", (guild_id,))
        return {channel_id: self.channel(channel_id) for (channel_id,) in rows}

    def set_channel(self, guild_id: int, channel_id: int, settings: ChannelSettings) -> None:
        if settings == ChannelSettings():
            self._db.execute("DELETE FROM channels WHERE channel_id = ?", (channel_id,))
        else:
            row = (channel_id, guild_id, *astuple(settings))
            self._db.execute("REPLACE INTO channels VALUES (?, ?, ?, ?)", row)

    def has_opted_out(self, user_id: int) -> bool:
        rows = self._db.execute("SELECT 1 FROM opt_outs WHERE user_id = ?", (user_id,))
        return rows.fetchone() is not None

    def opt_out(self, user_id: int) -> None:
        """Record the wish, and put the replies that the user already has up for a check."""
        self._db.execute("REPLACE INTO opt_outs VALUES (?)", (user_id,))
        self._db.execute("UPDATE replies SET settled = 0 WHERE author_id = ?", (user_id,))

    def opt_in(self, user_id: int) -> None:
        self._db.execute("DELETE FROM opt_outs WHERE user_id = ?", (user_id,))

    def tracked(self, message_id: int) -> Tracked | None:
        rows = self._db.execute("SELECT * FROM replies WHERE message_id = ?", (message_id,))
        if (row := rows.fetchone()) is None:
            return None
        tracked = Tracked(*row[:-2])
        tracked.languages, tracked.corrections = map(json.loads, row[-2:])
        return tracked

    def original_of(self, reply_id: int) -> int | None:
        rows = self._db.execute("SELECT message_id FROM replies WHERE reply_id = ?", (reply_id,))
        return next((message_id for (message_id,) in rows), None)

    def track(self, tracked: Tracked) -> None:
        *plain, languages, corrections = asdict(tracked).values()
        row = (*plain, json.dumps(languages), json.dumps(corrections))
        self._db.execute("REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def update(self, tracked: Tracked) -> None:
        """Save changes, unless the row was erased while Discord was answering."""
        if self.tracked(tracked.message_id):
            self.track(tracked)

    def forget(self, message_id: int) -> None:
        self._db.execute("DELETE FROM replies WHERE message_id = ?", (message_id,))

    def unsettle(self, guild_id: int) -> None:
        """Put all of a server's replies up for a check."""
        self._db.execute("UPDATE replies SET settled = 0 WHERE guild_id = ?", (guild_id,))

    def due(self, expired_before: int) -> list[tuple[int, int]]:
        """Return (guild id, message id) for the unsettled and the expired, newest first."""
        return self._db.execute(
            "SELECT guild_id, message_id FROM replies WHERE NOT settled OR message_id < ?"
            " ORDER BY message_id DESC",
            (expired_before,),
        ).fetchall()

    def guild_ids(self) -> list[int]:
        query = " UNION ".join(f"SELECT guild_id FROM {table}" for table in _GUILD_TABLES)
        return [guild_id for (guild_id,) in self._db.execute(query)]

    def erase_guild(self, guild_id: int) -> None:
        for table in _GUILD_TABLES:
            self._db.execute(f"DELETE FROM {table} WHERE guild_id = ?", (guild_id,))
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
