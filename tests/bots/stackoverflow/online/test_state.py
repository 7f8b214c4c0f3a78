import shutil
from pathlib import Path

from plangrec_bots.stackoverflow.online.state import open_state
from plangrec_bots.stackoverflow.posts import Post

RUSSIAN = "ru.stackoverflow"


def test_a_version_1_state_opens_whole(tmp_path):
    shutil.copy(Path(__file__).with_name("version_1.sqlite3"), tmp_path / "state")
    for _ in range(2):
        with open_state(tmp_path / "state") as state:
            assert state.cursor("stackoverflow", "java", 0) == 1_700_000_900
            assert state.cursor("stackoverflow", "c#", 0) == 1_700_000_000
            assert state.cursor(RUSSIAN, "строки", 0) == 1_600_000_000
            assert state.held_until() == 1_700_003_600.5
            seen = [
                (site, number)
                for site in ("stackoverflow", RUSSIAN)
                for number in (1, 2, 9_999_999_999)
                if state.has_seen(Post("", (), site=site, id=number))
            ]
            assert seen == [("stackoverflow", 1), ("stackoverflow", 9_999_999_999), (RUSSIAN, 2)]
