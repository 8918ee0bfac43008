"""The gallery's table: what cuemu says of each program, and what a card and its sanitizer say."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from checking import check, labels
from harness import ROOT, execute, need_checker
from test_sanitizer import TOOLS

GALLERY = sorted((ROOT / "gallery").glob("*.cu"))
# A program's name, and the cells that follow the one on its mistake.
TABLE = {
    name: rest.split(" | ")[1:]
    for name, rest in re.findall(
        r"^\| \[(\w+)\]\(\1\.cu\) \| (.*) \|$", (ROOT / "gallery/README.md").read_text(), re.M
    )
}
ON_CARD = {name: cells[1] if cells else "none" for name, cells in TABLE.items()}
NAMED = {name: cell.split(",")[0] for name, cell in ON_CARD.items() if cell.split(",")[0] in TOOLS}


@pytest.mark.parametrize("path", GALLERY, ids=lambda path: path.stem)
def test_the_checker(path):
    """A program's first words name its finding, and arrows mark the lines."""
    need_checker()
    source = path.read_text()
    label = re.match(r"/\* ((?:warning: )?[a-z ]+):", source)[1]
    marked = {n + 1 for n, line in enumerate(source.splitlines()) if line.endswith("// <-")}
    outcome = check(path)
    assert labels(outcome) == ([label] if marked else [])
    assert outcome["exit_code"] == int(label != "slow" and not label.startswith("warning"))
    assert marked <= {access["line"] for f in outcome["findings"] for access in f["accesses"]}
    assert not any("?" in f["fix"] or "  " in f["fix"] for f in outcome["findings"])
    in_table = [re.sub(r"warning: (.*)", r"\1, as a warning", label)] if marked else []
    assert TABLE[path.stem][:1] == in_table
    fixed = check(path, "-DFIXED")
    assert fixed["findings"] == [] and fixed["passed"]


def join(names, target):
    """Starting a sanitizer takes seconds, so programs that it should pass are run as one."""
    text = "".join(f"#include <{name}.h>\n" for name in ("math", "stdio", "stdlib", "time"))
    for name in names:
        source = (ROOT / f"gallery/{name}.cu").read_text().removesuffix("}\n") + "return 0;\n}\n"
        text += f'namespace of_{name} {{\n#line 1 "{name}.cu"\n{source}}}\n'
    calls = "".join(f"of_{name}::main();\n" for name in names)
    Path(target).write_text(f"{text}int main() {{\n{calls}}}\n")


def build_for_the_card():
    join(TABLE, "fixed.cu")
    join([name for name, cell in ON_CARD.items() if cell == "none"], "unnoticed.cu")
    jobs = [["fixed.cu", "-DFIXED", "-o", "fixed"], ["unnoticed.cu", "-o", "unnoticed"]]
    jobs += [[ROOT / f"gallery/{name}.cu", "-o", name] for name in NAMED]
    with ThreadPoolExecutor() as pool:
        for built in pool.map(execute, [["nvcc", "-arch=native", "-lineinfo", *j] for j in jobs]):
            assert built.returncode == 0, built.stderr


def sanitize(job):
    program, tool = job
    # Its check for leaks counts __managed__ variables, which no program can free.
    leaks = ["--leak-check", "full"] * (program == "leak_each_step")
    return execute(["compute-sanitizer", "--tool", tool, *leaks, f"./{program}"]).stdout


def disagreements():
    clean = [(program, tool) for program in ("fixed", "unnoticed") for tool in TOOLS]
    jobs = [*clean, *NAMED.items()]
    with ThreadPoolExecutor(16) as pool:
        reports = dict(zip(jobs, pool.map(sanitize, jobs), strict=True))
    return {
        job: report
        for job, report in reports.items()
        if "SUMMARY: " not in report or bool(re.search("SUMMARY: [1-9]", report)) == (job in clean)
    }


def test_the_sanitizer_on_a_card(gpu):
    if not shutil.which("nvcc") or not shutil.which("compute-sanitizer"):
        pytest.skip("nvcc or compute-sanitizer is not on the PATH")
    build_for_the_card()
    assert disagreements() == {}
