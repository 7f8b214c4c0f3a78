"""`plangrec-train crawl`."""

import os
from pathlib import Path

import click

from plangrec_core.frontends.extras import require_extra
from plangrec_core.languages import TEXT, Language, whole_table


def _language(name: str) -> Language:
    language = whole_table().by_name(name)
    if language is None or language.id == TEXT:
        raise click.BadParameter(f"{name!r} is not a language in languages.toml")
    return language


def _address(url: str) -> str:
    if not url.startswith(("https://", "http://")):
        raise click.BadParameter("must start with https:// or http://")
    return url


@click.command()
@click.argument("languages", nargs=-1, required=True, type=_language)
@click.option(
    "--manifest",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="Gets the new rows; made if it is missing.",
)
@click.option(
    "--count",
    type=click.IntRange(1),
    default=10,
    help="Repositories for each language, counting those of earlier crawls.",
)
@click.option("--min-stars", type=click.IntRange(0), default=10, help="Skips the less known.")
@click.option("--max-megabytes", type=click.IntRange(1), default=500, help="Skips larger ones.")
@click.option(
    "--api-url",
    type=_address,
    metavar="URL",
    default="https://api.github.com",
    envvar="GITHUB_API_URL",
    show_envvar=True,
    help="GitHub's REST API.",
)
@click.option("--pause", type=click.FloatRange(0), default=2.0, help="Seconds between requests.")
def crawl(
    languages: tuple[Language, ...],
    manifest: Path,
    count: int,
    min_stars: int,
    max_megabytes: int,
    api_url: str,
    pause: float,
) -> None:
    """Add GitHub's openly licensed repositories in LANGUAGES to a manifest, and print them.

    A token in GITHUB_TOKEN raises the rate limits. It needs no permission.
    """
    require_extra("train", "github")
    from .api import Api
    from .crawl import Crawler

    api = Api(api_url, os.environ.get("GITHUB_TOKEN", "").strip(), pause)
    crawler = Crawler(api, manifest, min_stars, max_megabytes)
    for language in languages:
        for row in crawler.crawl(language, count):
            click.echo(f"{row.name}\t{row.commit}\t{row.licence}")
        added = crawler.added(language)
        shortfall = "; GitHub has no more that qualify" if added < count else ""
        click.echo(f"{language.name}: {added} of {count} repositories{shortfall}", err=True)
