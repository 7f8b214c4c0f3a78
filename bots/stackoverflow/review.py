"""From a post to the edits that it needs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from plangrec_core import Detector
from plangrec_core.languages import TEXT, describe, family_of

from .languages.evidence import Evidence, weigh
from .languages.retagging import Retagging, retag
from .languages.tags import MAX_TAGS, TagLanguages, fence_label, read_tags
from .markdown.blocks import parse, with_labels
from .posts import Post

NO_HIGHLIGHTING = "none"


class Finding(NamedTuple):
    """One thing to tell an editor. A block's finding has its line and the label to give it."""

    kind: str
    message: str
    line: int | None = None
    label: str | None = None


@dataclass(frozen=True)
class Review:
    """All that the bot has to say about a post."""

    post: Post
    suggested_tags: list[str]
    contradicted_tags: list[str]
    findings: list[Finding]
    blocks: list[tuple[Evidence, Finding | None]]
    markdown: str
    """The post with the suggested labels in place."""

    def to_dict(self) -> dict[str, Any]:
        """Return the form that `--json` and `--jsonl` give."""
        return {
            "site": self.post.site,
            "id": self.post.id,
            "link": self.post.link,
            "title": self.post.title,
            "tags": list(self.post.tags),
            "suggested_tags": self.suggested_tags,
            "contradicted_tags": self.contradicted_tags,
            "findings": [finding._asdict() for finding in self.findings],
            "blocks": [
                {
                    "line": item.block.line,
                    "kind": item.block.kind,
                    "label": item.block.label,
                    "suggested_label": finding and finding.label,
                    **item.detection.to_dict(),
                }
                for item, finding in self.blocks
            ],
            "markdown": self.markdown,
        }


def review(post: Post, detector: Detector) -> Review:
    """Judge a post's blocks and tags."""
    tags = read_tags(post.tags, detector.languages)
    found, prose = parse(post.markdown)
    evidence = weigh(found, tags.expected, detector)
    if tags.unknown:
        return Review(post, [], [], [], [(item, None) for item in evidence], post.markdown)

    change = retag(post, prose, tags, evidence)
    added = _question_tags(change.language) if change and change.missing else []
    removed = _question_tags(*change.contradicted) if change else []
    findings = _tag_findings(post, change) if change else []
    retagged = read_tags({*post.tags, *added}.difference(removed), detector.languages)
    blocks = [(item, _block_finding(item, post, tags, retagged)) for item in evidence]
    findings += [finding for _, finding in blocks if finding]
    labels = [(item.block, finding.label) for item, finding in blocks if finding and finding.label]
    return Review(post, added, removed, findings, blocks, with_labels(post.markdown, labels))


def _question_tags(*languages: str) -> list[str]:
    return [str(describe(language).question_tag) for language in languages]


def _tag_findings(post: Post, change: Retagging) -> list[Finding]:
    main = describe(change.language)
    findings = [
        Finding("contradicted_tag", f"remove the tag [{tag}]: the code is {main.name}")
        for tag in _question_tags(*change.contradicted)
    ]
    if change.missing:
        message = f"add the tag [{main.question_tag}]: the code is {main.name}"
        if len(post.tags) - len(findings) >= MAX_TAGS:
            message += f" (a question takes {MAX_TAGS} tags, so another must go)"
        findings.append(Finding("missing_tag", message))
    return findings


def _block_finding(
    item: Evidence, post: Post, tags: TagLanguages, retagged: TagLanguages
) -> Finding | None:
    language, line = item.language, item.block.line
    if language is None or item.supporting or not item.block.editable:
        return None
    if language == TEXT:
        if not (tags.highlighted or retagged.highlighted):
            return None
        message = f"line {line}: label the block {NO_HIGHLIGHTING}: it is output, not code"
        return Finding("output", message, line, NO_HIGHLIGHTING)

    # A relative's highlighter will do, unless its tag is on the way out.
    kept = tags.expected & retagged.expected
    if family_of(language) in map(family_of, kept):
        return None
    embedded = any(language in describe(host).embeds for host in retagged.expected)
    if not (item.certain or embedded or language in retagged.expected):
        return None
    label = fence_label(language)
    if len(tags.highlighted) > 1:
        fault = "the site will guess its language"
    elif tags.highlighted:
        fault = f"it will be highlighted as {describe(min(tags.highlighted)).name}"
    elif label and post.on_stack_overflow:
        fault = "no tag is known to highlight it"
    else:
        return None
    label = label or NO_HIGHLIGHTING
    message = f"line {line}: label the block {label}: it is {describe(language).name}, but {fault}"
    return Finding("highlighting", message, line, label)
