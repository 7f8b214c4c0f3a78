"""The watcher over hours and days, on a clock that does not really wait."""

from itertools import pairwise

import pytest
from aiohttp import web

from plangrec_bots.stackoverflow.errors import BotError, UnavailableError
from plangrec_bots.stackoverflow.online.api import Api, open_session
from plangrec_bots.stackoverflow.online.pacing import Pacer
from plangrec_bots.stackoverflow.online.state import open_state
from plangrec_bots.stackoverflow.online.watching import Watcher
from plangrec_bots.stackoverflow.online.webhook import Webhook
from tests.bots.stackoverflow import samples as code
from tests.bots.stackoverflow.samples import fenced, post
from tests.bots.stackoverflow.services import (
    KEY,
    WEBHOOK_TOKEN,
    FakeClock,
    Services,
    cut_short,
    error,
    reply,
    throttled,
)

FAULTY = post(fenced(code.JAVASCRIPT))
HOUR = 3600


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
async def services(clock):
    async with Services(clock.now).running() as running:
        yield running


@pytest.fixture
def watch(services, clock, detector, tmp_path):
    """Start a watcher afresh on the one state file: for one poll, or for some seconds."""

    async def start(seconds=None, tags=("java",)):
        with open_state(tmp_path / "state") as state:
            async with open_session() as session:
                api = Api(session, services.url, KEY, Pacer(clock, state.held_until(), state.hold))
                sink = Webhook(session, services.webhook_url, clock)
                first = int(clock.now()) - HOUR
                watcher = Watcher(api, state, sink, detector, clock, "stackoverflow", tags, first)
                if seconds is None:
                    await watcher.poll()
                    return
                clock.end = clock.now() + seconds
                with pytest.raises(TimeoutError):
                    await watcher.run(60)

    return start


def gaps(services):
    return [after["at"] - before["at"] for before, after in pairwise(services.requests)]


async def test_any_tag_will_do_and_a_question_comes_once(watch, services):
    services.add_question(1, FAULTY, ["java"])
    services.add_question(2, FAULTY, ["java", "c#"])
    services.add_question(3, FAULTY, ["c#"])
    services.add_question(4, FAULTY, ["go"])
    services.add_question(5, post(fenced(code.JAVA)), ["java"])
    services.add_question(6, FAULTY, ["java"], age=2 * HOUR)
    await watch(tags=("java", "c#"))
    await watch(tags=("java", "c#"))
    assert services.delivered() == [1, 2, 3]


@pytest.mark.parametrize("seconds_apart", [0, 1])
async def test_every_page_is_read_and_backoff_is_obeyed(watch, services, seconds_apart):
    for number in range(250):
        services.add_question(number, FAULTY, ["java"], age=1000 - number * seconds_apart)
    services.script.append(10)
    await watch()
    assert services.delivered() == list(range(250))
    assert len(services.requests) <= 4
    assert services.violations == []


async def test_a_deletion_between_pages_hides_no_question(watch, services):
    for number in range(102):
        services.add_question(number, FAULTY if number > 98 else "", ["java"], age=1000 - number)

    async def delete_one(request):
        del services.posts["stackoverflow", 0]

    services.script.extend([None, delete_one])
    await watch()
    assert services.delivered() == [99, 100, 101]


async def test_a_question_that_shows_up_late_is_found(watch, services):
    services.add_question(2, FAULTY, ["java"], age=10)
    await watch()
    services.add_question(1, FAULTY, ["java"], age=300)
    await watch()
    assert services.delivered() == [2, 1]
    assert int(services.requests[1]["fromdate"]) > int(services.requests[0]["fromdate"])


async def test_a_failed_first_run_fixes_where_every_tag_starts(watch, services, clock):
    services.add_question(1, FAULTY, ["c#"])
    services.script.append(cut_short)
    with pytest.raises(UnavailableError):
        await watch(tags=("java", "c#"))
    await clock.sleep(5 * HOUR)
    await watch(tags=("java", "c#"))
    assert services.delivered() == [1]


async def test_a_restart_obeys_the_last_backoff(watch, services):
    services.script.append(30)
    await watch()
    await watch()
    assert services.violations == []


async def test_a_restart_does_not_knock_while_throttled(watch, services):
    services.script.append(reply(throttled(HOUR)))
    for message in ("throttled for 60 min", "no request for 60 min"):
        with pytest.raises(UnavailableError, match=message):
            await watch()
    assert len(services.requests) == 1


async def test_outages_and_throttles_are_outlasted(watch, services, caplog):
    services.quota = 10_000
    services.add_question(1, FAULTY, ["java"])
    outage = error(503, "temporarily_unavailable", "maintenance")
    services.script.extend([cut_short, reply(outage), reply(throttled(2000))])
    services.webhook_script.extend([reply(web.Response(status=502)), cut_short])
    await watch(2 * HOUR)
    assert services.delivered() == [1]
    assert gaps(services)[:3] == pytest.approx([60, 120, 2000], abs=1)
    assert min(gaps(services)) >= 60
    assert caplog.text.count("trying again in") == 5
    assert KEY[:5] not in caplog.text
    assert WEBHOOK_TOKEN not in caplog.text


async def test_the_quota_lasts_for_days(watch, services):
    await watch(48 * HOUR, tags=("java", "c", "go"))
    assert services.violations == []
    assert max(gaps(services)) < HOUR


async def test_a_quota_that_others_spent_is_waited_for(watch, services):
    services.quota = 1
    services.add_question(1, FAULTY, ["java"])
    await watch(25 * HOUR)
    assert services.delivered() == [1]
    assert len(services.violations) == 1


async def test_a_refusal_ends_the_watch(watch, services):
    services.script.append(reply(error(400, "bad_parameter", "site")))
    with pytest.raises(BotError, match="bad_parameter"):
        await watch(HOUR)


async def test_discords_rate_limit_is_waited_out(watch, services, clock):
    services.add_question(1, FAULTY, ["java"])
    services.webhook_script.append(reply(web.json_response({"retry_after": 7.5}, status=429)))
    await watch()
    assert services.delivered() == [1]
    assert clock.now() - services.requests[0]["at"] == pytest.approx(7.5)


async def test_a_deleted_webhook_loses_nothing(watch, services):
    services.add_question(1, FAULTY, ["java"])
    services.webhook_script.append(reply(web.json_response({"code": 10015}, status=404)))
    with pytest.raises(BotError, match="webhook was deleted") as raised:
        await watch(HOUR)
    assert WEBHOOK_TOKEN not in str(raised.value)
    await watch()
    assert services.delivered() == [1]


async def test_a_message_that_discord_refuses_is_printed(watch, services, capsys):
    services.add_question(1, FAULTY, ["java"], title="Blocked word")
    services.add_question(2, FAULTY, ["java"])
    services.webhook_script.append(reply(web.json_response({"code": 200000}, status=400)))
    await watch()
    assert services.delivered() == [2]
    assert "Blocked word" in capsys.readouterr().out


async def test_titles_stay_text_on_discord(watch, services):
    services.add_question(1, FAULTY, ["java"], title="@everyone <@1> **a** [b](c) `d`")
    services.add_question(2, FAULTY * 80, ["java"], title="_" * 150)
    await watch()
    assert services.delivered() == [1, 2]
    message = services.messages[0]
    assert message["allowed_mentions"] == {"parse": []}
    assert message["embeds"][0]["title"] == (
        "@\u200beveryone \\<@\u200b1\\> \\*\\*a\\*\\* \\[b\\](c) \\`d\\`"
    )
