"""Training documents rewritten as people paste them: on one line, or behind a prompt."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from plangrec_core.lines import extract, trimmed_lines
from plangrec_core.valid_lines import valid_lines

from .documents import Document

_LINES_PER_DOCUMENT = 3
_MAX_DOCUMENTS_PER_LABEL = 150
_ONE_LINE_LENGTHS = range(15, 300)


def pasted_forms(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """Yield a few one-line documents for some of those given."""
    random = Random(seed)
    for label, rewrite in _REWRITES.items():
        own = [document for document in documents if document.label == label]
        for document in random.sample(own, min(len(own), _MAX_DOCUMENTS_PER_LABEL)):
            forms = [line for line in rewrite(document) if len(line) in _ONE_LINE_LENGTHS]
            for line in random.sample(forms, min(len(forms), _LINES_PER_DOCUMENT)):
                yield Document(label, "derived", document.path, line)


def _json_values(document: Document) -> Iterator[str]:
    try:
        pending: list[Any] = [json.loads(document.text)]
    except (ValueError, RecursionError):
        return
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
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


def _python_prompts(document: Document) -> Iterator[str]:
    if document.kind == "fence" and not extract(document.text).transcript:
        for line in valid_lines(trimmed_lines(document.text), "python"):
            yield f">>> {line}"


_REWRITES: dict[str, Callable[[Document], Iterator[str]]] = {
    "json": _json_values,
    "sql": _sql_statements,
    "css": _css_rules,
    "python": _python_prompts,
}
