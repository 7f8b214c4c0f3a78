"""A language that is added by a row and repositories alone works everywhere.

The table is read at import, so the commands run in another process, on a copy of the core.
"""

import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import plangrec_core
from tests.training.tiny_corpus import TEMPLATES, program, publish

ROW = r"""
[tide]
name = "Tide"
extensions = [".tide"]
fence_tags = { github = "tide", discord = "tide", stackoverflow = "lang-tide" }
question_tag = "tide-lang"
line_comments = ["~~"]
proof = ['(?:ebb|flow) @\w']
"""
TIDE = {"tide": ["ebb @{a} ~> [{b}|{n}] !!", "flow @{a} <~ {b}^{n} ??"]}
CODE = program("tide", Random(0), TIDE)
FENCED = f"Why does this fail?\n\n```\n{CODE}```\n"
FILES = {
    "page.md": FENCED,
    "post.md": FENCED,
    "tree/right.tide": CODE,
    "tree/wrong.py": CODE,
    "tree/wrong.tide": program("py", Random(0)),
    # This model lacks Objective-C, whose syntax in a header the scan otherwise looks for.
    "tree/view.h": "@interface View : NSObject\n@property int width;\n@end\n" * 3,
}


def use_everything(work):
    """Train, run each front end, and return what it printed. This runs in the other process."""
    from tests.training.steps import run_all

    trained = run_all(work)
    assert trained.exit_code == 0, trained.output
    model = f"--model={work / 'runs/default/bundle'}"
    cli, discord, stackoverflow = (
        import_module(f"plangrec_{name}").main
        for name in ("apps.cli.main", "bots.discord.cli", "bots.stackoverflow.cli")
    )
    commands = {
        "detect": (cli, ["detect", model, "--json", "--text", CODE]),
        "fences": (cli, ["fences", model, "--fix", "--min-confidence=0.9", work / "page.md"]),
        "scan": (cli, ["scan", model, "--format=json", work / "tree"]),
        "discord": (discord, [model, "preview"]),
        "stackoverflow": (
            stackoverflow,
            ["check", model, "--json", "--tags=python", "--file", work / "post.md"],
        ),
    }
    return {
        name: CliRunner()
        .invoke(main, list(map(str, arguments)), FENCED, catch_exceptions=False)
        .stdout
        for name, (main, arguments) in commands.items()
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A workspace whose corpus and dataset were built before the row was added."""
    from tests.training.steps import train

    folder = tmp_path_factory.mktemp("tide")
    (folder / "manifest.tsv").write_text(publish(folder / "remote", TEMPLATES | TIDE))
    places = ["--work", folder, "--manifest", folder / "manifest.tsv"]
    assert train("corpus", *places, "--remote", folder / "remote", "--jobs=1").exit_code == 0
    assert train("dataset", *places).exit_code == 0
    core = shutil.copytree(Path(plangrec_core.__file__).parent, folder / "copy/plangrec_core")
    with (core / "languages.toml").open("a") as table:
        table.write(ROW)
    (folder / "tree").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    paths = [folder / "copy", Path(__file__).parents[2]]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    subprocess.run([sys.executable, __file__, folder], env=environment, cwd=folder, check=True)
    return json.loads((folder / "printed.json").read_text())


def test_detect_names_it(printed):
    assert json.loads(printed["detect"])["language"] == "tide"


def test_fences_tags_it(printed, folder):
    assert (folder / "page.md").read_text() == FENCED.replace("```", "```tide", 1)


def test_the_scan_judges_its_files_and_finds_it_in_others(printed):
    findings = json.loads(printed["scan"])["findings"]
    found = {Path(one["path"]).name: one["detected"] for one in findings}
    assert found == {"wrong.py": "tide", "wrong.tide": "python"}


def test_the_discord_bot_colours_it(printed):
    assert "**Tide**" in printed["discord"]
    assert "```tide\n" in printed["discord"]


def test_the_stack_overflow_bot_suggests_its_tag(printed):
    review = json.loads(printed["stackoverflow"])
    assert review["suggested_tags"] == ["tide-lang"]


if __name__ == "__main__":
    work = Path(sys.argv[1])
    (work / "printed.json").write_text(json.dumps(use_everything(work)))
