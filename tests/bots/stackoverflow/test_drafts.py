"""Drafts with the faults that editors mend most, through the command."""

import json
import shutil
from pathlib import Path

import pytest

DRAFTS = {
    row["expected"]: row
    for row in map(json.loads, Path(__file__).with_name("drafts.jsonl").read_text().splitlines())
}


@pytest.fixture
def check(run):
    async def check_draft(name, *options):
        text, tags = DRAFTS[name]["text"], DRAFTS[name]["tags"]
        result = await run("check", "--file", "-", "--tags", tags, "--json", *options, input=text)
        return json.loads(result.stdout)

    return check_draft


@pytest.mark.parametrize(
    ("name", "kinds", "changes"),
    [
        ("none on traceback", ["output"], {"```\nTraceback": "```none\nTraceback"}),
        ("wrap in fence", ["unformatted"], {"for i": "```\nfor i", 'odd")\n': 'odd")\n```\n'}),
        ("fix fence", ["lookalike_fence"], {"'''": "```"}),
        (
            "wrap first and last line",
            ["unformatted"],
            {"public class": "```\npublic class", "\n}\n": "\n}\n```\n"},
        ),
        (
            "wrap, as the site strips it",
            ["swallowed_html"],
            {"<div": "```\n<div", "</div>\n": "</div>\n```\n"},
        ),
        ("first line is swallowed", ["fence_line"], {"```import": "```\nimport"}),
        ("relabel", ["wrong_label"], {"lang-js": "lang-python"}),
        ("lang-xml", ["highlighting"], {"```\n<TextView": "```lang-xml\n<TextView"}),
        (
            "code block for the traceback",
            ["quoted", "output"],
            {"> Trace": "```none\nTrace", "\n> ": "\n", "KeyError: x\n": "KeyError: x\n```\n"},
        ),
    ],
)
async def test_a_draft_gets_its_edit_and_no_other(check, name, kinds, changes):
    meant = DRAFTS[name]["text"]
    for old, new in changes.items():
        meant = meant.replace(old, new)
    result = await check(name)
    assert [finding["kind"] for finding in result["findings"]] == kinds
    assert result["markdown"] == meant


async def test_a_macro_gets_the_tag_vba_from_a_model_that_knows_it(check, detector, tmp_path):
    bundle = shutil.copytree(detector.model_folder, tmp_path / "model") / "bundle.json"
    if "vba" not in detector.languages:
        assert (await check("add vba"))["findings"] == []
        bundle.write_text(bundle.read_text().replace('"vbnet"', '"vba"'))
    result = await check("add vba", "--model", bundle.parent)
    assert result["suggested_tags"] == ["vba"]
    assert "```lang-vb\nSub Fill()" in result["markdown"]
