"""Ignore files and attributes, against git itself."""

import os
import random
import re
import subprocess

import pytest

from plangrec_core import InputError
from plangrec_core.files.attributes import attributes_of, parse_attributes
from plangrec_core.files.disk import disk_entries
from plangrec_core.files.entries import Skip
from plangrec_core.files.ignoring import PathPatterns

PIECES = r"""a b Z 1 . .js é * * * ** *** / / / ? [ ] - ! # \ \/ \* [a-Z] [!a] [^b] [a-c] []a] [a/]
[[:digit:]] [[:alpha:]] [[:space:]] [![:upper:]] [[:punct:]b] [[:wrong:]]""".split()
PIECES += [" ", "\\ ", "\t"]
NAMES = [*r"Z 1 a.js b.Z b.a ab abab a1 é aé [ ] - ! # \ *".split(), "a b", "a "]
FILES = [folder + name for folder in ("", "a/", "a/b/", "b/a/b/") for name in NAMES]
STATES = """linguist-vendored -linguist-vendored !linguist-vendored linguist-generated=false
linguist-generated linguist-language=C linguist-language=Go= -linguist-language=C text eol=lf
one two one two -one !two one=x --wrong wr@ng""".split()


def git(folder, *arguments, given=""):
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-C", folder, "-c", "core.ignoreCase=false", *arguments]
    done = subprocess.run(
        command, input=given.encode(), capture_output=True, check=True, env=environment
    )
    return done.stdout.decode().split("\0")[:-1]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def some_pattern(chance):
    pattern = "".join(chance.choices(PIECES, k=chance.randint(1, 5)))
    # Versions of git differ on stars that follow a literal start, and on `**` before `\/`.
    return some_pattern(chance) if re.search(r"[^/*]\*\*|\*\*\\/", pattern) else pattern


@pytest.fixture
def checkout(tmp_path):
    git(tmp_path, "init", "-q")
    return tmp_path


def unignored(checkout):
    listed = git(checkout, "ls-files", "-z", "--others", "--exclude-standard")
    assert {entry.path for entry in disk_entries([checkout], "folder")} == set(listed)
    return set(listed)


def test_a_walk_lists_what_git_lists(checkout):
    write(checkout, dict.fromkeys(FILES, ""))
    chance, outcomes = random.Random(1), set()
    for _ in range(80):
        for name in (".gitignore", "a/.gitignore"):
            lines = [chance.choice(["", "", "!"]) + some_pattern(chance) for _ in range(6)]
            write(checkout, {name: chance.choice(["\n", "\r\n"]).join([*lines, ""])})
        outcomes.add(frozenset(unignored(checkout)))
    assert len(outcomes) > 30


def test_exclude_patterns_match_what_git_ignores(checkout):
    write(checkout, dict.fromkeys(FILES, ""))
    chance, matched = random.Random(2), 0
    for pattern in (some_pattern(chance) for _ in range(80)):
        write(checkout, {".git/info/exclude": pattern + "\n"})
        ignored = set(git(checkout, "ls-files", "-z", "-oi", "--exclude-standard"))
        try:
            excluded = set(filter(PathPatterns([pattern]).excludes, FILES))
        except InputError:
            excluded = set()
        assert excluded == ignored, pattern
        matched += bool(ignored)
    assert matched > 8


def some_attribute_line(chance):
    pattern = chance.choice([some_pattern(chance), "*", "a*", "[attr]one", "[attr]two", "a/**"])
    if chance.random() < 0.3:
        escaped = pattern.replace("\\", "\\\\").replace("\t", "\\t").replace("é", r"\303\251")
        pattern = f'"{chance.choice([escaped, pattern])}"'
    return " ".join([chance.choice(["", " "]) + pattern, *chance.choices(STATES, k=2)])


def test_attributes_are_those_that_git_gives(checkout):
    chance, seen = random.Random(3), set()
    names = ["linguist-language", "linguist-generated", "linguist-vendored"]
    words = {"set": "true", "unset": "false", "unspecified": None}
    for _ in range(80):
        top, inner = ("\n".join(some_attribute_line(chance) for _ in range(n)) for n in (8, 3))
        write(checkout, {".gitattributes": top, "a/.gitattributes": inner})
        lines = [*parse_attributes("", top), *parse_attributes("a/", inner, allow_macros=False)]
        fields = git(checkout, "check-attr", "-z", "--stdin", *names, given="\0".join(FILES))
        ours = {
            path: attributes_of(path, [line for line in lines if path.startswith(line.folder)])
            for path in FILES
        }
        for path, name, state in zip(*[iter(fields)] * 3, strict=True):
            found = ours[path].get(name.removeprefix("linguist-"))
            assert found == words.get(state, state), (path, name, top, inner)
            seen.add(found)
    assert seen == {None, "true", "false", "C", "Go="}


def test_rules_that_people_write(checkout):
    attributes = r"""
        [attr]theirs linguist-vendored -diff
        *.[a-Z] text linguist-generated
        lib[[:digit:]]/** theirs
        "caf\303\251 \"x\".js" linguist-generated
    """
    ignores = "*.[a-Z]\nIcon[\r]\nIcon\r\r\n*.[[:digit:]]\n"
    write(checkout, {".gitattributes": attributes, ".gitignore": ignores})
    names = ["x.a", "x.b", "x.1", "Icon/x.js", "lib2/x.js", 'café "x".js']
    write(checkout, dict.fromkeys(names, ""))
    assert set(names) - unignored(checkout) == {"x.a", "x.1"}
    entries = disk_entries([checkout], "folder")
    skipped = {entry.path: entry.rules.skip for entry in entries if entry.rules.skip}
    assert skipped == {"lib2/x.js": Skip.VENDORED, 'café "x".js': Skip.GENERATED}


@pytest.mark.parametrize(
    ("patterns", "path", "excluded", "selected"),
    [
        (["old/"], "old/", True, True),
        (["old/"], "old", False, False),
        (["old/", "!old/keep.js"], "old/keep.js", False, False),
        (["!keep.js", "old/"], "old/keep.js", True, True),
        (["src/", "!src/demo/"], "src/demo/a.js", False, False),
        (["*.js", "!demo/"], "demo/a.js", True, False),
    ],
)
def test_taking_paths_back(patterns, path, excluded, selected):
    compiled = PathPatterns(patterns)
    assert (compiled.excludes(path), compiled.selects(path)) == (excluded, selected)


@pytest.mark.parametrize("pattern", ["src/[a", "src\\", "[[:wrong:]]"])
def test_a_malformed_pattern_of_ours_is_refused(pattern):
    with pytest.raises(InputError, match="bad pattern"):
        PathPatterns([pattern])


def test_names_that_python_could_not_decode_match_by_their_bytes():
    assert PathPatterns(["café.js"]).excludes("café.js".encode().decode("ascii", "surrogateescape"))


def test_many_wildcards_do_not_multiply_the_work():
    patterns = PathPatterns(["*a" * 30 + "*b", "**/a/" * 30 + "**/b"])
    assert [patterns.excludes("a" * 200 + end) for end in "bc"] == [True, False]
    assert [patterns.excludes("a/" * 100 + end) for end in "bc"] == [True, False]
