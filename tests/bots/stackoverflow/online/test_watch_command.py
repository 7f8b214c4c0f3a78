import asyncio
import io
import json
import os
import sqlite3
import sys
from contextlib import closing

import pytest
from aiohttp import web

from plangrec_bots.stackoverflow.online.sinks import JsonLinesFile
from plangrec_bots.stackoverflow.online.state import open_state
from tests.bots.stackoverflow import samples as code
from tests.bots.stackoverflow.samples import fenced, post
from tests.bots.stackoverflow.services import KEY, WEBHOOK_TOKEN, Stall, cut_short, reply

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


def test_only_the_end_of_a_file_is_read_back_even_if_it_has_none(tmp_path, monkeypatch):
    class Endless(io.FileIO):
        served = 0

        def seek(self, *where):
            return 0

        def readinto(self, buffer):
            Endless.served += len(buffer)
            assert Endless.served < 20_000_000
            return len(buffer)

    file = tmp_path / "findings.jsonl"
    monkeypatch.setattr(type(file), "open", lambda *how: io.BufferedRandom(Endless(*how)))
    JsonLinesFile(file)
    assert Endless.served


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
async def test_a_pipe_is_written_and_never_read(watch, services, tmp_path):
    add_questions(services, 2)
    os.mkfifo(tmp_path / "pipe")
    with io.FileIO(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert (await watch("--jsonl", tmp_path / "pipe")).exit_code == 0
        assert ids(reader.read()) == [0, 1]


async def test_a_forum_gets_a_thread_for_each_question(watch, services):
    services.forum = True
    services.add_question(1, FAULTY, ["java"], title="a_b", age=90)
    services.add_question(2, FAULTY, ["java"], title="x" * 150)
    await watch("--webhook", services.webhook_url)
    assert [message["thread_name"] for message in services.messages] == ["a_b", "x" * 99 + "…"]


async def test_the_webhooks_address_may_name_one_thread(watch, services):
    services.forum = True
    add_questions(services, 2)
    await watch("--webhook", f"{services.webhook_url}?thread_id=5")
    assert [message["thread_id"] for message in services.messages] == ["5", "5"]


@pytest.mark.parametrize(("code", "cause"), [(10003, "thread_id"), (40067, "requires a tag")])
async def test_a_forum_that_takes_no_message_loses_none(watch, services, code, cause):
    add_questions(services, 1)
    services.webhook_script.append(reply(web.json_response({"code": code}, status=400)))
    assert cause in (await watch("--webhook", services.webhook_url)).stderr
    await watch("--webhook", services.webhook_url)
    assert services.delivered() == [0]


async def test_a_post_that_cannot_be_parsed_does_not_end_the_watch(watch, services, caplog):
    services.add_question(1, ">" * 500, ["java"], age=90)
    services.add_question(2, FAULTY, ["java"])
    assert ids((await watch("--jsonl", "-")).stdout) == [2]
    assert "question 1 was passed over: line 1: nested" in caplog.text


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
        ("PRAGMA user_version = 1000", "newer release"),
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
