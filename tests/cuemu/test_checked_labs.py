"""The labs under the checker and the profile."""

import json
from pathlib import Path

import pytest
from checking import SHUFFLED, labels
from harness import ROOT, cuemu, execute, need_checker, record, refusal
from test_sanitizer import COMMANDS


@pytest.fixture(autouse=True)
def checker():
    need_checker()


SMALLER = {"3301x1001": "401x251", "131": "67"}
LAB_COMMANDS = [
    command.replace("--backend gpu --repeat 1", "--backend emu")
    for command in COMMANDS
    if command.startswith("bin/") and "mma" not in command
]


@pytest.mark.parametrize("env", [None, SHUFFLED], ids=["in order", "shuffled"])
@pytest.mark.parametrize(
    "command", LAB_COMMANDS, ids=lambda command: command[4:].replace(" --backend emu", "")
)
def test_every_rung_is_clean(command, env):
    program, *flags = (SMALLER.get(word, word) for word in command.split())
    result = record(Path(program).name, *flags, "--sanitize", env=env)
    assert result["passed"] and result["backend"] == "emu"
    checked = [run["findings"] for run in result["runs"] if "findings" in run]
    assert checked and not any(checked)


def test_lab_4s_profile_shows_why_tiles_win():
    flags = ["--backend", "emu", "--expr", "AB", "--size", 64, "--kernel", "global,textbook"]
    loads = [
        sum(line["load_requests"] for line in run["profile"])
        for run in record("lab4_tiled", *flags, "--profile")["runs"]
    ]
    assert loads[0] >= 8 * loads[1] > 0
    assert "emulator" in refusal("lab4_tiled", "--backend", "gpu", "--sanitize")


@pytest.mark.parametrize(
    "body, kind",
    [
        ("__shared__ float t; t = i; if (i < n) c[i] = a[i] + b[i];", "race"),
        ("c[i] = a[i] + b[i];", "out of bounds"),
    ],
)
def test_a_faulty_starter_fails_its_lab(body, kind):
    """The lab is linked again, with this in place of starter.cu."""
    Path("starter.cu").write_text(
        "__global__ void add(float *c, const float *a, const float *b, size_t n) {\n"
        f"size_t i = blockIdx.x * 32 + threadIdx.x; {body} }}\n"
        'extern "C" int solve(float *c, const float *a, const float *b, size_t n) {\n'
        "add<<<(n + 31) / 32, 32>>>(c, a, b, n); return cudaGetLastError(); }"
    )
    assert cuemu("--sanitize", "-c", "starter.cu").returncode == 0
    build = ROOT / "build"
    parts = [
        build / f"{'c' if path.suffix == '.c' else 'check'}/{path.relative_to(ROOT)}.o"
        for path in [*ROOT.glob("lab2_device/*/*.c"), *ROOT.glob("lab2_device/*/*.cu")]
    ]
    parts += [build / "check/common/device/device.cu.o", build / "libcommon.a"]
    linked = cuemu("--sanitize", "starter.o", *parts, "-lpng", "-o", "lab")
    assert linked.returncode == 0, linked.stderr
    done = execute(["./lab", "--sanitize", "--size", 45, "--kernel", "textbook,starter", "--json"])
    runs = {run["kernel"]: run for run in json.loads(done.stdout)["runs"]}
    assert done.returncode == 1 and runs["textbook"]["passed"] and not runs["starter"]["passed"]
    assert labels(runs["starter"]) == [kind] and "starter.cu:2" in runs["starter"]["mismatch"]
