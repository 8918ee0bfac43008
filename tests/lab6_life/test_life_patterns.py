"""Rule strings and pattern files, with Golly as the second opinion."""

import csv
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, execute, public_file, record, refusal, run

LAB = "lab6_life"
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
QUICK = ["--kernel", "tuned", "--backend", "emu"]


def load(contents, *flags, name="pattern"):
    Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    result = record(LAB, *QUICK, "--input", name, "--generations", 0, *flags, "--output", "o.npy")
    return np.load("o.npy"), result["problem"]


def cropped(cells):
    rows, columns = np.nonzero(cells)
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@pytest.mark.parametrize(
    "spellings",
    [
        ["B3/S23", "b3/s23", "S23/B3", "23/3", "Life", "LIFE", "b3s23", "B3/S32", " B3 / S23 "],
        ["B3/S23", "R1,C0,M1,S3..4,B3..3,NM", "R1,C2,S2-3,B3", "23/3/2"],
        ["B2/S", "B2", "/2", "S/B2", "B2/"],
        ["B/S23", "S23", "23/"],
        ["B2/S013V", "013/2v", "R1,C2,S0-1,3,B2,NN"],
        ["/2/3", "B2/S/C3", "R1,C3,S,B2"],
        ["R5,C0,M0,S33..57,B34..45,NM", "R5,C2,S33-57,B34-45", "r5,c0,m1,s34..58,b34..45,nm"],
        ["3D4..6/5", "3d4,5,6/5"],
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_of_one_rule(spellings):
    for rule in spellings:
        assert record(LAB, *QUICK, "--size", 1, "--rule", rule)["problem"]["rule"] == spellings[0]


@pytest.mark.parametrize(
    "rule, words",
    [
        ("B2/S34H", "hexagonal"),
        ("B2-a/S12", "non-totalistic"),
        ("B3/S2ae3", "non-totalistic"),
        ("LifeHistory", "named rule tables"),
        ("Banks-I", "named rule tables"),
        ("110", "no notation"),
        ("W110", "one-dimensional"),
        ("B9/S23", "only 8 neighbours"),
        ("B5/S2V", "only 4 neighbours"),
        ("B33/S2", "repeated"),
        ("B3/S23/B4", "no notation"),
        ("/2/257", "number of states"),
        ("R33,C2,S1,B1", "radius"),
        ("R2,C0,M0,S5..9,B7..8,NC", "NM and NN"),
        ("R2,C0,M0,S9..5,B7..8,NM", "write it like"),
        ("3D4..6/27", "only 26 neighbours"),
        ("3D4/5E", "write it like"),
        ("B3/S23:K40*,30", "Klein"),
        ("B3/S23:S40", "spheres"),
        ("B3/S23:T0,30", "infinite"),
        ("B3/S23:T40+1,30", "shifted"),
        ("B3/S23:T99999999999,3", "at most"),
    ],
)
def test_rules_refused_by_name(rule, words):
    assert words in refusal(LAB, "--rule", rule)


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
        "\ufeff#C Glider \u2014 c/4\r\n  x=3,y=3\r\n  bob$2b\r\n  o$3o!\r\n3o$o!",
        "x = 1, y = 99999999999999999999999\n.A$2.A$3A",
        "x = 3, y = 3\n1\n1bz$12bx$10b3o$$!",
        "bo$2bo$3o",
        "!Name: Glider\n.O\n..O\nOOO\n\n",
        ".O.\r..O\rOOO",
        "#Life 1.05\n#D two blocks\n#N\n#P -1 -1\n.*\n#P -1 0\n..*\n***\n",
        "#D the banner is late\n#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
        ".#.\n..#\n###\n",
        "# a glider\n. # .\n. . #\n# # #\n",
        ".\t#\t.\n.\t.\t#\n#\t#\t#\n# the end\n",
        " #\n  #\n###\n",
        "Generation 0\n-X-\n--X\nXXX\nTime: 3 ms\n",
        "_@_\n__@\n@@@\n\x1a",
        "#P 5 5\n***\n#P 6 3\n*\n.*\n",
    ],
)
def test_a_glider_in_every_format(text):
    for contents in (text.encode(), text.encode("utf-16")):
        cells, _ = load(contents, "--size", "9x7", name="misnamed.txt")
        assert np.array_equal(cells, np.pad(GLIDER, [(2, 2), (3, 3)]))


@pytest.mark.parametrize(
    "text",
    [
        "010\n001\n111\n",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "P2\n3 3\n1\n0 1 0\n0 0 1\n1 1 1\n",
        "A\n0 1 0\n0 0 1\n1 1 1",
        "x = [0 1 0\n0 0 1\n1 1 1]",
        "x =\n\n0 1 0\n0 0 1\n1 1 1",
    ],
)
def test_a_whole_field_as_programs_print_it(text):
    assert np.array_equal(load(text)[0], GLIDER)


