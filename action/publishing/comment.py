"""The one comment that the Action keeps on a pull request."""

from contextlib import suppress
from functools import cache

from github import Github, GithubException, UnknownObjectException
from github.Issue import Issue
from github.IssueComment import IssueComment

from ..api import asking, is_forbidden, is_rate_limit

MARKER = "<!-- plangrec-report 1 -->"


def keep_comment(client: Github, issue: Issue, body: str, has_findings: bool) -> bool:
    """Update the comment, or add it if there is something to say. Return False if forbidden."""
    body = f"{MARKER}\n{body}"
    with asking("write the comment"):
        try:
            own = _own_comments(client, issue)
            if not own and has_findings:
                issue.create_comment(body)
                # Another run may have added one meanwhile; both keep the oldest.
                own = _own_comments(client, issue)
            if own and own[0].body.strip() != body.strip():
                own[0].edit(body)
            for duplicate in own[1:]:
                with suppress(UnknownObjectException):
                    duplicate.delete()
        except GithubException as error:
            if not is_forbidden(error):
                raise
            return False
    return True


def _own_comments(client: Github, issue: Issue) -> list[IssueComment]:
    @cache
    def token_owner() -> str | None:
        try:
            return client.get_user().login
        except GithubException as error:
            if error.status == 403 and not is_rate_limit(error):
                return None  # A workflow's or an app's token, which writes as a bot.
            raise

    def is_own(comment: IssueComment) -> bool:
        owner = token_owner()
        return comment.user.login == owner if owner else comment.user.type == "Bot"

    return [c for c in issue.get_comments() if c.body.startswith(MARKER) and is_own(c)]
