"""The flags, output and files that every lab has."""

import base64
import os
import pty
import re
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import LABS, ROOT, execute, need_blank_starter, record, refusal, run

SMALL = ["--size", 8, "--backend", "emu"]


@pytest.mark.parametrize("lab", LABS)
def test_help_and_version(lab):
    assert re.fullmatch(rf"{lab} \d+\.\d+\.\d+\n", run(lab, "--version").stdout)
    flags, examples = run(lab, "--help").stdout.split("Examples:\n")
    assert all(line.startswith(f"  {lab}") for line in examples.splitlines())
    assert all(f"  {flag} " in flags for flag in re.findall(r"--[a-z-]+", examples))


@pytest.mark.parametrize("lab", LABS)
def test_json_keys(lab):
    result = record(lab, "--size=2^3", "--seed=18446744073709551615", "--repeat", 2)
    fixed = "schema lab variant seed backend device problem result cpu_ms passed runs"
    assert set(fixed.split()) <= set(result)
    assert (result["schema"], result["lab"], result["seed"]) == (1, lab, 2**64 - 1)
    sizes = {"lab5_fractal": "width", "lab6_life": "width", "point_packing": "points"}
    assert result["problem"][sizes.get(lab, "size")] == 8
    assert set("kernel passed error tolerance kernel_ms total_ms".split()) <= set(result["runs"][0])


def test_list():
    assert re.search(r"24 +\(AB - BA\)\^2 +-1.8:3.5", run("lab4_tiled", "--list").stdout)


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--sise 3", "unknown flag '--sise'"),
        ("--var 3", "Did you mean --variant"),
        ("-x", "unknown flag"),
        ("7", "belongs to no flag"),
        ("--size", "needs a value"),
        ("--output --json", "--output needs a value"),
        ("--json=1", "takes no value"),
        ("--size 0", "--size must be"),
        ("--size -5", "--size must be"),
        ("--size 3x3", "--size must be"),
        ("--size 2^64", "--size must be"),
        ("--seed 18446744073709551616", "--seed must be"),
        ("--variant 26", "from 1 to 25"),
        ("--repeat 0", "--repeat must be"),
        ("--kernel fast", "textbook"),
        ("--backend cpu", "auto, gpu or emu"),
        ("--range 5:-5", "backwards"),
        ("--range 5", "a:b"),
        ("--range 0:1e39", "float32"),
        ("--range nan:1", "finite"),
        ("--output d.xls", ".npy"),
        ("--report d.pdf", ".html"),
        ("--variant all --output d.npy", "{variant}"),
        ("--verify d.npy --output e.npy", "together"),
        ("--variant all --report r{variant}.html", "one page"),
        ("--verify absent.npy", "absent.npy"),
        ("--confirm", "--time-budget"),
        ("--time-budget -1", "above 0"),
        ("--sweep 9:1:1", "FROM:TO:STEP"),
        ("--sweep 1:9:0", "FROM:TO:STEP"),
        ("--sweep 1:9:1 --output d.npy", ".csv or .svg"),
    ],
)
def test_bad_flags(flags, words):
    assert words in refusal("lab4_tiled", *flags.split())


def test_shapes_that_do_not_match():
    np.save("wide.npy", np.ones((2, 3)))
    np.save("two.npy", np.ones((2, 2)))
    np.save("three.npy", np.ones((3, 3)))
    assert "must be square" in refusal("lab4_tiled", "--input-a", "wide.npy")
    assert "sizes differ" in refusal("lab4_tiled", "--input-a", "two.npy", "--input-b", "three.npy")
    assert "sizes differ" in refusal("lab4_tiled", "--input-b", "two.npy", "--size", 3)


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


@pytest.mark.parametrize(
    "flags, code, options",
    [
        (["--expr", "A^64", "--range", "9:99"], 2, {}),
        (["--kernel", "starter"], 1, {}),
        (["--output", "absent/d.npy"], 3, {}),
        (["--input-a", "d.npy"], 2, {}),
        (["--output", "long.txt"], 3, {"preexec_fn": limit_file_size}),
    ],
    ids=["overflow", "wrong result", "no folder", "also the input", "disk full"],
)
def test_an_existing_output_survives(flags, code, options):
    if "starter" in flags:
        need_blank_starter("lab4_tiled")
    np.save("d.npy", np.eye(8))
    before = Path("d.npy").read_bytes()
    run("lab4_tiled", *SMALL, "--output", "d.npy", *flags, expect=code, **options)
    assert Path("d.npy").read_bytes() == before
    assert os.listdir() == ["d.npy"]


def test_a_full_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        assert "standard output" in run("lab3_matmul", *SMALL, stdout=full, expect=3).stderr


def test_the_report_is_self_contained_and_keeps_text_as_text():
    name = "<script>&\"'\n.npy"
    np.save(name, np.eye(8))
    result = record("lab4_tiled", "--input-a", name, "--report", "r.html", "--output", "d.png")
    assert result["problem"]["input_a"] == name
    page = Path("r.html").read_text()
    assert "<script" not in page and "<svg" in page and result["device"] in page
    (picture,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    png = base64.b64decode(picture.removeprefix("data:image/png;base64,"), validate=True)
    assert png.startswith(b"\x89PNG") and png == Path("d.png").read_bytes()


def on_a_terminal(flags, **env):
    ours, theirs = pty.openpty()
    command = [ROOT / "bin/lab4_tiled", *map(str, flags)]
    return ours, theirs, subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env)


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour(env, coloured):
    ours, theirs, lab = on_a_terminal(SMALL, **env)
    assert lab.wait() == 0
    assert (b"\033[32m" in os.read(ours, 9999)) == coloured
    assert "\033" not in run("lab4_tiled", *SMALL).stdout
    os.close(ours), os.close(theirs)


def test_long_work_shows_progress():
    flags = ["--backend", "emu", "--size", 64, "--kernel", "textbook", "--repeat", 1000000]
    ours, theirs, lab = on_a_terminal(flags)
    os.close(theirs)
    shown = b""
    try:
        while not re.search(rb"\rtextbook: \d+ s", shown):
            shown += os.read(ours, 999)
    finally:
        lab.kill(), lab.wait(), os.close(ours)
    assert lab.returncode == -9


def test_make_run_prints_one_table_and_fails_with_a_lab():
    done = execute([ROOT / "bin/cuda-labs"])
    assert done.returncode == 0
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == ["lab", *LABS]
    assert execute([ROOT / "bin/cuda-labs", "--seed=x"]).returncode == 2
    shutil.copy(ROOT / "bin/cuda-labs", ".")
    alone = execute(["./cuda-labs"])
    assert alone.returncode == 3 and "lab1_reduce was not built" in alone.stderr
    Path("lab3_matmul").symlink_to("/bin/false")
    assert execute(["./cuda-labs"]).returncode == 1
