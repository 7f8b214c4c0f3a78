import json
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

from plangrec_core import PLangRecError
from plangrec_core.files.disk import disk_entries
from plangrec_core.scan import Entry, scan, scan_in_parallel
from tests.core.scan.samples import JAVASCRIPT, PYTHON, write_files

FILES = 900
MISNAMED = [f"{number:03}.js" for number in range(0, FILES, 250)]
PROGRAM = """\
import multiprocessing, sys
from plangrec_apps.cli.main import main
assert "numpy" not in sys.modules
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv.pop(1))
    main()
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    files = {f"{number:03}.js": JAVASCRIPT for number in range(FILES)}
    others = {"tool": PYTHON, "empty.py": "", "a.png": ""}
    write_files(folder, files | dict.fromkeys(MISNAMED, PYTHON) | others)
    return folder


@pytest.fixture(scope="module")
def serial_report(tree, detector):
    report = scan(disk_entries([tree], "folder"), detector)
    assert [finding.path for finding in report.findings] == MISNAMED
    return report


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_report_however_they_start(tree, serial_report, tmp_path, method):
    program = Path(tmp_path, "program.py")
    program.write_text(PROGRAM)
    command = [sys.executable, program, method, "scan", tree, "--jobs=2", "--format=json"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    assert json.loads(result.stdout) == json.loads(json.dumps(serial_report.to_dict()))


def test_a_system_without_processes_still_scans(tree, serial_report, detector, monkeypatch):
    def refuse(*_, **__):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("plangrec_core.scan.workers.ProcessPoolExecutor", refuse)
    assert scan_in_parallel(disk_entries([tree], "folder"), lambda: detector, 2) == serial_report


def test_a_lost_worker_is_an_error_and_not_a_clean_scan(detector):
    entries = [Entry(f"{number}.js", os._exit) for number in range(FILES)]
    with pytest.raises(PLangRecError, match="--jobs 1"):
        scan_in_parallel(entries, lambda: detector, 2)
