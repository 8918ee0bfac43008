"""Lab 6's editor, with real mouse and key events. The field is read back from the screen."""

import re
import time
from pathlib import Path

import numpy as np
import pytest
import screen
from harness import refusal, run
from life_oracle import after, game_of, ground_of, resized, start_of
from screen import until

LAB = "lab6_life"
OUTSIDE, EMPTY, LIVE, SECOND = (74, 80, 92), (16, 20, 28), (242, 239, 230), (240, 138, 36)
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def states_of(colours):
    return (colours == LIVE).all(-1) + 2 * (colours == SECOND).all(-1)


class Editor(screen.Window):
    def __init__(self, display, flags):
        super().__init__(display, LAB, flags)
        until(self.field_box)

    def field_box(self):
        """The left, top, right and bottom of the field's pixels, or None if it is not drawn yet."""
        outside = (screen.screenshot() == OUTSIDE).all(-1)
        rows, columns = np.nonzero(outside.sum(1) > 9)[0], np.nonzero(outside.sum(0) > 9)[0]
        if not len(rows) or not len(columns):
            return None
        ys, xs = np.nonzero(~outside[rows[0] : rows[-1], columns[0] : columns[-1]])
        if not len(ys):
            return None
        return tuple(np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1]) + [columns[0], rows[0]] * 2)

    def centres(self):
        width, height = map(int, re.search(r"(\d+)x(\d+)", self.title()).groups())
        left, top, right, bottom = until(self.field_box)
        zoom = (right - left) / width
        return [
            (at + zoom * (np.arange(n) + 0.5)).astype(int)
            for at, n in [(left, width), (top, height)]
        ]

    def colours(self):
        xs, ys = self.centres()
        return screen.screenshot().take(ys, 0, mode="clip").take(xs, 1, mode="clip")

    def shows(self, cells):
        until(lambda: np.array_equal(states_of(self.colours()), cells))

    def drag(self, *cells, button=1):
        xs, ys = self.centres()
        first, *rest = (("mousemove", xs[x], ys[y]) for x, y in cells)
        self.xdotool(*first, "mousedown", button, *sum(rest, ()), "mouseup", button)

    def keys(self, *keys):
        self.xdotool("key", *keys)

    def enter(self, shortcut, text):
        self.keys(shortcut, "ctrl+a")
        self.xdotool("type", f"{text}\r")

    def answer(self, name, key=None, text=None):
        """There is no window manager to pass the focus."""
        dialog = until(lambda: self.find(name))
        self.xdotool("windowfocus", "--sync", dialog)
        time.sleep(0.2)
        self.keys(key) if key else self.xdotool("type", f"{text}\r")
        until(lambda: self.find(name) != dialog)
        self.xdotool("windowfocus", "--sync", self.id)
        time.sleep(0.2)

    def generation(self):
        return int(until(lambda: re.search(r"generation (\d+)", self.title()))[1])


@pytest.fixture
def open_editor():
    yield from screen.opener(LAB, Editor, "900x640")


def test_variant_9_draws_the_start_and_asks_before_losing_it(open_editor):
    editor = open_editor("--variant", 9, "--size", "20x16")
    editor.wait_for("generation 0, population 0, paused")
    cells = np.zeros((16, 20), np.uint8)
    for x, y in GLIDER:
        editor.drag((x + 3, y + 2))
        cells[y + 2, x + 3] = 1
    editor.drag((10, 12), (16, 12))
    editor.drag((13, 12), (19, 12), button=3)
    cells[12, 10:13] = 1
    editor.shows(cells)
    editor.keys("n", "n", "b", "n", "n", "n")
    editor.wait_for("generation 3, population 8, paused, unsaved")
    editor.shows(cells := after(3, game_of(), cells))

    for losing in ("c", "r", "ctrl+o", "ctrl+q"):
        editor.keys(losing)
        editor.answer("Unsaved drawing", "Escape")
    editor.shows(cells)
    editor.keys("ctrl+q")
    editor.answer("Unsaved drawing", "Return")
    editor.answer("Save the field", text="mine")
    assert editor.process.wait(60) == 0
    run(LAB, "--input", "mine.rle", "--generations", 0, "--output", "mine.npy")
    assert np.array_equal(np.load("mine.npy"), cells)


def test_variant_10_pauses_edits_and_resumes(open_editor):
    game = game_of(10, shape=(60, 70))
    editor = open_editor("--variant", 10, "--size", "70x60")
    editor.wait_for("running")
    editor.keys("space")
    paused = editor.generation()
    cells = after(paused, game, start_of(game))
    editor.shows(cells)
    editor.drag((5, 7), (40, 7))
    cells[7, 5:41] = 1
    editor.shows(cells)
    editor.keys("space")
    editor.wait_for("running")
    time.sleep(0.3)
    editor.keys("space")
    assert editor.generation() > paused
    editor.shows(after(editor.generation() - paused, game, cells))


