"""Bringing a bot's SQLite file to this release's format."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from ..errors import DatabaseError


def migrate(
    database: sqlite3.Connection, path: Path, signature: bytes, migrations: Sequence[Sequence[str]]
) -> None:
    """Create or upgrade the tables in one transaction, or raise DatabaseError.

    Args:
        database: an open connection, outside any transaction.
        path: its file, for messages.
        signature: four bytes that tell this program's files from others'.
        migrations: entry n holds the statements that take version n to n + 1.
    """
    application_id = int.from_bytes(signature)
    with database:
        database.execute("BEGIN IMMEDIATE")
        [(version,)] = database.execute("PRAGMA user_version")
        [(owner,)] = database.execute("PRAGMA application_id")
        [(tables,)] = database.execute("SELECT count(*) FROM sqlite_master")
        if tables and owner != application_id:
            raise DatabaseError(f"{path} is another program's database")
        if version > len(migrations):
            raise DatabaseError(f"{path} was written by a newer release; upgrade PLangRec")
        for migration in migrations[version:]:
            for statement in migration:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {application_id}")
        database.execute(f"PRAGMA user_version = {len(migrations)}")
