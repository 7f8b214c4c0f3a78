import itertools
import threading
import time
from random import Random

import pytest
from click.testing import CliRunner

from plangrec_core import InputError
from plangrec_training.cli import main
from plangrec_training.manifest import Repository, append_to_manifest, read_manifest
from tests.action.fake_github import NOT_FOUND, TOKEN, GitRepository
from tests.training.corpus.fake_search import Listed, SearchableGitHub
from tests.training.tiny_corpus import commit, program

HEADER = "repository\tcommit\tlicence\textra_paths\n"
KNOWN = Repository("Known/first", "a" * 40, "MIT")
KNOWN_ROW = f"{KNOWN.name}\t{KNOWN.commit}\tMIT\n"


@pytest.fixture
def server(tmp_path):
    with SearchableGitHub(GitRepository(tmp_path / "unused")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def manifest(tmp_path):
    return tmp_path / "manifest.tsv"


@pytest.fixture
def crawl(server, manifest):
    def run(*arguments, token=TOKEN):
        fixed = ["crawl", f"--api-url={server.api_url}", f"--manifest={manifest}", "--pause=0"]
        return CliRunner().invoke(
            main, [*fixed, *arguments], env={"GITHUB_TOKEN": token}, catch_exceptions=False
        )

    return run


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def names(manifest):
    return [row.name for row in read_manifest(manifest)]


def test_it_pins_the_most_starred_open_repositories_of_each_language(server, crawl, manifest):
    wanted = [
        Listed("a/best", 90, "Apache-2.0", branch="release/2"),
        Listed("b/second", 80),
        Listed("c/sharp", 20, "GPL-3.0", "C#"),
    ]
    server.catalogue = [
        Listed("d/third", 70),
        Listed("e/unlicensed", 999, None),
        Listed("f/custom", 999, "NOASSERTION"),
        Listed("g/not-osi", 999, "WTFPL"),
        Listed("h/private", 999, private=True),
        Listed("i/huge", 999, kilobytes=900_000),
        Listed("j/obscure", 3, language="C#"),
        *wanted,
    ]
    result = crawl("python", "c#", "--count=2")
    assert read_manifest(manifest) == [Repository(r.name, r.commit, r.licence) for r in wanted]
    assert manifest.read_text() == HEADER + result.stdout
    assert "C#: 1 of 2 repositories; GitHub has no more" in result.stderr


def test_data_languages_are_found_by_topic_where_their_files_are(server, crawl, manifest):
    files = "a.yml deploy/b.yaml deploy/C.YAML"
    server.catalogue = [
        Listed("a/marked", 20, language="YAML", topic="yaml", files=files),
        Listed("b/parser", 99, topic="yaml", files="parser.py lexer.py ci.yml"),
        Listed("c/gone", 95, topic="yaml", files=files),
        Listed("d/charts", 90, language="Shell", topic="yaml", files=files),
        Listed("e/more", 80, topic="yaml", files=files),
    ]
    server.faults["c/gone/git"] = itertools.repeat(NOT_FOUND)
    assert "2 of 2" in crawl("yaml", "--count=2").stderr
    assert names(manifest) == ["a/marked", "d/charts"]
    crawl("yaml", "--count=3")
    assert names(manifest)[2:] == ["e/more"]


def test_the_corpus_step_reads_what_was_crawled(server, crawl, manifest, tmp_path):
    pinned = commit(tmp_path / "remote/a/b", {"main.py": program("py", Random(0))})
    server.catalogue = [Listed("a/b", commit=pinned)]
    crawl("python")
    options = [f"--work={tmp_path}", f"--remote={(tmp_path / 'remote').as_uri()}", "--jobs=1"]
    assert CliRunner().invoke(main, ["corpus", f"--manifest={manifest}", *options]).exit_code == 0
    assert len(list(tmp_path.glob("corpus/a+b*.gz"))) == 1


def test_known_owners_come_last_and_no_repository_twice(server, crawl, manifest):
    manifest.write_text(HEADER + KNOWN_ROW)
    order = ["known/FIRST", "known/second", "a/one", "a/two", "b/one"]
    server.catalogue = [Listed(name, 99 - place) for place, name in enumerate(order)]
    crawl("python", "--count=2")
    assert names(manifest)[1:] == ["a/one", "b/one"]
    crawl("python", "--count=9")
    assert names(manifest)[1:] == ["a/one", "b/one", "known/second", "a/two"]


@pytest.mark.parametrize("stars", [lambda n: 10 + n // 7, lambda n: 10, lambda n: 10 + n // 1200])
def test_it_reaches_results_beyond_the_cap(server, crawl, manifest, stars):
    random = Random(0)
    server.catalogue = [
        Listed(
            f"owner{n}/project",
            stars(n),
            None if n % 100 else "MIT",
            created=f"{random.randrange(2008, 2026)}-0{random.randrange(1, 10)}-01T00:00:00Z",
        )
        for n in range(2300)
    ]
    assert crawl("python", "--count=99").exit_code == 0
    assert sorted(names(manifest)) == sorted(row.name for row in server.catalogue if row.licence)
    assert len(server.searches) < 50


def test_results_that_no_query_can_part_end_the_search(server, crawl):
    server.catalogue = [Listed(f"owner{n}/project", 10, None) for n in range(1001)]
    assert "0 of 10" in crawl("python").stderr


def test_an_interrupted_crawl_goes_on_from_its_page(server, crawl, manifest):
    server.catalogue = [Listed(f"o{n}/p", 999 - n, None if n % 40 else "MIT") for n in range(300)]
    server.faults["/o240/"] = itertools.repeat((503, {"message": "Unavailable"}))
    stopped = crawl("python", "--count=7")
    assert stopped.exit_code == 1
    assert "HTTP 503 Unavailable); run again" in stopped.stderr
    server.faults.clear()
    server.requests.clear()
    crawl("python", "--count=7")
    assert names(manifest) == [f"o{n}/p" for n in range(0, 280, 40)]
    assert [page for _, page in server.searches] == [1, 2, 3, 3]
    assert crawl("python", "--count=7").stdout == ""
    assert len(server.requests) == 2


def test_a_deleted_row_is_replaced_by_another(server, crawl, manifest):
    server.catalogue = [Listed("a/unwanted", 90), Listed("b/next", 80)]
    crawl("python", "--count=1")
    manifest.write_text(HEADER)
    crawl("python", "--count=1")
    assert names(manifest) == ["b/next"]


def test_other_filters_start_the_search_again(server, crawl, manifest):
    server.catalogue = [Listed("a/known", 90), Listed("b/obscure", 2)]
    crawl("python", "--count=1")
    crawl("python", "--count=2", "--min-stars=0")
    assert names(manifest) == ["a/known", "b/obscure"]


@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize("request_part", ["search", "branches"])
def test_it_waits_out_each_kind_of_rate_limit(server, crawl, manifest, waits, status, request_part):
    server.catalogue = [Listed("a/b")]
    reset = int(time.time()) + 3000
    secondary = {"message": "You have exceeded a secondary rate limit."}
    server.faults[request_part] = iter(
        [
            (status, {"message": "API rate limit exceeded for user"}, {"X-RateLimit-Reset": reset}),
            (status, secondary, {"Retry-After": 45}),
            (status, secondary),
        ]
    )
    result = crawl("python")
    until_reset, *others = filter(None, waits)
    assert time.time() + until_reset >= reset
    assert others == [45, 60]
    assert result.stderr.count("waiting for GitHub's rate limit") == 3
    assert names(manifest) == ["a/b"]


@pytest.mark.parametrize(
    "answer", [NOT_FOUND, (451, {}), (403, {"message": "Repository access blocked"})]
)
def test_a_repository_that_has_gone_is_skipped(server, crawl, manifest, answer):
    server.catalogue = [Listed("a/gone", 90), Listed("b/here", 80)]
    server.faults["a/gone"] = itertools.repeat(answer)
    assert crawl("python").exit_code == 0
    assert names(manifest) == ["b/here"]


@pytest.mark.parametrize(
    ("token", "message"), [("secret", "check GITHUB_TOKEN"), ("secret\nmore", "InvalidHeader")]
)
def test_a_bad_token_is_not_shown(crawl, token, message):
    result = crawl("python", token=token)
    assert result.exit_code == 1
    assert message in result.stderr
    assert "secret" not in result.output


def test_bad_input_is_refused_before_any_request(server, crawl, manifest):
    assert "'pyhton' is not a language" in crawl("pyhton").stderr
    progress = manifest.with_name("manifest.tsv.crawl.json")
    progress.write_text('{"format_version": 2}')
    assert "newer release" in crawl("python").stderr
    progress.write_text("{")
    assert "is damaged" in crawl("python").stderr
    manifest.write_text("# Notes\n")
    assert "needs the tab-separated columns" in crawl("python").stderr
    assert server.requests == []


@pytest.mark.parametrize(
    "saved",
    [
        (HEADER + KNOWN_ROW).rstrip().encode(),
        (HEADER + KNOWN_ROW).replace("\n", "\r\n").encode("utf-8-sig"),
        (HEADER + KNOWN_ROW).replace("\n", "\r\n").encode("utf-16"),
        f"Licence\tnote\tRepository\tCommit\nMIT\tmine\t{KNOWN.name}\t{KNOWN.commit}\n".encode(),
    ],
)
def test_a_manifest_is_extended_as_it_was_saved(manifest, saved):
    manifest.write_bytes(saved)
    append_to_manifest(manifest, added := Repository("a/b", "b" * 40, "ISC"))
    assert read_manifest(manifest) == [KNOWN, added]
    assert manifest.read_bytes().startswith(saved)


def test_a_row_that_could_not_be_read_back_is_not_written(manifest):
    manifest.write_text(HEADER)
    with pytest.raises(InputError):
        append_to_manifest(manifest, Repository("a/b\tc", "b" * 40, "ISC"))
    assert manifest.read_text() == HEADER
