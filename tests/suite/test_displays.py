"""The small displays of labs 5 and 6, built by their sheets' lines and used in a real window."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, execute
from screen import Window, opener, screenshot, until

TITLES = {"lab5_fractal": "My fractal", "lab6_life": "My Life"}


def build(lab, compiler):
    """In a copy of the lab, by the sheet's line."""
    for source in [ROOT / lab / "kernel.cu", *(ROOT / lab).glob("display.c*")]:
        shutil.copy(source, ".")
    line = re.search(
        rf"^\S*{compiler} (display[^&\n]*)", (ROOT / lab / "README.md").read_text(), re.M
    )
    flags = line[1].removesuffix("-o display ")
    done = execute(["bash", "-c", f'PATH="{ROOT}/bin:$PATH"; {compiler} {flags} -o display'])
    assert done.returncode == 0 and Path("display").exists(), done.stderr


@pytest.fixture
def open_display(request):
    lab = request.param

    def window_of(display, _):
        build(lab, "cuemu")
        return Window(display, TITLES[lab], command=["./display"])

    yield from opener(lab, window_of, "512x512")


def close(window):
    window.xdotool("key", "Escape")
    assert window.process.wait(60) == 0


@pytest.mark.parametrize("open_display", ["lab5_fractal"], indirect=True)
def test_the_fractal_shows_the_set_and_follows_the_keys(open_display):
    y, x = np.mgrid[:512, :512] * 2.5 / 512
    c = x - 2 + 1j * (1.25 - y)

    def shows(steps):
        z, counts = np.zeros_like(c), np.zeros(c.shape, int)
        for _ in range(steps):
            inside = abs(z) <= 2
            z[inside] = z[inside] ** 2 + c[inside]
            counts += inside
        green = np.where(counts < steps, counts * 7 % 256, 0)
        return lambda: np.mean(screenshot()[:, :, 1] == green) > 0.998

    window = open_display()
    until(shows(64))
    window.xdotool("key", "minus", "minus")
    window.wait_for("16 steps")
    until(shows(16))
    assert not shows(64)()
    close(window)


@pytest.mark.parametrize("open_display", ["lab6_life"], indirect=True)
def test_life_pauses_steps_and_takes_a_click(open_display):
    def field():
        return screenshot()[2::4, 2::4, 0] > 0

    window = open_display()
    window.xdotool("key", "space")
    window.wait_for("paused")
    until(lambda: field().any())
    was_alive = field()[7, 30]
    window.xdotool("mousemove", 121, 29, "click", 1)
    until(lambda: field()[7, 30] != was_alive)
    before = field()
    around = sum(
        np.roll(before, (y, x), (0, 1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1)
    )
    window.xdotool("key", "n")
    until(lambda: (field() == ((around == 3) | before & (around == 4))).all())
    close(window)


@pytest.mark.parametrize("lab", TITLES)
def test_nvcc_builds_it(lab):
    if not (shutil.which("nvcc") and (ROOT / f"libexec/{lab}.window").exists()):
        pytest.skip("this needs nvcc, and the window's library")
    build(lab, "nvcc")
