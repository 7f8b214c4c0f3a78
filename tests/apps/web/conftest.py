import aiohttp
import pytest

from plangrec_apps.web.server import serving
from tests.apps.web.programs import running_server


@pytest.fixture
async def client(detector):
    async with serving(detector, "127.0.0.1", 0) as url, aiohttp.ClientSession(url) as session:
        yield session


@pytest.fixture(scope="module")
def server_url():
    with running_server() as (_, url):
        yield url
