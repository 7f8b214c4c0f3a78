import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_bots.stackoverflow.errors import BotError
from plangrec_bots.stackoverflow.posts import parse_link


@pytest.mark.parametrize(
    ("text", "number", "answer"),
    [
        ("123", 123, False),
        ("https://stackoverflow.com/questions/123", 123, False),
        ("https://stackoverflow.com/questions/123/", 123, False),
        ("https://stackoverflow.com/questions/123/why-2?noredirect=1&lq=1", 123, False),
        ("https://stackoverflow.com/questions/123/404", 123, False),
        ("https://stackoverflow.com/questions/123/why#comment77_123", 123, False),
        ("http://www.StackOverflow.com/q/123/999", 123, False),
        ("stackoverflow.com/q/123", 123, False),
        (" <https://stackoverflow.com/q/123>\n", 123, False),
        ("https://stackoverflow.com/posts/123/edit", 123, False),
        ("https://stackoverflow.com/revisions/123/2", 123, False),
        ("https://stackoverflow.com/a/456/999", 456, True),
        ("https://stackoverflow.com/answers/456", 456, True),
        ("https://stackoverflow.com/questions/123/why/456#456", 456, True),
        ("https://stackoverflow.com/questions/123/why/456?r=Saves", 456, True),
        ("https://stackoverflow.com/questions/123/why#456", 456, True),
        ("https://stackoverflow.com/questions/123/why#answer-456", 456, True),
        ("https://stackoverflow.com/questions/123/why#comment77_456", 456, True),
    ],
)
def test_usual_forms(text, number, answer):
    assert parse_link(text) == ("stackoverflow", number, answer)


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("unix.stackexchange.com", "unix"),
        ("unix.meta.stackexchange.com", "unix.meta"),
        ("meta.stackexchange.com", "meta"),
        ("ru.stackoverflow.com", "ru.stackoverflow"),
        ("meta.stackoverflow.com", "meta.stackoverflow"),
        ("superuser.com", "superuser"),
        ("www.askubuntu.com", "askubuntu"),
        ("mathoverflow.net", "mathoverflow.net"),
    ],
)
def test_a_link_names_its_site(host, site):
    assert parse_link(f"https://{host}/q/5", "serverfault").site == site


@pytest.mark.parametrize(
    "text",
    [
        "",
        "post.md",
        "１２３",
        "9" * 5000,
        "https://[",
        "https://stackoverflow.com/questions/tagged/python",
        "https://stackoverflow.com/users/123/name",
        "https://stackoverflow.com/q/123abc",
        "https://stackoverflow.com.example.org/q/123",
        "https://notstackoverflow.com/q/123",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(BotError, match="not a link"):
        parse_link(text)


@given(st.text("/#?0123456789aq", max_size=20))
def test_any_path_gives_an_id_that_it_holds_or_a_refusal(path):
    try:
        link = parse_link(f"https://superuser.com/q/{path}")
    except BotError:
        return
    assert link.site == "superuser"
    assert str(link.id) in path
