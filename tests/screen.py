"""An X server of the test's own, and a lab's real window on it, driven by xdotool."""

import os
import shutil
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, execute


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return value


def screenshot():
    dump = Path("Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", dump[:100])
    pixels = np.frombuffer(dump, np.uint8, offset=header[0] + 12 * header[19])
    return pixels.reshape(header[5], -1, 4)[:, :, 2::-1]


class Window:
    def __init__(self, display, name, flags=(), command=None):
        self.env = {"DISPLAY": display, "HOME": os.getcwd(), "QT_SCALE_FACTOR": "1"}
        command = command or [ROOT / "bin" / name, "--window", *map(str, flags)]
        self.process = subprocess.Popen(
            command, env={**os.environ, **self.env}, stdout=subprocess.PIPE, text=True
        )
        self.id = until(lambda: self.find(name))
        self.xdotool("windowmove", self.id, 0, 0, "windowfocus", self.id, "mousemove", 5, 5)

    def xdotool(self, *words):
        return execute(["xdotool", *words], self.env).stdout.strip()

    def find(self, name):
        return self.xdotool("search", "--onlyvisible", "--name", name)

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def wait_for(self, *words):
        until(lambda: all(word in self.title() for word in words))


def opener(lab, window_class, size):
    """The body of a fixture that gives a function from flags to an open window."""
    if not (ROOT / f"libexec/{lab}.window").exists():
        pytest.skip(f"the window of {lab} was not built; make says why")
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    command = f"Xvfb -displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {size}x24 -fbdir ."
    server = subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True)
    display, windows = ":" + server.stdout.readline().strip(), []
    yield lambda *flags: windows.append(window_class(display, flags)) or windows[-1]
    for process in [*(window.process for window in windows), server]:
        process.terminate()
        process.communicate()