def test_no_cut_of_a_pattern_passes_in_silence():
    text = "x = 5, y = 4, rule = B3/S23\nbo2bo$o$o3bo$4o!"
    for length in range(text.index("\n"), len(text)):
        Path("cut.rle").write_text(text[:length])
        command = [ROOT / "bin" / LAB, *QUICK, "--input", "cut.rle", "--generations", 0]
        done = execute(command)
        assert "cut short" in done.stderr, length
        assert done.returncode == 2 or length > text.rindex("$") + 1


def test_a_result_from_fwrite_is_verified():
    flags = [*QUICK[2:], "--size", "23x9", "--generations", 3]
    run(LAB, *flags, "--output", "right.npy")
    cells = np.load("right.npy")
    for kind in (np.uint8, np.int32):
        cells.astype(kind).tofile("right.bin")
        run(LAB, *flags, "--verify", "right.bin")
        cells[::-1].astype(kind).tofile("wrong.bin")
        run(LAB, *flags, "--verify", "wrong.bin", expect=1)


def test_blank_rows_and_high_states():
    assert cropped(load("!\nO\n\n\n.O\n")[0]).tolist() == [[1, 0], [0, 0], [0, 0], [0, 1]]
    cells, _ = load("x = 0, y = 0, rule = /2/256\nABX2pAyOp!")
    assert cropped(cells).tolist() == [[1, 2, 24, 25, 25, 255, 1]]


def test_what_outranks_what():
    text = "x = 3, y = 3, rule = B36/S23:P20,10\nbo$2bo$3o!"

    def settled(*flags, text=text):
        return [load(text, *flags)[1][key] for key in ("rule", "boundary", "width", "height")]

    assert settled() == ["B36/S23", "dead", 20, 10]
    assert settled("--rule", "B2/S") == ["B2/S", "dead", 20, 10]
    assert settled("--rule", "B2/S:T7,8") == ["B2/S", "torus", 7, 8]
    assert settled("--size", 5, "--boundary", "torus") == ["B36/S23", "torus", 5, 5]
    assert settled("--variant", 4) == ["B34/S345", "torus", 20, 10]
    assert settled(text="#r 23/36\nx = 1, y = 1\n300o!") == ["B36/S23", "torus", 556, 257]
    assert settled(text="#Life 1.05\n#R 125/36\n*")[0] == "B36/S125"
    assert settled("--variant", 0, text="x = 1, y = 1, rule = Wireworld\no!")[0] == "B3/S23"


@pytest.mark.parametrize(
    "text, words",
    [
        ("x = 3, y = 3\nbo$\n2b?o!", "bad:3: '?'"),
        ("x = 3, y = 3\n99999999999999999999o!", "bad:2: a run count is too large"),
        ("x = 3, y = 3\no600000$o!", "bad:2: the pattern is too large"),
        ("x = 3, y = 3\nbo$2bo$3", "bad:2: the file is cut short"),
        ("x = 3, y = 3\n0o!", "count 0"),
        ("x = 3, y = 3\n1 2o!", "two counts"),
        ("x = 3, y = 3 bo$2bo$3o!", "bad:1: the header"),
        ("#C\nx = 3, y = 3, rule = B2/S34H\no!", "bad:2: cannot use the rule"),
        ("x = 3, y = 3\no$\nC!", "bad:3: a cell has the state 3"),
        ("x = 3, y = 3, rule = /2/256\nyP!", "past the last"),
        ("x = 3, y = 3\n65o!", "65x1, larger than the field"),
        ("!Name\n.O\n.X\n", "bad:3: 'X'"),
        ("#Life 1.06\n1 2\n3\n", "bad:3: expected two"),
        ("#Life 1.06\n1 99999999999999999999\n", "bad:2: a coordinate is too large"),
        ("#Life 1.05\n#P 1\n*", "bad:2: expected two"),
        ("[M2] (golly 3.3)\n$$.*", "Macrocell"),
        ("0 1\n1 0.5\n", "whole number"),
        ("0 1\n1 0\n", "sizes differ"),
        ("!x\n.O.\n#..\n", "bad:3: '#'"),
        ("x = 3, y = 3\nbob$2bo$", "cut short: it ends before its '!', with 2 of the 3 rows"),
        ("x = 3, y = 3\nbob$2b", "with 2 of the 3 rows"),
        ("0#0\n00#\n###\n", "bad:1: '0' has no meaning in a drawing"),
        ("# glider\n#\n.#.\n..#\n###\n", "bad:2: a lone # could be"),
        ("#####\n# A #\n#####\n.#.\n", "bad:2: there are words among the rows"),
        ("#\t#\n##\n", "bad:1: a tab could be"),
        ("bo$2bo$", "cut short"),
        ("x = 3, y = 3\n", "with 0 of the 3 rows"),
        (".#.\n..#\nand the next one\n###\n.#.\n", "bad:3: there are words among the rows"),
        ("  #\n    #\n# # #\n", "Draw the empty cells with dots"),
        ("not found", "no numbers"),
        ("", "empty"),
    ],
)
def test_broken_patterns(text, words):
    Path("bad").write_text(text)
    assert words in refusal(LAB, "--input", "bad", "--size", 64)


