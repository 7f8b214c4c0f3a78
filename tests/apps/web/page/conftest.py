import pytest
from playwright.sync_api import expect, sync_playwright

from tests.apps.web.page.visitor import PLAIN_HOST, expect_answer
from tests.apps.web.programs import find_program

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def blank_page(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert faults == []


@pytest.fixture
def page(blank_page, server_url):
    urls = []
    blank_page.on("request", lambda request: urls.append(request.url))
    blank_page.goto(server_url)
    expect_answer(blank_page, "No code yet")
    yield blank_page
    assert all(url.startswith(server_url) for url in urls)
