"""Which revision an event is about, and which of its files it changed.

The API lists at most 300 files of a comparison and 3,000 of a pull request, and the latter for its
newest commit. Comparing two trees has no cap, and is tied to the event's own commits.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from github import GithubException, UnknownObjectException
from github.Repository import Repository

from plangrec_core.scan import Skip

from .api import ApiError, asking
from .inputs import Inputs

PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")

_SHORT_SHA = 7
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_SKIPPED_MODES = {"120000": Skip.SYMLINK, "160000": Skip.SUBMODULE}


class Blob(NamedTuple):
    """A file, link or submodule in a tree."""

    sha: str
    mode: str
    size: int

    @property
    def skip(self) -> Skip | None:
        """None for a regular file."""
        return _SKIPPED_MODES.get(self.mode)


Tree = dict[str, Blob]


@dataclass(frozen=True)
class Change:
    """What to check."""

    description: str
    head: str = ""
    tree: Tree = field(default_factory=dict)
    """Every file of the head."""
    base: str = ""
    before: Tree = field(default_factory=dict)
    """Every file of the base. Empty when the whole tree is checked."""

    @property
    def files(self) -> Tree:
        """The head's files that are new, renamed or modified."""
        return {path: blob for path, blob in self.tree.items() if self.before.get(path) != blob}


def find_change(inputs: Inputs, repository: Repository) -> Change:
    """Return the change that the event stands for, or the whole tree."""
    if inputs.event_name == "push" and inputs.event.get("deleted"):
        return Change("This push deleted its branch or tag.")
    base, head = _revisions(inputs)
    with asking("list the files"):
        tree = _list_commit(repository, head)
        whole = f"Checked the whole tree at {head[:_SHORT_SHA]}"
        if base is None:
            return Change(f"{whole}.", head, tree)
        try:
            comparison = repository.compare(base, head, comparison_commits_per_page=1)
            merge_base = comparison.merge_base_commit.sha
        except GithubException as error:
            # A forced push can leave its old commit unknown, or with no history in common.
            if error.status not in (404, 422):
                raise
            return Change(f"{whole}, since GitHub could not compare it with its base.", head, tree)
        before = _list_commit(repository, merge_base)
    span = f"{merge_base[:_SHORT_SHA]} to {head[:_SHORT_SHA]}"
    return Change(f"Checked the files changed from {span}.", head, tree, merge_base, before)


def _revisions(inputs: Inputs) -> tuple[str | None, str]:
    """Return the base, if there is one, and the head. GITHUB_SHA is not a pull request's head."""
    event = inputs.event
    try:
        match inputs.event_name:
            case name if name in PULL_REQUEST_EVENTS:
                return event["pull_request"]["base"]["sha"], event["pull_request"]["head"]["sha"]
            case "merge_group":
                return event["merge_group"]["base_sha"], event["merge_group"]["head_sha"]
            case "push" if event["before"].strip("0"):
                return event["before"], inputs.sha
            case "push":
                default = event["repository"]["default_branch"]
                is_branch = event["ref"].startswith("refs/heads/")
                is_side_branch = is_branch and event["ref"] != f"refs/heads/{default}"
                return default if is_side_branch else None, inputs.sha
    except (KeyError, TypeError) as error:
        raise ApiError(f"The {inputs.event_name} event's payload lacks {error}.") from error
    return None, inputs.sha


def _list_commit(repository: Repository, sha: str) -> Tree:
    try:
        return dict(_list_tree(repository, sha))
    except UnknownObjectException:
        # GitHub answers for a tree with no files as it does for one that the token may not see.
        if repository.get_git_commit(sha).tree.sha != _EMPTY_TREE:
            raise
        return {}


def _list_tree(repository: Repository, sha: str, folder: str = "") -> Iterator[tuple[str, Blob]]:
    listing = repository.get_git_tree(sha, recursive=True).raw_data
    by_folder = listing["truncated"]
    if by_folder:
        listing = repository.get_git_tree(sha).raw_data
        if listing["truncated"]:
            raise ApiError(f"Could not list the files: GitHub cuts the folder /{folder} short.")
    for item in listing["tree"]:
        if item["type"] != "tree":
            yield folder + item["path"], Blob(item["sha"], item["mode"], item.get("size", 0))
        elif by_folder:
            yield from _list_tree(repository, item["sha"], f"{folder}{item['path']}/")