def test_the_public_patterns_give_their_populations():
    sources = public_file("life", "SOURCES.tsv")
    rows = list(csv.DictReader(sources.read_text().splitlines(), delimiter="\t"))
    assert len(rows) >= 16
    for row in rows:
        for generations in (0, 1, 100):
            flags = ["--input", sources.parent / row["file"], "--generations", generations]
            result = record(LAB, *QUICK, *flags)["result"]
            assert result["population"] == int(row[f"pop_gen{generations}"]), row["file"]


@pytest.mark.parametrize(
    "flags, extension",
    [
        ("--variant 1", "rle"),
        ("--variant 14", "rle"),
        ("--rule 23/3/200", "rle"),
        ("--rule R2,C3,S2,4-9,B3,NN", "rle"),
        ("--variant 22 --param death=50", "rle"),
        ("--variant 24 --resize 1:44x31", "rle"),
        ("--variant 4 --boundary dead", "cells"),
    ],
)
def test_a_saved_field_goes_on_as_if_never_stopped(flags, extension):
    flags = [*QUICK, *flags.split(), "--size", "37x29"]
    run(LAB, *flags, "--generations", 30, "--output", f"half.{extension}")
    run(LAB, *flags, "--generations", 37, "--output", "whole.npy", "--output", f"end.{extension}")
    run(LAB, "--input", f"half.{extension}", "--generations", 7, "--verify", "whole.npy")
    run(LAB, *flags, "--generations", 37, "--verify", f"end.{extension}")
    run(LAB, *flags, "--generations", 29, "--verify", f"end.{extension}", expect=1)


def golly(algorithm, path, generations):
    if not shutil.which("bgolly"):
        pytest.skip("bgolly is not installed")
    done = execute(["bgolly", "-a", algorithm, "-m", generations, "-o", "golly.rle", path])
    assert done.returncode == 0, done.stdout + done.stderr
    return int(re.findall(r"^[\d,]+: ([\d,]+)$", done.stdout, re.M)[-1].replace(",", ""))


@pytest.mark.parametrize(
    "variant, algorithm",
    [(0, "QuickLife"), (1, "QuickLife"), (5, "QuickLife"), (13, "QuickLife")]
    + [(14, "Larger than Life"), (15, "Larger than Life"), (25, "Generations")],
)
def test_golly_runs_what_we_write_and_agrees(variant, algorithm):
    flags = [*QUICK, "--variant", variant, "--size", "61x46"]
    run(LAB, *flags, "--generations", 0, "--output", "start.rle")
    ours = record(LAB, *flags, "--generations", 20, "--output", "ours.npy")["result"]
    assert golly(algorithm, "start.rle", 20) == ours["population"] > 0
    theirs, _ = load(Path("golly.rle").read_bytes())
    assert np.array_equal(cropped(theirs), cropped(np.load("ours.npy")))


@pytest.mark.parametrize(
    "variant, name, algorithm",
    [(22, "f.rle", "Generations"), (24, "f.rle", "Generations"), (0, "f.cells", "QuickLife")],
)
def test_golly_opens_the_other_files(variant, name, algorithm):
    flags = ["--variant", variant, "--size", 50, "--generations", 3, "--output", name]
    assert record(LAB, *QUICK, *flags)["result"]["population"] == golly(algorithm, name, 0)


def test_any_rule_and_field_read_back_as_they_were_written():
    random = np.random.default_rng(5)
    for _ in range(20):
        radius, states = random.integers(1, 4), random.choice([2, 3, 25, 256])
        born, survives = (",".join(map(str, np.unique(random.integers(1, 5, 2)))) for _ in "bs")
        rule = f"R{radius},C{states},S{survives},B{born}{random.choice(['', ',NN'])}"
        shape = random.integers(1, 80, 2)
        field = random.integers(0, states, shape) * (random.random(shape) < random.random())
        np.save("field.npy", field)
        flags = ["--input", "field.npy", "--rule", rule, "--generations", 0, "--output", "f.rle"]
        written = record(LAB, *QUICK, *flags)["problem"]
        cells, read = load(Path("f.rle").read_text())
        assert np.array_equal(cells, field) and read["rule"] == written["rule"], rule


def test_a_pattern_without_a_live_cell():
    assert not load("x = 3, y = 3\n!", "--size", 9)[0].any()
