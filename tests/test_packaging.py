"""What users install works away from the checkout, with the base dependencies alone."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.samples import GO

ROOT = Path(__file__).parent.parent
RUN_FROM_FOLDER = """
import sys
sys.path.insert(0, sys.argv.pop(1))
sys.modules.update(dict.fromkeys(["torch", "onnx", "aiohttp", "discord", "github", "tkinter"]))
import plangrec_core
assert plangrec_core.__file__.startswith(sys.path[0])
from plangrec_apps.cli.main import main
main()
"""


def test_the_wheel_holds_the_product_and_runs(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    assert all(folder.name.startswith("plangrec") for folder in site.iterdir())
    for folder in ("plangrec_core", "action", "apps", "bots", "training"):
        package = site / ("plangrec_" + folder.removeprefix("plangrec_"))
        for file in (source / folder).rglob("*.*"):
            assert (package / file.relative_to(source / folder)).exists()

    def run(*arguments):
        command = [sys.executable, "-I", "-c", RUN_FROM_FOLDER, site, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    assert run("detect", "--text", GO).startswith("go (")
    assert "fences" in run("--help")
