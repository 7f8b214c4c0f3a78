"""A post, and the links that name one."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from .errors import BotError

STACK_OVERFLOW = "stackoverflow"

_HOST = re.compile(
    r"(?:www\.)?(?:(?P<network>[a-z0-9-]+(?:\.[a-z0-9-]+)?)\.stackexchange\.com"
    r"|(?P<own>(?:[a-z]+\.){0,2}(?:stackoverflow|serverfault|superuser|askubuntu|stackapps))\.com"
    r"|(?P<whole>(?:meta\.)?mathoverflow\.net))"
)
_ID = "[0-9]{1,10}"
_PATH = re.compile(
    rf"/(?:questions/{_ID}/[^/]+/(?P<answer>{_ID})"
    rf"|(?P<kind>questions|q|answers|a|posts|revisions)/(?P<id>{_ID}))(?:/|$)",
    re.IGNORECASE,
)
_FRAGMENT = re.compile(rf"(?:answer-|comment[0-9]+_)?({_ID})")


@dataclass(frozen=True)
class Post:
    """A question, an answer or a draft. An answer has its question's tags and title."""

    markdown: str
    tags: tuple[str, ...]
    title: str = ""
    site: str = STACK_OVERFLOW
    is_answer: bool = False
    id: int | None = None
    link: str | None = None
    created: int = 0

    @property
    def on_stack_overflow(self) -> bool:
        """Whether the site is Stack Overflow, in any human language."""
        return self.site.endswith(STACK_OVERFLOW) and "meta" not in self.site.split(".")

    @property
    def may_typeset_formulas(self) -> bool:
        """Whether the site may be one of the many that show LaTeX as mathematics."""
        return not self.on_stack_overflow and self.site != "tex"


class Link(NamedTuple):
    """Where a post is. A site's questions and answers share one series of ids."""

    site: str
    id: int
    likely_answer: bool = False


def site_name(name: str) -> str:
    """Return the API's name for a site that is given by that name or by its host."""
    name = name.strip().lower()
    match = _HOST.fullmatch(name)
    return match[str(match.lastgroup)] if match else name


def parse_link(text: str, default_site: str = STACK_OVERFLOW) -> Link:
    """Read a post's link, or its bare id on `default_site`."""
    text = text.strip().strip("<>")
    if re.fullmatch(_ID, text):
        return Link(default_site, int(text))
    try:
        url = urlsplit(text if "//" in text[:8] else f"//{text}")
    except ValueError:
        url = urlsplit("")
    host, path = url.hostname or "", _PATH.match(url.path)
    if not (_HOST.fullmatch(host) and path):
        raise BotError(
            "that is not a link to a Stack Exchange question or answer; "
            "give one like https://stackoverflow.com/q/123, a post's id, or --file for a draft"
        )
    if path["answer"]:
        return Link(site_name(host), int(path["answer"]), likely_answer=True)
    anchor = _FRAGMENT.fullmatch(url.fragment)
    if anchor and anchor[1] != path["id"]:
        return Link(site_name(host), int(anchor[1]), likely_answer=True)
    return Link(site_name(host), int(path["id"]), path["kind"].lower().startswith("a"))
