"""The inverse's trace, sweep and menu."""

import csv
import os
import pty
import re
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, record, refusal, run

LAB = "matinv_gj"


def test_trace():
    Path("a.txt").write_text("4 3\n6 2\n")
    trace = record(LAB, "--input", "a.txt", "--trace")["result"]["trace"]
    lines = [" ".join(line.split()) for line in trace.splitlines()]
    operations = [line for line in lines if line.startswith("R")]
    assert operations == [
        "R1 <-> R2",
        "R1 = R1 / 6",
        "R2 = R2 - 4 R1",
        "R2 = R2 / 1.667",
        "R1 = R1 - 0.3333 R2",
    ]
    assert lines[-2:] == ["1 0 | -0.2 0.3", "0 1 | 0.6 -0.4"]
    Path("a.txt").write_text("1 2\n2 4\n")
    assert "column 2: the pivot is 0" in refusal(LAB, "--input", "a.txt", "--trace")
    assert "up to size 8" in refusal(LAB, "--trace", "--size", 9)


def test_sweep():
    done = run(LAB, "--sweep", "4:404:200", "--kernel", "tuned", "--output", "t.svg")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["size"] for row in rows] == ["4", "204", "404"]
    assert all(float(row[key]) > 0 for row in rows for key in ("cpu_ms", "library_ms", "tuned_ms"))
    behind = [
        i for i, row in enumerate(rows) if float(row["tuned_total_ms"]) >= float(row["cpu_ms"])
    ]
    start = max(behind, default=-1) + 1
    if rows[0]["backend"] == "gpu" and start < len(rows):
        assert f"ahead of the CPU from size {rows[start]['size']}" in done.stderr
        assert f"ahead from {rows[start]['size']}<" in Path("t.svg").read_text()
    else:
        assert "stays ahead of the CPU" not in done.stderr


def test_an_interrupted_sweep_keeps_its_rows():
    command = [ROOT / "bin" / LAB, "--backend=emu", "--sweep=4:1024:1", "--output=t.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as sweep:
        for _ in range(4):
            sweep.stdout.readline()
        sweep.send_signal(signal.SIGTERM)
    assert os.listdir() == ["t.csv"]
    assert [row["size"] for row in csv.DictReader(open("t.csv"))][:2] == ["4", "5"]


class Terminal:
    def __init__(self):
        self.fd, theirs = pty.openpty()
        command = [ROOT / "bin" / LAB, "--menu"]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        self.read_to_prompt()

    def read_to_prompt(self):
        shown = b""
        while not re.search(rb"(Choice|Row \d+|\)): $", shown):
            assert select.select([self.fd], [], [], 120)[0], shown
            shown += os.read(self.fd, 9999)
        return shown.decode(errors="replace")

    def type(self, *lines):
        """What the last line brought."""
        for line in lines:
            os.write(self.fd, line.encode(errors="surrogateescape") + b"\n")
            shown = self.read_to_prompt()
        return shown

    def end(self, keys):
        os.write(self.fd, keys)
        return self.process.wait(60)


@pytest.fixture
def menu():
    terminal = Terminal()
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.fd)


def test_menu_from_typing_to_saving(menu):
    assert "A is now 2 x 2, in f64" in menu.type("1", "2", "4, 3", "6,0 2")
    assert re.search(r"-0.2 +0.3\s+0.6 +-0.4", menu.type("5"))
    assert "both first" in menu.type("8")
    assert "PASSED" in menu.type("6")
    assert "differ by at most" in menu.type("8")
    assert menu.type("4").count("Its inverse") == 2
    menu.type("9", "x.csv", "a.npy")
    assert np.allclose(np.loadtxt("x.csv", delimiter=","), [[-0.2, 0.3], [0.6, -0.4]])
    assert "A is now 2 x 2" in menu.type("2", "x.csv")
    assert re.search(r"4 +3\s+6 +2", menu.type("7"))
    assert "Replace it?" in menu.type("9", "a.npy")
    menu.type("n", "")
    assert np.array_equal(np.load("a.npy"), [[4, 3], [6, 2]])
    assert menu.end(b"q\n") == 0


def test_menu_random_precision_and_sweep(menu):
    assert "in f32" in menu.type("3", "40")
    assert "..." in menu.type("4")
    assert "in f64" in menu.type("p", "p", "3", "9")
    assert "PASSED" in menu.type("7")
    assert "tuned_ms" in menu.type("s", "2:10:4", "times")
    assert len(Path("times.csv").read_text().splitlines()) == 4 and Path("times.svg").exists()
    assert menu.end(b"\x04") == 0


def test_menu_survives_bad_typing(menu):
    for lines, words in [
        (["x"], "not on the menu"),
        (["\udcff\x01" + "9" * 2000], "not on the menu"),
        (["7"], "no matrix yet"),
        (["1", "-3"], "not a whole number"),
        (["2", "1 2 3"], "that has 3"),
        (["1 nan"], "not a finite number"),
        (["1 2", "2 4", "7"], "singular"),
        (["1", "3", "1 2 3", "", "4"], "2          4"),
        (["2", "absent.txt"], "absent.txt"),
        (["3", "262140"], "are free"),
        (["s", "9:1"], "FROM:TO:STEP with"),
        (["9", "absent/a.txt"], "cannot write"),
        (["9", "a.doc"], "extension"),
    ]:
        assert words in menu.type(*lines), lines
    assert menu.end(b"q\n") == 0


@pytest.mark.parametrize("lines", [[], ["1"], ["1", "2", "1 2"], ["s", "1:2:1"], ["3", "2", "9"]])
def test_menu_ends_with_its_input(menu, lines):
    if lines:
        menu.type(*lines)
    assert menu.end(b"\x04") == 0
    assert os.listdir() == []
