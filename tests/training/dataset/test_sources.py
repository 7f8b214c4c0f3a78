"""What the corpus takes from files, notebooks and Sphinx pages, and what it makes of them."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plangrec_training.corpus.documents import (
    Document,
    from_markdown,
    from_notebook,
    from_restructured_text,
)
from plangrec_training.corpus.grammars import parses_as
from plangrec_training.dataset.augment.pasted_forms import pasted_forms
from plangrec_training.dataset.augment.superset_forms import superset_lines, with_a_decisive_line
from plangrec_training.dataset.taught_lines import labelled_lines, taught_label
from tests.samples import GO, PYTHON

SPHINX_PAGE = """Use it so:

.. code-block:: ruby
   :linenos:

   def area(r)
     r * r

   end

That is all.

- In a list:

  .. code:: sh

     make all
"""


def notebook(*cells):
    return json.dumps({"metadata": {"language_info": {"name": "python"}}, "cells": cells})


def code_cell(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_grammar_accepts_its_language_and_rejects_another(ending):
    assert parses_as("go", "a.go", GO.replace("\n", ending)) is True
    assert parses_as("go", "a.go", PYTHON.replace("\n", ending)) is False


def test_markup_in_typescript_needs_its_extension():
    component = "export const Hello = () => <p className='a'>Hello there, {name}!</p>;"
    assert parses_as("typescript", "a.TSX", component) is True
    assert parses_as("typescript", "a.ts", component) is False


@pytest.mark.parametrize(
    ("label", "path"), [("vbnet", "a.vb"), ("sql", "a.sql"), ("fortran", "a.F"), ("other", "a.el")]
)
def test_no_verdict_without_a_grammar_that_fits(label, path):
    assert parses_as(label, path, PYTHON) is None


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_sphinx_page_gives_its_code_blocks(ending):
    found = from_restructured_text("a.rst", SPHINX_PAGE.replace("\n", ending))
    assert [(block.label, block.text) for block in found] == [
        ("ruby", "def area(r)\n  r * r\n\nend"),
        ("shell", "make all"),
    ]


def test_a_notebook_gives_code_and_printed_text():
    text = notebook(
        {"cell_type": "markdown", "source": ["# Title"]},
        code_cell(["a = 1\n", "show(a)"], {"text": ["one 1\n", "two 2\n"]}),
        code_cell("%%bash\nls"),
        code_cell("a", {"data": {"text/plain": ["[1,\n", " 2]"]}}),
        code_cell("b", {"traceback": ["\x1b[31mNameError\x1b[0m", "no b"]}),
    )
    assert [(found.label, found.text.strip()) for found in from_notebook("a.ipynb", text)] == [
        ("python", "a = 1\nshow(a)"),
        ("text", "one 1\ntwo 2"),
        ("python", "a"),
        ("python", "b"),
        ("text", "NameError\nno b"),
    ]


@given(st.integers(0, 100), st.sampled_from(["", "null", "[]", "7"]))
def test_a_damaged_notebook_gives_nothing(cut, ending):
    assert from_notebook("a.ipynb", notebook(code_cell("a = 1"))[:cut] + ending) == []


def test_printed_json_is_not_taught_as_text():
    page = '```console\n$ curl localhost\n{"up": true}\n```\n'
    assert [found.label for found in from_markdown("a.md", page)] == ["shell"]


def test_the_html_around_php_is_taught_as_html():
    page = Document("php", "file", "", "<ul>\n<?php echo $a; ?>\n</ul>")
    assert [label for label, _ in labelled_lines(page)] == ["html", "php", "html"]


def test_only_outermost_lines_go_behind_a_prompt():
    scripts = [Document("julia", "file", "", "function area(r)\n    return r * r\nend")] * 24
    assert {form.text for form in pasted_forms(scripts, 0)} == {"julia> function area(r)"}


def test_long_lines_are_also_taught_cut_off():
    line = "fmt.Println(" + "first, second, " * 6 + ")"
    [form] = pasted_forms([Document("go", "file", "", line)] * 60, 0)
    assert line.startswith(form.text.removesuffix("..."))
    assert len(form.text) < len(line)


def test_a_python_clause_is_also_taught_on_one_line():
    source = Document("python", "file", "", "for row in rows:\n    print(row)\n")
    assert [form.text for form in pasted_forms([source], 0)] == ["for row in rows: print(row)"]


def test_cmdlets_are_also_taught_as_they_are_typed():
    line = "$jobs = Get-Job -Name 'backup' -Newest $count | Stop-Job -PassThru"
    scripts = [Document("powershell", "file", "", line)] * 10
    assert {form.text for form in pasted_forms(scripts, 0)} >= {
        "Get-Job backup | Stop-Job",
        "get-job backup | stop-job",
    }


def test_a_plain_command_in_a_recipe_is_not_taught_as_make():
    lines = ["include rules.mk", "tidy: docs", "mix deps.get --all", "$(RM) *.o"]
    taught = labelled_lines(Document("makefile", "file", "", "\n".join(lines)))
    assert [line for _, line in taught] == [lines[0], lines[1], lines[3]]


@pytest.mark.parametrize(
    ("label", "line", "is_taught"),
    [
        ("html", "Drop your files here, or choose them below.", False),
        ("latex", "which follows from the lemma that we proved", False),
        ("gherkin", "When I open the list of my orders", True),
        ("text", "Drop your files here, or choose them below.", True),
        ("batch", "echo Copying the files to your disk", True),
        ("lua", "if not ready then return false end", True),
    ],
)
def test_a_sentence_is_no_example_of_the_language_around_it(label, line, is_taught):
    assert bool(list(labelled_lines(Document(label, "file", "", line)))) == is_taught


def test_a_changed_line_is_taught_as_the_superset():
    source = Document("c", "file", "", "cell = (struct cell *) malloc(sizeof(struct cell));")
    [changed] = superset_lines([source], 0)
    assert list(labelled_lines(changed)) == [("cpp", "cell = new cell;")]


def test_one_line_of_a_snippet_is_made_decisive():
    lines = ["// NULL ends the list", "last->next = NULL;", "count++;"]
    changed = with_a_decisive_line(lines, "c", Random(0))
    assert changed == [lines[0], "last->next = nullptr;", lines[2]]
    assert with_a_decisive_line(["count++;"], "javascript", Random(0)) is None


def test_a_fence_of_commands_is_shell_whatever_its_tag():
    assert taught_label(Document("javascript", "fence", "", "npm install left-pad")) == "shell"
    assert taught_label(Document("javascript", "fence", "", "run(npm)")) == "javascript"
    assert taught_label(Document("text", "derived", "", "npm ERR! code ENOENT")) == "text"


def test_what_a_command_printed_is_not_taught_as_shell():
    output = "fatal: not a git repository\nnpm ERR! code ENOENT"
    assert taught_label(Document("shell", "fence", "", output)) == "text"
    session = Document("shell", "fence", "", f"git status --short\n{output}")
    assert list(labelled_lines(session)) == [("shell", "git status --short")]


@pytest.mark.parametrize(("label", "line"), [("sql", "+----+---+"), ("cmake", "src/main.c")])
def test_results_and_file_names_are_not_taught_as_code(label, line):
    assert not list(labelled_lines(Document(label, "file", "", line)))


def test_a_template_is_taught_only_by_its_own_syntax():
    template = Document("jinja", "file", "", "hosts:\n{% for host in web %}\n<!-- a note -->")
    assert list(labelled_lines(template)) == [("jinja", "{% for host in web %}")]
    assert list(labelled_lines(template._replace(text="port: 8080"))) == []


def test_a_pages_subject_settles_a_relatives_tag():
    page = "```vb\nSet book = ActiveWorkbook\n```\n\n```sql\nSELECT 1\n```\n"
    assert [found.label for found in from_markdown("", page, "vba")] == ["vba", "sql"]
    assert [found.label for found in from_markdown("", page)] == ["vbnet", "sql"]
