import re

import pytest

from plangrec_core import InputError
from plangrec_core.files.settings import FenceSettings, nearest_settings

TEMPLATE = '[project]\n{% if cookiecutter.lint %}\ndependencies = ["plangrec"]\n{% endif %}\n'


def settings(path, files):
    return nearest_settings(path, lambda name: files.get(name, "").encode())


def test_the_scans_confidence_is_not_that_of_fences():
    found = settings("a.md", {".plangrec.toml": "version = 1\nmin-confidence = 0.3"})
    assert (found.min_confidence, found.fences) == (0.3, FenceSettings())


def test_a_backward_range_is_read_as_git_reads_it():
    found = settings("a.md", {".plangrec.toml": 'exclude = ["*.[a-Z]"]'})
    assert (found.excludes("x.a"), found.excludes("x.b")) == (True, False)


def test_the_nearest_fences_table_holds():
    table = 'min-confidence = 0.5\nfallback = "text"\ncheck-tags = true\nformat = "json"'
    files = {
        ".plangrec.toml": '[fences]\nfallback = "none"',
        "docs/pyproject.toml": f"[tool.plangrec.fences]\n{table}",
    }
    assert settings("docs/a/b.md", files).fences == FenceSettings(0.5, "text", True, "json")
    assert settings("b.md", files).fences == FenceSettings(fallback="none")


@pytest.mark.parametrize("mention", ["", "[tool.poetry.dependencies]\nplangrec = '*'\n"])
def test_a_templates_pyproject_is_passed_over(mention):
    files = {".plangrec.toml": "min-confidence = 0.3", "t/pyproject.toml": TEMPLATE + mention}
    assert settings("t/a.md", files).min_confidence == 0.3


@pytest.mark.parametrize("ours", ["[tool.plangrec]", '[ tool."plangrec".fences ]'])
def test_a_broken_pyproject_with_our_table_is_an_error(ours):
    with pytest.raises(InputError, match=r"pyproject\.toml: "):
        settings("a.md", {"pyproject.toml": f"{TEMPLATE}{ours}\n"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('exclude = ["src/[a"]', "bad pattern 'src/[a'"),
        ('fallback = "text"', "belongs in the fences table"),
        ("fences = true", "fences must be a table"),
        ("fences.check_tags = true", "did you mean 'check-tags'"),
        ('fences.check-tags = "yes"', "true or false"),
        ('fences.fallback = "a`b"', "one word"),
        ("fences.min-confidence = 90", "from 0 to 1"),
        ('fences.format = "xml"', "one of text"),
    ],
)
def test_a_wrong_setting_is_named(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        settings("a.md", {".plangrec.toml": text})
