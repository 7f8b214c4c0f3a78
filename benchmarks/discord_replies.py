"""What the Discord bot answers, on real posts: `python -m benchmarks.discord_replies POSTS`.

POSTS is the folder of posts that training takes. Only those that fit in a message are used.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from plangrec_bots.discord.settings import ServerSettings
from plangrec_bots.discord.text.blocks import count_lines
from plangrec_bots.discord.text.labels import Label
from plangrec_bots.discord.text.reader import Reader
from plangrec_core import Detector
from plangrec_core.batching import BatchingDetector
from plangrec_core.frontends.commands import model_option
from plangrec_core.languages import TEXT, family_of
from plangrec_core.text.lines import with_lf_ends
from plangrec_training.pastes.labels import block_labels, key_of, message_labels
from plangrec_training.pastes.posts import Post, read_posts

LONGEST_MESSAGE = 4000
LEAST_LINES = 5
CHAT_LINES = 5

Tally = dict[str, list[bool]]


class Stretch(NamedTuple):
    """Lines of a message, counted from zero, that should have been a block."""

    lines: range
    answers: tuple[str, ...]
    """Empty if it has no label."""
    has_output: bool = False


def stretches_of(post: Post) -> list[Stretch] | None:
    """Return the code and output in the unformatted post, or None if they are not known."""
    if not post.blocks:
        spans = message_labels().get(key_of(post.unformatted))
        if spans is None:
            return None
        return [Stretch(range(span.start - 1, span.end), (span.label,)) for span in spans]
    stretches, first = [], 0
    for part in post.parts:
        lines = range(first, first := first + with_lf_ends(f"{part.text}\n").count("\n"))
        if part.is_block:
            label = block_labels().get(key_of(part.text))
            stretches.append(Stretch(lines, *label) if label else Stretch(lines, ()))
    return stretches


def answer_to(stretch: Stretch, text: str, labels: Sequence[Label]) -> Label | None:
    """Return the label whose code has most of the stretch, if it has at least half of it."""

    def shared(label: Label) -> int:
        start, end = (text.count("\n", 0, at) for at in label.block.span or (0, -len(text)))
        return len(range(max(start, stretch.lines.start), min(end + 1, stretch.lines.stop)))

    best = max(labels, key=shared, default=None)
    return best if best and 2 * shared(best) >= len(stretch.lines) else None


def chat_messages(posts: Sequence[Post]) -> Iterator[str]:
    """Join lines of IRC, which come one to a post, into longer messages."""
    lines = [post.unformatted for post in posts if post.collection == "irc"]
    return ("\n".join(lines[at : at + CHAT_LINES]) for at in range(0, len(lines), CHAT_LINES))


async def measure(posts: Sequence[Post], detector: Detector) -> Tally:
    """Return the outcomes behind each figure."""
    tally: Tally = defaultdict(list)
    async with BatchingDetector(detector) as queue:
        reader, settings = Reader(queue), ServerSettings()

        async def labels_of(text: str) -> list[Label]:
            return await reader.labels(await reader.blocks(text, settings), settings, (), {})

        async def expect_silence(kind: str, text: str) -> None:
            if count_lines(text) > 1:
                replied = bool(await labels_of(text))
                tally["replies to messages without code: all"].append(replied)
                tally[f"replies to messages without code: {kind}"].append(replied)

        for text in chat_messages(posts):
            await expect_silence("chat", text)
        for post in posts:
            fenced = "\n".join(f"```\n{block.text}\n```" for block in post.blocks)
            if labels := await labels_of(fenced):
                tally["copy kept: fenced"].append(not any(label.secret for label in labels))
            text, stretches = with_lf_ends(post.unformatted), stretches_of(post)
            if stretches is None:
                continue
            if all(stretch.answers == (TEXT,) for stretch in stretches):
                await expect_silence("with output" if stretches else "talk", text)
                continue
            if labels := await labels_of(text):
                tally["copy kept: unfenced"].append(not any(label.secret for label in labels))
            _score_code(tally, text, stretches, labels, detector.languages)
    return tally


def _score_code(
    tally: Tally,
    text: str,
    stretches: Sequence[Stretch],
    labels: Sequence[Label],
    known: Sequence[str],
) -> None:
    lines = text.split("\n")
    for stretch in stretches:
        code = "\n".join(lines[stretch.lines.start : stretch.lines.stop])
        if stretch.answers[:1] in ((), (TEXT,)) or count_lines(code) < LEAST_LINES:
            continue
        label = answer_to(stretch, text, labels)
        tally["blocks answered: all"].append(label is not None)
        if stretch.answers[0] in known and not stretch.has_output:
            tally["blocks answered: known language, no output"].append(label is not None)
        if label:
            right = family_of(label.language) in map(family_of, stretch.answers)
            tally["answers in the right family"].append(right)
            tally["answers with exactly the block's lines"].append(
                label.code.split() == code.split()
            )


@click.command(context_settings={"show_default": True})
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["validation", "test"]), default="validation")
@model_option
def main(folder: Path, split: str, model: Path | None) -> None:
    """Send the posts in FOLDER without their formatting, and count the replies."""
    posts = [
        post
        for post in read_posts(folder)
        if post.split == split and len(post.unformatted) <= LONGEST_MESSAGE
    ]
    for name, outcomes in sorted(asyncio.run(measure(posts, Detector("cpu", model))).items()):
        count, total = sum(outcomes), len(outcomes)
        click.echo(f"{name:<48}{count / total:>7.1%}  {count} of {total}")


if __name__ == "__main__":
    main()
