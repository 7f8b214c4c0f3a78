import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from plangrec_bots.discord.replying.cooldowns import Cooldown
from plangrec_bots.discord.settings import NO_HINT, ChannelSettings, Mode, ServerSettings
from plangrec_bots.discord.store import Store, Tracked
from plangrec_core.errors import DatabaseError


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(statement).fetchall()


def test_two_processes_share_a_file(tmp_path):
    tracked = Tracked(2**62, 1, 2, 3, 4, 5, languages=["c"], corrections={"1/c": "cpp"})
    with closing(Store(tmp_path / "db")) as first, closing(Store(tmp_path / "db")) as second:
        first.track(tracked)
        assert second.tracked(2**62) == tracked
        second.erase_guild(1)
        first.update(tracked)
        assert second.tracked(2**62) is None


def test_refuses_a_newer_schema(tmp_path):
    Store(tmp_path / "db").close()
    assert run_sql(tmp_path / "db", "PRAGMA user_version") == [(2,)]
    run_sql(tmp_path / "db", "PRAGMA user_version = 3")
    with pytest.raises(DatabaseError, match="newer release"):
        Store(tmp_path / "db")


def test_refuses_other_files(tmp_path):
    run_sql(tmp_path / "other", "CREATE TABLE recipes (name)")
    with pytest.raises(DatabaseError, match="another program"):
        Store(tmp_path / "other")
    (tmp_path / "notes").write_text("not a database\n" * 20)
    with pytest.raises(DatabaseError, match="cannot use the database"):
        Store(tmp_path / "notes")


def test_a_cooldown_ends_and_is_not_extended_by_trying():
    now = 0
    cooldown = Cooldown(15, clock=lambda: now)
    assert cooldown.start("a")
    now = 14
    assert not cooldown.start("a")
    assert cooldown.start("b")
    now = 15
    assert (cooldown.active("a"), cooldown.active("b")) == (False, True)


async def test_a_version_1_database_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("version_1.sqlite3"), tmp_path / "db")
    for _ in range(2):
        with closing(Store(tmp_path / "db")) as store:
            assert sorted(store.guild_ids()) == [1, 2, 3, 4, 5]
            assert [store.server(guild) for guild in (1, 2, 3)] == [
                ServerSettings(Mode.HIGHLIGHT, 1, False, unfenced=True, remove_after=0),
                ServerSettings(Mode.LABEL, 6, True),
                ServerSettings(Mode.OFF, 100, True),
            ]
            assert store.channels(1) == {
                10: ChannelSettings(True, None),
                11: ChannelSettings(False, "csharp"),
            }
            assert store.channels(4) == {12: ChannelSettings(None, NO_HINT)}
            assert (store.has_opted_out(77), store.has_opted_out(70)) == (True, False)
            big, corrected = 2**62, (["cpp", "python"], {"1/c": "cpp"})
            assert [store.tracked(message) for message in (big, 101, 102)] == [
                Tracked(big, 1, 10, 70, big + 9, big + 1, False, True, *corrected),
                Tracked(101, 1, 10, 71, 101, None, True, True, ["java"]),
                Tracked(102, 5, 13, 72, 102, None, False, False, ["rust"]),
            ]
            with pytest.raises(DatabaseError, match="belongs to bot 900"):
                await store.claim(7)
