"""How long the Stack Overflow bot takes to check 100 fetched posts.

python -m benchmarks.stackoverflow_speed
"""

import asyncio
import inspect
import random
import statistics
import time

import click

from plangrec_bots.stackoverflow.online.api import PAGE_SIZE, Api, open_session
from plangrec_bots.stackoverflow.online.pacing import Clock, Pacer
from plangrec_bots.stackoverflow.posts import STACK_OVERFLOW, Post
from plangrec_bots.stackoverflow.review import review
from plangrec_core import Detector
from tests.bots.stackoverflow import samples
from tests.bots.stackoverflow.services import Services

ROUNDS = 7

_PROSE = "I expected one row for each customer, but the `orders` column is **empty**. " * 4 + "\n"


async def fetch_posts() -> list[Post]:
    """Serve a page of questions from loopback, each with prose and four blocks, and fetch it."""
    source = inspect.getsource(statistics).splitlines(keepends=True)
    chance = random.Random(0)
    async with Services().running() as services, open_session() as session:
        for number in range(PAGE_SIZE):
            start = chance.randrange(len(source) - 40)
            markdown = samples.post(
                _PROSE,
                samples.fenced("".join(source[start : start + 40])),
                _PROSE,
                samples.indented(chance.choice([samples.SQL, samples.JAVASCRIPT, samples.CPP])),
                samples.fenced(chance.choice([samples.JSON, samples.INSTALL])),
                samples.fenced(samples.OUTPUT),
            )
            tag = chance.choice(["python", "pandas", "java", "csv"])
            services.add_question(number, markdown, [tag, "performance"])
        api = Api(session, services.url, None, Pacer(Clock()))
        pages = api.questions_since(STACK_OVERFLOW, "performance", 0)
        return [post async for page in pages for post in page]


@click.command(help=__doc__)
def main() -> None:
    posts = asyncio.run(fetch_posts())
    detector = Detector("cpu")
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        reports = [review(post, detector).to_dict() for post in posts]
        times.append(time.perf_counter() - start)
    median = statistics.median(times)
    blocks = sum(len(report["blocks"]) for report in reports)
    characters = sum(len(post.markdown) for post in posts)
    click.echo(f"{len(posts)} posts, {blocks} blocks, {characters:,} characters")
    click.echo(f"median of {ROUNDS}: {median:.2f} s (from {min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    main()
