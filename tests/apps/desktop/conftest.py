import subprocess

import pytest

from tests.apps.web.programs import find_program, unavailable

# Tcl aborts the process if an interpreter is garbage-collected on another thread.
_kept_alive = []


@pytest.fixture(scope="session")
def tk():
    try:
        import tkinter
    except ImportError:
        unavailable("this Python has no tkinter")
    return tkinter


@pytest.fixture(scope="session")
def display(tk):
    # Tk keeps its connection after a window closes, and Xlib ends the process if that breaks.
    # So the server is not killed: -terminate ends it when this process has gone.
    command = [find_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24", "-terminate"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    name = f":{int(server.stdout.readline())}"
    first_client = tk.Tk(name)
    first_client.withdraw()
    _kept_alive.extend([server, first_client])
    return name


@pytest.fixture
def window(tk, display, detector, monkeypatch):
    from plangrec_apps.desktop.window import Window

    monkeypatch.setenv("DISPLAY", display)
    root, faults = tk.Tk(), []
    root.report_callback_exception = lambda *error: faults.append(error)
    window = Window(root, detector)
    _kept_alive.append(window)
    root.wait_visibility()
    window.editor.area.focus_force()
    root.update()
    yield window
    for timer in root.tk.splitlist(root.tk.call("after", "info")):
        root.tk.call("after", "cancel", timer)
    root.destroy()
    assert faults == []
