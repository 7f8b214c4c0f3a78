import re

import pytest
from playwright.sync_api import expect, sync_playwright

from plangrec_apps.examples import load_examples
from plangrec_core import LANGUAGES
from plangrec_core.fences.tagging import find_fences
from tests.apps.web.programs import find_program

EXAMPLES = load_examples(LANGUAGES)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DETECT = "**/v1/detect"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  return !document.querySelector("textarea").dispatchEvent(event);
}"""
COUNT_REQUESTS = """() => {
  const send = window.fetch;
  window.sent = 0;
  window.fetch = (...request) => (window.sent++, send(...request));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(browser, server_url):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server_url)
        expect_answer(page, "No code yet")
        yield page
    assert faults == []
    assert all(url.startswith(server_url) for url in urls)


def expect_answer(page, text):
    expect(page.locator("#answer")).to_have_text(text)


def enter(page, label):
    page.fill("textarea", EXAMPLES[label])
    expect_answer(page, LANGUAGES[label].name)


def choose_file(page, name, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open file").click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": data})


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.evaluate(COUNT_REQUESTS)


def test_typing_is_debounced(page):
    stop_the_clock(page)
    page.keyboard.type("SELECT name FROM users WHERE id = 1;")
    page.clock.run_for(1000)
    expect_answer(page, "SQL")
    assert page.evaluate("window.sent") == 1


def test_with_the_switch_off_only_the_button_predicts(page):
    enter(page, "go")
    stop_the_clock(page)
    page.get_by_role("switch").uncheck()
    page.fill("textarea", EXAMPLES["sql"])
    page.clock.run_for(1000)
    assert page.evaluate("window.sent") == 0
    expect(page.locator("#copy")).to_be_disabled()
    page.get_by_role("button", name="Predict").click()
    expect_answer(page, "SQL")


def test_a_late_response_does_not_overwrite_a_newer_one(page):
    # The first response is handed over, already parsed, only when the test says so.
    page.evaluate("""() => {
      const send = window.fetch;
      window.fetch = async (...request) => {
        window.fetch = send;
        const body = await (await send(...request)).json();
        await new Promise((resolve) => (window.release = resolve));
        return { ok: true, json: async () => body };
      };
    }""")
    page.fill("textarea", EXAMPLES["go"])
    page.wait_for_function("() => Boolean(window.release)")
    enter(page, "sql")
    page.evaluate("() => new Promise((resolve) => (window.release(), setTimeout(resolve)))")
    assert page.inner_text("#answer") == "SQL"


def test_the_reasons_are_in_plain_words(page):
    page.fill("textarea", "x = 1")
    expect_answer(page, "Too short to tell")
    page.fill("textarea", EXAMPLES["text"])
    expect_answer(page, "Not code")
    unsure = {"language": None, "confidence": 0.4, "reason": "uncertain", "candidates": []}
    page.route(DETECT, lambda route: route.fulfill(json=unsure))
    page.fill("textarea", "total = add(a, b)")
    expect_answer(page, "Not sure")
    page.get_by_role("button", name="Clear").click()
    expect_answer(page, "No code yet")


def test_examples_and_sorting(page, detector):
    count = len(detector.languages)
    expect(page.locator("#examples option")).to_have_count(count + 1)
    page.select_option("#examples", label="Rust")
    expect_answer(page, "Rust")
    expect(page.locator("textarea")).to_have_value(EXAMPLES["rust"])
    names = page.locator("tbody th")
    best_first = names.all_inner_texts()
    assert best_first[0] == "Rust"
    page.get_by_role("button", name="Probability").click()
    assert names.all_inner_texts() == best_first[::-1]
    page.get_by_role("button", name="Language").click()
    assert names.all_inner_texts() == sorted(best_first, key=str.lower)
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Language")
    page.get_by_role("button", name="Show all").click()
    expect(names).to_have_count(count)


def test_the_gutter_marks_embedded_code_and_scrolls_with_it(page):
    page.fill("textarea", "\n" * 300 + EXAMPLES["html"])
    expect_answer(page, "HTML")
    page.locator("textarea").evaluate("area => area.scrollTo(0, 300 * 22)")
    row = page.locator(".row.embedded", has_text="CSS")
    expect(row.locator(".number")).to_have_text("306")
    line_top = page.locator("textarea").evaluate(
        "area => area.getBoundingClientRect().top + 10 + 305 * 22 - area.scrollTop"
    )
    assert row.bounding_box()["y"] == pytest.approx(line_top, abs=1)
    expect(page.locator("#legend li")).to_have_text(["HTML", "CSS", "JavaScript"])
    assert page.locator(".row").count() < 50


@pytest.mark.parametrize("clipboard_api", [True, False])
def test_copied_markdown_is_one_tagged_block(page, clipboard_api):
    code = EXAMPLES["python"] + 'USAGE = """\n```\nwords\n```\n"""'
    page.evaluate("async () => await (window.board = navigator.clipboard).writeText('')")
    if not clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    page.fill("textarea", code)
    page.get_by_role("button", name="Copy as tagged Markdown").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    [fence] = find_fences(page.evaluate("window.board.readText()"))
    assert (fence.info, fence.code) == ("python", code + "\n")


def test_files_as_people_save_them(page):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        choose_file(page, "a.txt", (mark + EXAMPLES["go"]).replace("\n", "\r\n").encode(encoding))
        expect_answer(page, "Go")
        expect(page.locator("textarea")).to_have_value(EXAMPLES["go"])
        enter(page, "sql")
    choose_file(page, "logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    expect(page.get_by_role("alert")).to_contain_text("logo.png is binary data")
    expect(page.locator("textarea")).to_have_value(EXAMPLES["sql"])


def test_a_dropped_file_that_is_too_long_is_cut_with_a_notice(page):
    text = EXAMPLES["go"] + ("// " + "a" * 1000 + "\n") * 2000
    assert page.evaluate(DROP, ["big.go", text]), "the browser would have left the page"
    expect_answer(page, "Go")
    expect(page.locator("#notice")).to_have_text("Only the first 2 MB of big.go is shown.")


def test_markup_stays_text(page):
    markup = '</textarea><b id="made">bold</b>'
    page.fill("textarea", markup + EXAMPLES["html"])
    expect_answer(page, "HTML")
    page.evaluate(DROP, [markup, "\0"])
    expect(page.get_by_role("alert")).to_contain_text(markup)
    assert page.locator("#made").count() == 0


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda route: route.abort(), "does not answer"),
        (lambda route: route.fulfill(status=503, json={"error": "too much work"}), "too much work"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "HTTP 502"),
    ],
)
def test_an_error_replaces_the_answer_until_the_next_success(page, failure, message):
    enter(page, "go")
    page.route(DETECT, failure, times=1)
    page.fill("textarea", EXAMPLES["sql"])
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.locator("#answer")).to_be_hidden()
    page.keyboard.press("Control+Enter")
    expect_answer(page, "SQL")
    expect(page.get_by_role("alert")).to_be_empty()


def test_the_keyboard_reaches_every_control(page):
    enter(page, "go")
    page.get_by_role("link", name="API").focus()
    reached = []
    for _ in range(10):
        page.keyboard.press("Tab")
        reached.append(
            page.evaluate("(({id, innerText}) => id || innerText)(document.activeElement)")
        )
    controls = "examples,open,clear,,live,predict,Language,Probability,copy,more"
    assert reached == controls.split(",")


def test_it_fits_a_phone_and_follows_dark_mode(page):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour)))

    page.set_viewport_size({"width": 320, "height": 640})
    enter(page, "html")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator("textarea").bounding_box()["width"] > 240
    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
