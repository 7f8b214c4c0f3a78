import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from plangrec_apps.cli import rendering
from plangrec_core.text.reading import MAX_BYTES, read_stream
from tests.samples import GO, PYTHON, SAVED_AS, SQL


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_text_and_standard_input(plangrec):
    assert plangrec("detect", "--text", GO).stdout.startswith("go (")
    assert plangrec("detect", stdin=SQL).stdout.startswith("sql (")


def test_options_reach_the_detector(plangrec):
    [row] = rows(plangrec("detect", "--json", "--lines", "--only=go,c,r", "--top=2", stdin=GO))
    assert len(row["candidates"]) == 2
    assert {candidate["language"] for candidate in row["candidates"]} <= {"go", "c", "r"}
    assert (row["lines"][1]["line"], row["lines"][1]["text"]) == (3, 'import "fmt"')


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_is_judged_by_content_however_it_was_saved(plangrec, form):
    text = PYTHON + 'print("déjà vu")\n'
    Path("clean.go").write_bytes(text.encode())
    Path("saved.go").write_bytes(SAVED_AS[form](text))
    clean, saved = rows(plangrec("detect", "--json", "clean.go", "saved.go"))
    assert clean["language"] == "python"
    assert saved == clean | {"path": "saved.go"}


def test_bad_files_get_a_line_each_and_the_rest_get_results(plangrec):
    Path("image").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    Path("blank").touch()
    Path("folder").mkdir()
    Path("good").write_text(GO)
    result = plangrec("detect", "image", "gone\x1b[2J", "folder", "blank", "good")
    assert result.exit_code == 2
    causes = ["image: binary", "gone\\x1b[2J: No such file", "folder: Is a dir", "blank: empty"]
    for line, cause in zip(result.stderr.splitlines(), causes, strict=True):
        assert cause in line
    assert result.stdout.splitlines()[1].startswith("good: go")


@pytest.mark.parametrize(
    ("option", "cause"), [("--hint=klingon", "'klingon'"), ("--model=gone", "bundle.json")]
)
def test_bad_options_get_one_line(plangrec, option, cause):
    result = plangrec("detect", option, "--text", GO)
    assert (result.exit_code, result.stdout) == (2, "")
    [message] = result.stderr.splitlines()
    assert cause in message


@pytest.mark.parametrize("form", ["crlf", "cr", "bom", "utf-16-le"])
def test_batch_results_stay_in_step_with_their_lines(plangrec, form):
    lines = [
        json.dumps({"text": GO}),
        "{oops",
        '{"text": 3}',
        "[" * 10**5,
        json.dumps({"text": SQL}),
    ]
    result = plangrec("detect", "--batch", stdin=SAVED_AS[form]("\n".join(lines)))
    assert result.exit_code == 2
    assert [row["language"] for row in rows(result)] == ["go", None, None, None, "sql"]
    assert "line 2" in rows(result)[1]["error"]
    assert len(result.stderr.splitlines()) == 3


def test_batch_answers_a_line_before_the_next_is_sent():
    command = [Path(sys.executable).with_name("plangrec"), "detect", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for text, language in [(GO, "go"), (SQL, "sql")]:
            process.stdin.write(json.dumps({"text": text}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["language"] == language
    assert process.returncode == 0


def test_a_huge_input_is_not_read_whole(detector):
    stream = io.BytesIO(GO.encode() * 100_000)
    assert detector.detect(read_stream(stream)).language == "go"
    assert stream.tell() == MAX_BYTES


def test_the_table_shows_candidates_and_keeps_code_as_text(detector):
    text = GO + "// \x1b]0;title\x07\n"
    table = rendering.table("a.go", detector.detect(text), detector.detect_lines(text))
    assert "Go" in table.splitlines()[0]
    assert "█" in table.splitlines()[1]
    assert "\\x1b]0;title\\x07" in table


def test_languages_info_and_version(plangrec):
    assert len(plangrec("languages").stdout.splitlines()) == 51
    assert "CPUExecutionProvider" in plangrec("info", "--device=cpu").stdout
    assert plangrec("--version").stdout.startswith("plangrec, version ")


def test_detect_imports_no_other_commands_libraries():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("plangrec")]
    log = subprocess.run([*command, "detect", "--text", GO], capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"asyncio", "importlib.metadata", "markdown_it", "pathspec", "tqdm"}


@pytest.mark.parametrize("argument", ["info", "--help"])
def test_a_half_removed_onnxruntime_is_explained(tmp_path, argument):
    (tmp_path / "onnxruntime.py").touch()
    program = "from plangrec_apps.cli.main import main; main()"
    command = [sys.executable, "-c", program, argument]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    [message] = result.stderr.splitlines()
    assert "pip uninstall -y onnxruntime onnxruntime-gpu" in message


def test_onnxruntime_keeps_no_telemetry(tmp_path):
    command = [Path(sys.executable).with_name("plangrec"), "detect", "--text", GO]
    subprocess.run(command, env={"HOME": str(tmp_path)}, check=True, capture_output=True)
    assert list(tmp_path.iterdir()) == []
