import asyncio

import pytest
from click.testing import CliRunner

from plangrec_bots.stackoverflow.cli import main
from tests.bots.stackoverflow.services import Services


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """Keep the developer's own key, webhook and proxy, and the real API, out of the tests."""
    monkeypatch.setenv("STACKEXCHANGE_API_URL", "http://127.0.0.1")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("STACKEXCHANGE_KEY", raising=False)
    monkeypatch.delenv("PLANGREC_DISCORD_WEBHOOK", raising=False)


@pytest.fixture
async def services(_only_loopback, monkeypatch):
    async with Services().running() as running:
        monkeypatch.setenv("STACKEXCHANGE_API_URL", running.url)
        yield running


@pytest.fixture
def run(services):
    """Run the command in a thread, so that the test's loop can serve its requests."""

    def invoke(*arguments, **options):
        words = list(map(str, arguments))
        return asyncio.to_thread(CliRunner().invoke, main, words, catch_exceptions=False, **options)

    return invoke
