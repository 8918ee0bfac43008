"""The guides' commands are run as they are printed, and every link leads somewhere."""

import re
from pathlib import Path

import classroom
import pytest
from harness import ROOT, execute, need_blank_starter, need_checker

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [line for block in blocks for line in block.splitlines()]


def run_as_shown(command, fails=False):
    done = execute(["bash", "-c", f'PATH="$PWD/bin:$PATH"; {command}'])
    assert done.returncode == fails, f"{command}\n{done.stdout}{done.stderr}"


@pytest.fixture(autouse=True)
def as_in_the_top_folder():
    for name in ["bin", "gallery"]:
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_flags_exist(page):
    text = page.read_text()
    for path, _, anchor in (link.partition("#") for link in re.findall(r"]\(([^):]+)\)", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
    for name, rest in re.findall(r"\bbin/(lab\d\w+|matinv_gj|point_packing)([^`\n|]*)", text):
        known = execute([ROOT / "bin" / name, "--help"]).stdout.split()
        assert set(re.findall(r"(?<= )--[a-z][a-z-]*", rest)) <= set(known), name + rest
