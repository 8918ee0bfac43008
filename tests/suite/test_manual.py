"""The guides' commands are run as they are printed, and every link leads somewhere."""

import re
from pathlib import Path

import classroom
import numpy as np
import pytest
import scipy.io
from harness import LABS, ROOT, execute, need_blank_starter, need_checker, need_gmp, why_no_gpu

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [line for block in blocks for line in block.splitlines()]


def run_as_shown(command, fails=False):
    done = execute(["bash", "-c", f'PATH="$PWD/bin:$PATH"; {command}'])
    assert done.returncode == fails, f"{command}\n{done.stdout}{done.stderr}"


@pytest.fixture(autouse=True)
def as_in_the_top_folder():
    for name in ["bin", "docs", "gallery"]:
        Path(name).symlink_to(ROOT / name)


def test_the_student_s_guide():
    need_checker()
    for command in commands_of("docs/students.md"):
        run_as_shown(command, fails="# fails" in command)


def test_the_instructor_s_guide():
    classroom.need_class_commands()
    classroom.need_sandbox()
    need_blank_starter("lab4_tiled")
    Path("roster.csv").write_text('Student,ID,Section\n"Doe, Jane",1,A\n')
    classroom.write_zip("submissions.zip", {"doejane_1_2_d.txt": "0"})
    for command in commands_of("docs/instructors.md"):
        if "--slurm" not in command:  # which test_labgrade_class.py runs on a Slurm of its own
            run_as_shown(command, fails="labgrade check" in command)
    assert "Doe, Jane" in Path("course/grades/lab4_tiled/gradebook.csv").read_text()


# Added to a command, these override its own.
SMALLER = {
    "lab1_reduce": "--size 8",
    "lab2_device": "--size 999",
    "lab4_tiled": "--size 9",
    "lab5_fractal": "--size 16",
    "lab6_life": "--size 48 --generations 9",
    "matinv_gj": "--size 8",
    "point_packing": "--steps 2",
}
SHORTER = {"--time-limit": "0.1", "--time-budget": "0.01", "--sweep": "4:8:4"}


def shortened(command):
    """Times and sweeps are cut short everywhere, and sizes on the emulator."""
    command = command.partition("#")[0].removeprefix("make && ")
    for flag, value in SHORTER.items():
        command = re.sub(rf"{flag} \S+", f"{flag} {value}", command)
    lab = command.split()[0].removeprefix("bin/")
    has_its_size = re.search("--(sweep|time-budget|limits|input|target)", command)
    if has_its_size or not (why_no_gpu() or "--size 2^" in command):
        return command
    return f"{command} {SMALLER.get(lab, '')}"


def run_example(command):
    """The lab's own output stands in for the student's."""
    command = shortened(command)
    if "--window" in command:  # which the windows' own tests open
        return
    if "--backend gpu" in command and why_no_gpu():
        return run_as_shown(command, fails=3)
    if "deep" in command:
        need_gmp()
    if "--verify" in command:
        run_as_shown(
            command.replace("--verify", "--output").replace("--target", "--kernel tuned --target")
        )
    if "starter" in command:
        need_blank_starter(re.search(r"bin/(\w+)", command)[1])
    run_as_shown(f"{command} </dev/null", fails="starter" in command)


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_s_sheet_and_help(lab):
    matrix = np.random.default_rng(1).random((3, 3))
    np.savetxt("data.csv", matrix[0])
    scipy.io.mmwrite("a.mtx", matrix)
    np.save("b.npy", matrix)
    Path("gun.rle").write_text("x = 3, y = 3, rule = B3/S23:T16,16\nbo$2bo$3o!")
    examples = execute([ROOT / "bin" / lab, "--help"]).stdout.split("Examples:\n")[1]
    in_help = [line.strip().partition("  ")[0] for line in examples.splitlines()]
    in_readme = re.findall(rf"`(bin/{lab}.*?)`", (ROOT / "README.md").read_text())
    for command in [*commands_of(f"{lab}/README.md"), *in_help, *in_readme]:
        run_example(command)


def test_the_other_pages():
    """The README's make commands are scripts/try-fresh's, and its labgrade ones the guide's."""
    need_checker()
    Path("answers").mkdir()
    for command in commands_of("docs/reference.md"):
        run_example(command)
    _, _, faulty, *grading = commands_of("README.md")
    guide = [command.split()[:3] for command in commands_of("docs/instructors.md")]
    assert all(command.removeprefix("bin/").split()[:3] in guide for command in grading)
    for command in [faulty, *commands_of("gallery/README.md")]:
        run_as_shown(command, fails="--sanitize" in command and "FIXED" not in command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_flags_exist(page):
    text = page.read_text()
    for path, _, anchor in (link.partition("#") for link in re.findall(r"]\(([^):]+)\)", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
    assert all((page.parent / path).exists() for path in re.findall('src="(.*?)"', text))
    for name, rest in re.findall(r"\bbin/(lab\d\w+|matinv_gj|point_packing)([^`\n|]*)", text):
        known = execute([ROOT / "bin" / name, "--help"]).stdout.split()
        assert set(re.findall(r"(?<= )--[a-z][a-z-]*", rest)) <= set(known), name + rest
