import site
import sys
import threading

import pytest

from tests.action.fake_github import FakeGitHub, GitRepository
from tests.action.runner import run_check, run_step


@pytest.fixture(scope="session")
def runner_temp(tmp_path_factory):
    """Runs the install step offline: pip finds the dependencies in this environment."""
    folder = tmp_path_factory.mktemp("runner")
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    packages = folder / "plangrec-env" / "lib" / version / "site-packages"
    packages.mkdir(parents=True)
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    # pip reads this variable backwards: 0 turns isolation off.
    offline = {"RUNNER_TEMP": str(folder), "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    done = run_step("install", tmp_path_factory.mktemp("workspace"), offline)
    assert done.returncode == 0, done.stdout
    assert (packages / "plangrec_action").is_dir()
    return folder


@pytest.fixture
def repository(tmp_path):
    return GitRepository(tmp_path / "repository")


@pytest.fixture
def server(repository):
    with FakeGitHub(repository) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def action(runner_temp, repository, server, tmp_path):
    """Runs the Action, in the repository as it is checked out or in an empty workspace."""

    def run(event_name, event, inputs=(), checkout=True):
        workspace = repository.folder if checkout else tmp_path / "empty"
        workspace.mkdir(exist_ok=True)
        sha = repository.git("rev-parse", "HEAD").decode().strip()
        return run_check(runner_temp, server, workspace, event_name, event, sha, inputs)

    return run
