import pytest

from plangrec_core.fences.finding import find_fences
from plangrec_core.fences.habits import SAMPLED_PAGES, Habits, sampled_pages, spell, spellings_of


def spellings(*blocks):
    return spellings_of(find_fences("".join(f"```{block}\n```\n" for block in blocks)))


@pytest.mark.parametrize(
    ("blocks", "label", "session", "tag"),
    [
        ([], "shell", False, "bash"),
        (["sh\nls", "bash\nls", "sh\nls"], "shell", False, "sh"),
        (["sh\nls", "bash\nls"], "shell", False, "bash"),
        (["JS"], "javascript", False, "js"),
        (["yml"], "yaml", False, "yml"),
        (["plaintext"], "text", False, "plaintext"),
        (["zsh\nls", "console\n$ ls"], "shell", False, "bash"),
        (["jsonc"], "json", False, "json"),
        (["jsx"], "javascript", False, "javascript"),
        (["sh\nls"], "shell", True, "console"),
        (["sh\n$ ls"], "shell", True, "sh"),
        (["sh\n$ ls"], "shell", False, "sh"),
        (["shell-session\n$ ls"], "shell", True, "shell-session"),
    ],
)
def test_spelling(blocks, label, session, tag):
    assert spell(label, session, spellings(*blocks)) == tag


def test_the_page_comes_before_the_repository():
    repository = spellings("shell\nls", "shell\nls", "ts")
    assert spell("shell", False, spellings("sh\nls"), repository) == "sh"
    assert spell("typescript", False, spellings("sh\nls"), repository) == "ts"


def test_a_repository_is_its_own_files_in_any_order():
    paths = [f"docs/{n}.md" for n in range(100)] + ["README.md", "a.go", "node_modules/b/c.js"]
    read = []
    habits = Habits.of_repository(paths, lambda path, _: read.append(path) or b"```sh\nls\n```")
    assert habits.files == {"markdown": 101, "go": 1}
    assert habits.spellings == {("shell", False, "sh"): SAMPLED_PAGES}
    assert read == sampled_pages(reversed(paths))
    assert "README.md" in read
