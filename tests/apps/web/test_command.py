import json
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from plangrec_apps.cli.main import main
from tests.apps.web.programs import PLANGREC, run_without, running_server

SECRET = "hunter2"
CLOSE = "Host: localhost\r\nConnection: close\r\n"
POST = f"POST /v1/detect HTTP/1.1\r\n{CLOSE}"


def exchange(url, request):
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        connection.sendall(request.encode())
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def test_it_listens_on_loopback_logs_no_code_and_stops_cleanly():
    statuses = {
        f"GET /BRNN/predict?source_code={SECRET} HTTP/1.1\r\n{CLOSE}\r\n": 200,
        f"GET /BRNN/predict?source_code=key = {SECRET} HTTP/1.1\r\n{CLOSE}\r\n": 400,
        f"GET /missing?source_code={SECRET} HTTP/1.1\r\n{CLOSE}\r\n": 404,
        f"GET / HTTP/1.1\r\nReferer: {SECRET * 2000}\r\n{CLOSE}\r\n": 413,
        f"{POST}Content-Length: 7\r\n\r\n{SECRET}": 400,
        f"{POST}Transfer-Encoding: chunked\r\n\r\n{SECRET}\r\n": 400,
    }
    with running_server() as (process, url):
        assert urlsplit(url).hostname == "127.0.0.1"
        for request, expected in statuses.items():
            status, body = exchange(url, request)
            assert (status, "error" in body) == (expected, expected != 200)
        process.terminate()
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = subprocess.run(
            [*PLANGREC, "serve", f"--port={port}"], capture_output=True, text=True, timeout=120
        )
    assert result.returncode == 2
    assert result.stderr.startswith(f"plangrec: cannot listen on 127.0.0.1, port {port}: ")


def test_an_empty_host_does_not_mean_every_interface():
    result = CliRunner().invoke(main, ["serve", "--host="])
    assert result.exit_code == 2
    assert "must not be empty" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [(["serve"], 2, 'pip install ".[web]"'), (["serve", "--help"], 0, "--port")],
)
def test_without_the_extra(arguments, code, message):
    result = run_without("aiohttp", *arguments)
    assert result.returncode == code
    assert message in result.stdout + result.stderr
