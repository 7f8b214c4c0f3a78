import asyncio
import json
import sqlite3
import sys
from contextlib import closing

import pytest

from plangrec_bots.stackoverflow.state import FORMAT_VERSION, open_state
from tests.bots.stackoverflow import samples as code
from tests.bots.stackoverflow.samples import fenced, post
from tests.bots.stackoverflow.services import KEY, WEBHOOK_TOKEN, Stall, cut_short

FAULTY = post(fenced(code.JAVASCRIPT))


@pytest.fixture
def state(tmp_path):
    return tmp_path / "new folder" / "state.sqlite3"


@pytest.fixture
def watch(run, state):
    return lambda *arguments: run("watch", "--once", "--state", state, "--tag", "java", *arguments)


@pytest.fixture
def spawn(state):
    def start(*arguments):
        return asyncio.create_subprocess_exec(
            *[sys.executable, "-c", "from plangrec_bots.stackoverflow.cli import main; main()"],
            *["watch", "--state", state, "--tag", "java", "--key", KEY, *arguments],
            stderr=asyncio.subprocess.PIPE,
        )

    return start


def add_questions(services, count):
    for number in range(count):
        services.add_question(number, FAULTY, ["java"], age=1000 - number)


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


async def kill_at(stall, process):
    try:
        await asyncio.wait_for(stall.reached.wait(), 120)
    finally:
        process.kill()
        await process.communicate()


async def test_the_terminal_gets_each_finding_once(watch, services):
    add_questions(services, 1)
    first, second = await watch(), await watch()
    assert first.exit_code == second.exit_code == 0
    assert "questions/0/a-title\n- remove the tag [java]: the code is JavaScript" in first.stdout
    assert second.stdout == ""


async def test_several_tags_as_json_on_standard_output(watch, services):
    services.add_question(1, FAULTY, ["c++"])
    services.add_question(2, FAULTY, ["go"], age=5000)
    assert ids((await watch("c++", "--tag", "go", "--since", 90, "--jsonl", "-")).stdout) == [2, 1]


async def test_a_kill_in_mid_page_loses_and_repeats_nothing(spawn, services):
    add_questions(services, 130)
    stall = Stall()
    services.webhook_script.extend([*[None] * 40, stall])
    await kill_at(stall, await spawn("--webhook", services.webhook_url))
    assert len(services.messages) == 40

    restarted = await spawn("--webhook", services.webhook_url, "--once")
    log = (await restarted.communicate())[1].decode()
    assert services.delivered() == list(range(130))
    assert "new questions: 90" in log
    assert KEY[:5] not in log
    assert WEBHOOK_TOKEN not in log


async def test_a_kill_between_pages(spawn, watch, services, tmp_path):
    add_questions(services, 130)
    stall, file = Stall(), tmp_path / "findings.jsonl"
    services.script.extend([None, stall])
    await kill_at(stall, await spawn("--jsonl", file))
    assert len(ids(file.read_text())) == 100
    await watch("--jsonl", file)
    assert ids(file.read_text()) == list(range(130))


async def test_a_line_written_just_before_a_crash_is_not_repeated(watch, services, tmp_path):
    add_questions(services, 2)
    file = tmp_path / "findings.jsonl"
    file.write_text('{"site": "stackoverflow", "id": 0}\n')
    await watch("--jsonl", file)
    assert ids(file.read_text()) == [0, 1]


async def test_a_line_cut_short_is_written_again(watch, services, tmp_path):
    add_questions(services, 1)
    file = tmp_path / "findings.jsonl"
    file.write_text('{"site": "stackov')
    await watch("--jsonl", file)
    assert ids(file.read_text().partition("\n")[2]) == [0]


async def test_an_outage_fails_a_single_poll(watch, services):
    services.script.append(cut_short)
    result = await watch()
    assert result.exit_code == 2
    assert "cannot reach the API" in result.stderr


async def test_an_unwritable_file_is_refused_before_any_request(watch, services, tmp_path):
    result = await watch("--jsonl", tmp_path / "missing" / "findings.jsonl")
    assert (result.exit_code, services.requests) == (2, [])
    assert "findings.jsonl" in result.stderr


async def test_two_watchers_cannot_share_a_state_file(watch, state):
    with open_state(state):
        assert "another watcher is using" in (await watch()).stderr


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT_VERSION + 1}", "newer PLangRec"),
        ("PRAGMA application_id = 0", "another program's database"),
    ],
)
async def test_a_foreign_state_file_is_left_alone(watch, state, statement, message):
    with open_state(state):
        pass
    with closing(sqlite3.connect(state)) as database:
        database.execute(statement)
    before = state.read_bytes()
    assert message in (await watch()).stderr
    assert state.read_bytes() == before


async def test_a_damaged_state_file(watch, state):
    state.parent.mkdir()
    state.write_text("not a database " * 100)
    result = await watch()
    assert result.exit_code == 2
    assert "file is not a database" in result.stderr