def test_variant_2_resizes_while_it_runs(open_editor):
    editor = open_editor("--variant", 2, "--size", "50x40", "--rule", "B/S012345678")
    editor.wait_for("stopped: still")
    editor.keys("alt+t")
    time.sleep(0.5)
    editor.keys("space")
    editor.wait_for("running")
    editor.enter("alt+w", 33)
    editor.enter("alt+g", 57)
    editor.wait_for("33x57, running")
    cells = resized(start_of(game_of(shape=(40, 50))), (57, 33))
    editor.shows(cells)
    editor.drag((2, 50), (9, 50))
    cells[50, 2:10] = 1
    editor.shows(cells)
    editor.enter("alt+w", 5)
    editor.answer("Unsaved drawing", "Escape")
    editor.wait_for("33x57, running")


def test_variant_19_paints_active_ground(open_editor):
    game = game_of(19, shape=(24, 30))
    editor = open_editor("--variant", 19, "--size", "30x24", "--generations", 2)
    editor.wait_for("generation 2,", "stopped: limit")
    editor.keys("2")
    editor.enter("alt+b", 3)
    editor.drag((22, 4), (22, 15))
    editor.drag((4, 10), button=3)
    ground = ground_of(game.shape).copy()
    ground[3:17, 21:24], ground[9:12, 3:6] = True, False
    editor.keys("n", "n", "n", "ctrl+s")
    editor.answer("Save the field", text="ground.rle")
    until(lambda: "unsaved" not in editor.title())
    cells = after(3, game, after(2, game, start_of(game)), ground)
    plain = (editor.colours() == EMPTY).all(-1) | (editor.colours() == LIVE).all(-1)
    assert np.array_equal(~plain, ground)
    run(LAB, "--input", "ground.rle", "--save-input", ".")
    assert np.array_equal(np.load("field.npy"), cells)
    assert np.array_equal(np.load("activity.npy"), ground)


def test_the_pickers_blocked_cells_and_a_bad_rule(open_editor):
    editor = open_editor("--variant", 9, "--size", "24x20")
    editor.keys("alt+v", "Up")
    editor.wait_for("variant 8, 24x20, generation 0")
    game = game_of(8, shape=(20, 24))
    editor.shows(cells := start_of(game))
    editor.keys("2")
    editor.drag((3, 3), (3, 12))
    cells[3:13, 3] = 2
    editor.enter("alt+r", "B2/S34H")
    editor.answer("That did not work", "Return")
    editor.enter("alt+r", "B36/S125")
    editor.wait_for("unsaved")
    editor.keys("n")
    editor.shows(after(1, game_of(8, born=(3, 6), survives=(1, 2, 5)), cells))


def test_opening_stopping_clearing_and_filling(open_editor):
    Path("blinker.rle").write_text("x = 3, y = 1, rule = B3/S23:P15,11\n3o!")
    Path("broken.rle").write_text("x = 3, y = 1\n<b>!")
    editor = open_editor("--variant", 9)
    editor.keys("ctrl+o")
    editor.answer("Open a pattern", text="broken.rle")
    editor.answer("That did not work", "Return")
    editor.keys("ctrl+o")
    editor.answer("Open a pattern", text="blinker.rle")
    editor.wait_for("15x11, generation 0, population 3, paused")
    editor.keys("space")
    editor.wait_for("generation 2, population 3, stopped: periodic, with period 2")
    editor.keys("alt+s", "End", "space")
    time.sleep(0.5)
    editor.keys("space")
    assert editor.generation() > 60
    editor.keys("c", "space")
    editor.wait_for("generation 0, population 0, stopped: extinct")
    editor.keys("r")
    editor.shows(start_of(game_of(shape=(11, 15)), seed=2))


def test_a_rule_with_fewer_states_keeps_the_live_cells(open_editor):
    game = game_of(25, shape=(20, 24))
    editor = open_editor("--variant", 25, "--size", "24x20", "--generations", 1)
    editor.wait_for("stopped")
    editor.enter("alt+r", "B3/S23")
    editor.wait_for("paused")
    editor.keys("n")
    editor.shows(after(1, game_of(), after(1, game, start_of(game)) == 1))


def test_slices_zoom_and_pan(open_editor):
    game = game_of(17, shape=(9, 12, 14))
    editor = open_editor("--variant", 17, "--size", "14x12x9", "--generations", 1)
    cells = after(1, game, start_of(game))
    editor.shows(cells[4])
    editor.keys("Next", "Next", "Prior")
    editor.shows(cells[5])
    fitted = editor.field_box()
    editor.xdotool("mousemove", 250, 300, "click", 5, "click", 5)
    until(lambda: np.ptp(editor.field_box()[::2]) < 0.55 * np.ptp(fitted[::2]))
    small = editor.field_box()
    editor.xdotool("mousedown", 2, "mousemove", 290, 270, "mouseup", 2)
    until(lambda: editor.field_box() == tuple(np.add(small, [40, -30] * 2)))
    editor.drag((1, 1), (12, 1))
    cells[5, 1, 1:13] = 1
    editor.keys("f", "n")
    until(lambda: editor.field_box() == fitted)
    editor.shows(after(1, game, cells)[5])


def test_a_display_that_cannot_be_opened_and_a_bad_file(open_editor):
    assert "cannot open a window" in refusal(LAB, "--window", expect=3, env={"DISPLAY": "nonsense"})
    display = open_editor("--size", 9).env
    assert "absent.rle" in refusal(LAB, "--window", "--input", "absent.rle", env=display)
