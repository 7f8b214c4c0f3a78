"""Git repositories of generated programs: enough for the pipeline to learn three languages."""

import os
import subprocess
from itertools import count, islice
from random import Random

from plangrec_training.manifest import Repository

# Every line varies: training keeps few copies of a repeated line, yet evaluation meets them all.
TEMPLATES = {
    "py": [
        "def {a}({b}):\n    return self.{a} + {n}",
        "import {a}.{b}",
        "for {a} in range({n}):\n    print({b}, None)",
    ],
    "go": [
        "func {a}({b} int) error {{\n\t{a}, err := {b}({n})\n\treturn err.{b}({n}) }}",
        "func {a}({b} string) {{\n\tfmt.Println({a}.{b}) }}",
    ],
    "sql": [
        "SELECT {a}s, {b}s FROM t{n};",
        "INSERT INTO {a}s VALUES ({n});",
        "DROP TABLE {a}_{b};",
    ],
    "log": ["12:00:{n} INFO the {a} was {b}", "12:01:{n} WARN no {a} for this {b}"],
}
WORDS = "cart price total item user order stock queue batch shelf".split()
SHARED_FILE = "def shared(code):\n    return copied_everywhere\n"
OWNERS_PER_SPLIT = {"train": 6, "validation": 2, "test": 2}
# A commit's id depends on its date, and training's random draws depend on the manifest's ids.
COMMIT_DATES = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2024-01-01T00:00:00Z")


def program(extension, random, templates=TEMPLATES):
    return "".join(
        template.format(a=random.choice(WORDS), b=random.choice(WORDS), n=random.randrange(99))
        + "\n"
        for template in random.choices(templates[extension], k=14)
    )


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "--force", "."], ["commit", "--no-gpg-sign", "-m", "Add"]):
        subprocess.run(
            [*git, *arguments], check=True, capture_output=True, env=os.environ | COMMIT_DATES
        )
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def publish(remote, templates=TEMPLATES):
    """Create the repositories under `remote` and return their manifest's text."""
    rows = ["repository\tcommit\tlicence"]
    for split, owners in OWNERS_PER_SPLIT.items():
        names = (f"owner{number}/project" for number in count())
        for name in islice((n for n in names if Repository(n, "", "").split == split), owners):
            random = Random(name)
            files = {
                f"f{i}.{ext}": program(ext, random, templates)
                for ext in templates
                for i in range(5)
            }
            files["README.md"] = "".join(
                f"```{tag}\n{program(tag, random)}```\n" for tag in ("py", "go", "sql")
            )
            files["shared.py"] = SHARED_FILE
            files["vendor/library.py"] = "import vendored_code\n"
            rows.append(f"{name}\t{commit(remote / name, files)}\tMIT")
    return "\n".join(rows) + "\n"
