"""`plangrec languages`."""

import json
from pathlib import Path

import click

from plangrec_core.frontends.commands import model_option
from plangrec_core.inference.bundle import SHIPPED_MODEL, Bundle
from plangrec_core.languages import OTHER, describe


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Write a JSON array.")
@model_option
def languages(as_json: bool, model: Path | None) -> None:
    """List the language ids, names and extensions."""
    labels = Bundle.load(model or SHIPPED_MODEL).labels
    rows = [describe(label) for label in sorted(labels) if label != OTHER]
    if as_json:
        fields = ("id", "name", "extensions", "aliases", "highlighters")
        click.echo(json.dumps([{field: getattr(row, field) for field in fields} for row in rows]))
    else:
        id_width = max(len(row.id) for row in rows)
        name_width = max(len(row.name) for row in rows)
        for row in rows:
            click.echo(
                f"{row.id:<{id_width}}  {row.name:<{name_width}}  {' '.join(row.extensions)}"
            )
