import sqlite3
from contextlib import closing

import pytest

from plangrec_bots.discord.cooldowns import Cooldown
from plangrec_bots.discord.store import Store, StoreError, Tracked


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
    assert run_sql(tmp_path / "db", "PRAGMA user_version") == [(1,)]
    run_sql(tmp_path / "db", "PRAGMA user_version = 2")
    with pytest.raises(StoreError, match="newer release"):
        Store(tmp_path / "db")


def test_refuses_other_files(tmp_path):
    run_sql(tmp_path / "other", "CREATE TABLE recipes (name)")
    with pytest.raises(StoreError, match="another program"):
        Store(tmp_path / "other")
    (tmp_path / "notes").write_text("not a database\n" * 20)
    with pytest.raises(StoreError, match="cannot use the database"):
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
