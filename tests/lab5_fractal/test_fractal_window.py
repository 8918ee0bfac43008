"""The real window, on an X server of the test's own, driven by xdotool."""

import time
from pathlib import Path

import numpy as np
import pytest
import screen
from harness import need_gmp, read_png, refusal, run
from screen import until

LAB = "lab5_fractal"
WIDTH, HEIGHT = 360, 280


class Window(screen.Window):
    def __init__(self, display, flags):
        super().__init__(display, LAB, ["--size", f"{WIDTH}x{HEIGHT}", *flags])

    def screenshot(self, width=WIDTH, height=HEIGHT):
        return screen.screenshot()[:height, :width]

    def shows(self, picture):
        until(lambda: np.array_equal(self.screenshot(*picture.shape[1::-1]), picture))

    def quit(self):
        """The flags that it prints."""
        self.xdotool("key", "q")
        printed = self.process.communicate(timeout=60)[0].split()
        assert self.process.returncode == 0 and printed[0] == LAB
        return printed[1:]


@pytest.fixture
def open_window():
    yield from screen.opener(LAB, Window, "640x480")


def headless(*flags):
    run(LAB, "--size", f"{WIDTH}x{HEIGHT}", "--kernel", "tuned", *flags, "--output", "p.png")
    return read_png("p.png")


def pair(flags, name):
    (text,) = (flag for flag in flags if flag.startswith(name + "="))
    return complex(*map(float, text.split("=")[1].split(",")))


def test_it_shows_the_headless_picture_and_then_sleeps(open_window):
    window = open_window("--variant", "5")
    window.shows(headless("--variant", 5))
    window.wait_for("julia z^3", "tuned: ", " ms")

    def busy_ticks():
        return sum(map(int, Path(f"/proc/{window.process.pid}/stat").read_text().split()[13:15]))

    time.sleep(0.5)
    before = busy_ticks()
    time.sleep(1)
    assert busy_ticks() - before < 10


def test_drag_wheel_and_the_flags_that_reproduce_the_view(open_window):
    window = open_window()
    window.xdotool("mousemove", 100, 100, "mousedown", 1, "mousemove", 145, 118, "mouseup", 1)
    window.xdotool("mousemove", 90, 59, "click", 4, "click", 4, "click", 5)
    window.wait_for("span 2.67", " ms")
    window.xdotool("key", "s")
    until(Path("fractal-1.png").exists)
    saved = read_png("fractal-1.png")
    window.shows(saved)
    flags = window.quit()
    dragged, cursor = complex(-45, 18), complex(-90, 80)
    assert pair(flags, "--center") == pytest.approx((dragged + cursor / 3) * 4 / WIDTH, abs=1e-5)
    assert np.array_equal(headless(*flags), saved)


def test_keys(open_window):
    Path("fractal-1.png").write_text("mine")
    window = open_window()
    window.xdotool("key", "b", "n", "n", "n", "plus", "plus", "minus", "p", "c", "k", "s")
    window.wait_for("newton z^4", "512 iterations", "f32", "textbook: ", " ms")
    view = ["--variant", 3, "--precision", "f32", "--span", 4 * WIDTH / HEIGHT]
    expected = headless(*view, "--iterations", 512, "--palette", "ember")
    window.shows(expected)
    until(Path("fractal-2.png").exists)
    assert Path("fractal-1.png").read_text() == "mine"
    window.xdotool("key", "h")
    until(lambda: (window.screenshot() != expected).mean() > 0.3)
    window.xdotool("key", "h", "Left", "r")
    window.shows(headless(*view))


def test_a_click_picks_a_julia_set(open_window):
    window = open_window()
    window.xdotool("mousemove", 108, 125, "click", 1)
    window.wait_for("julia z^2")
    assert pair(window.quit(), "--c") == pytest.approx(complex(-72, 14) * 4 / WIDTH)


def test_resizing(open_window):
    window = open_window()
    window.xdotool("windowsize", window.id, 540, 333)
    window.shows(headless("--size", "540x333", "--span", 6))


def test_it_goes_deep_by_itself(open_window):
    need_gmp()
    window = open_window("--center", "0,1", "--span", "2e-12")
    window.wait_for("f64")
    window.xdotool("mousemove", 180, 139, "click", "--repeat", 29, "--delay", 1, 4)
    window.xdotool("mousemove", 210, 99, "click", 4)
    window.wait_for("span 1.04e-17", "deep", " ms")
    time.sleep(0.3)
    shown, flags = window.screenshot(), window.quit()
    assert np.array_equal(headless(*flags), shown) and len(np.unique(shown)) > 20


def test_a_slow_view_comes_coarse_first_and_keys_still_work(open_window):
    window = open_window("--backend", "emu", "--kernel", "textbook", "--iterations", "60000")
    until(lambda: window.screenshot()[0].any())
    coarse = window.screenshot()[:8]
    assert np.array_equal(coarse, coarse[:1, ::8].repeat(8, axis=0).repeat(8, axis=1))
    window.wait_for("drawing")
    assert "60000" in window.quit()


def test_a_display_that_cannot_be_opened(open_window):
    message = refusal(LAB, "--window", expect=3, env={"DISPLAY": "nonsense"})
    assert "cannot open a window" in message
