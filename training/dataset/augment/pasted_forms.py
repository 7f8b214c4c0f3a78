"""Training documents rewritten as people paste them: one line, cut, lowered or behind a prompt."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from plangrec_core.languages import TEXT, describe
from plangrec_core.text.lines import extract

from ...corpus.documents import Document
from ...corpus.teaching import teaching

_LINES_PER_DOCUMENT = 3
_MAX_DOCUMENTS_PER_LABEL = 150
_ONE_LINE_LENGTHS = range(10, 300)
_DOCUMENTS_PER_PROMPT = 12
_DOCUMENTS_PER_CUT = 60
_LOWERED_SHARE_OF_FILES = 0.15
_LOWERED_SHARE_OF_EXCERPTS = 0.5
_CUT_LENGTH = 44

# Its name, and its first argument if that is a plain word.
_CMDLET = re.compile(r"""([A-Z][a-z]+-[A-Z]\w+)(?: +(?:-\w+ +)?["']?([\w.][\w.*\\:]*))?""")

_Rewrite = Callable[[Document], Iterator[str]]


def pasted_forms(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """Yield a few short documents for some of those given."""
    random = Random(seed)
    by_label: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        by_label[document.label].append(document)
    for label, own in by_label.items():
        one_liners: list[Document] = []
        if label in _ONE_LINE_FORMS:
            one_liners += _rewritten(own, _ONE_LINE_FORMS[label], _MAX_DOCUMENTS_PER_LABEL, random)
        yield from one_liners
        # The core takes `$` and `>>>` off a transcript. Other prompts reach the model, as evidence.
        if prompts := teaching(label).prompts:
            prompted = partial(_behind_prompt, prompt=random.choice(prompts))
            yield from _rewritten(own, prompted, len(own) // _DOCUMENTS_PER_PROMPT, random)
        if describe(label).ignores_case:
            yield from _lowered(own + one_liners, random)
        if label != TEXT:
            yield from _rewritten(own, _cut_lines, len(own) // _DOCUMENTS_PER_CUT, random)


def _rewritten(
    own: list[Document], rewrite: _Rewrite, count: int, random: Random
) -> Iterator[Document]:
    for document in random.sample(own, min(len(own), count, _MAX_DOCUMENTS_PER_LABEL)):
        forms = [line for line in rewrite(document) if len(line) in _ONE_LINE_LENGTHS]
        for line in random.sample(forms, min(len(forms), _LINES_PER_DOCUMENT)):
            yield Document(document.label, "derived", document.path, line)


def _json_values(document: Document) -> Iterator[str]:
    try:
        pending: list[Any] = [json.loads(document.text)]
    except (ValueError, RecursionError):
        return
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
            if value and isinstance(value[0], dict):
                yield json.dumps(value[:2])
        elif isinstance(value, dict):
            pending += value.values()
            yield json.dumps(value, separators=(", ", ": ") if len(pending) % 3 else (",", ":"))


def _sql_statements(document: Document) -> Iterator[str]:
    for statement in re.sub(r"--.*", "", document.text).split(";"):
        if re.match(r"(?i)\s*(select|insert|update|delete|create table|alter table) ", statement):
            yield " ".join(statement.split()) + ";"


def _css_rules(document: Document) -> Iterator[str]:
    for rule in re.findall(r"(?m)^[\w.#].{0,80}\{[^{}/]{1,300}\}", document.text):
        yield " ".join(rule.split())


def _python_clauses(document: Document) -> Iterator[str]:
    clauses = r"(?m)^ *((?:for|if|while|with) .{1,60}:)\n +(\w.{0,60}[\w)\]])$"
    yield from map(" ".join, re.findall(clauses, document.text))


def _typed_cmdlets(document: Document) -> Iterator[str]:
    """Scripts spell out the options and variables that people leave out at a prompt."""
    for line in document.valid_lines():
        if start := re.match(r"(?:\$\w+ = )?([A-Z][a-z]+-[A-Z].*)", line):
            stages = filter(None, map(_CMDLET.match, start[1].split(" | ")))
            yield " | ".join(" ".join(filter(None, stage.groups())) for stage in stages)


def _behind_prompt(document: Document, prompt: str) -> Iterator[str]:
    if not extract(document.text).transcript:
        # What is indented in a script is not typed at a prompt.
        outermost = set(document.text.split("\n"))
        yield from (prompt + line for line in document.valid_lines() if line in outermost)


def _lowered(own: list[Document], random: Random) -> Iterator[Document]:
    """Projects keep to a language's usual capitals, and people who type it quickly do not."""
    for document in own:
        share = _LOWERED_SHARE_OF_FILES if document.kind == "file" else _LOWERED_SHARE_OF_EXCERPTS
        lines = [line for line in document.valid_lines() if random.random() < share]
        if lines:
            yield Document(document.label, "derived", document.path, "\n".join(lines).lower())


def _cut_lines(document: Document) -> Iterator[str]:
    for line in document.valid_lines():
        if len(line) > _CUT_LENGTH + 10:
            yield line[:_CUT_LENGTH] + ("..." if len(line) % 2 else "")


_ONE_LINE_FORMS: dict[str, _Rewrite] = {
    "json": _json_values,
    "sql": _sql_statements,
    "css": _css_rules,
    "python": _python_clauses,
    "powershell": _typed_cmdlets,
}
