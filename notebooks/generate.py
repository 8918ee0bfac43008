"""Writes the notebooks from the lab sheets and the warm-ups. Usage: generate.py [FOLDER]"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SUITE = Path(__file__).resolve().parent.parent
Cell = dict[str, object]

SET_UP = """\
SUITE = ".."  # where the suite is: its folder, its .tar.gz file, or its git address

import os, subprocess, sys
folder = SUITE if os.path.isdir(SUITE) else "cuda-labs"
if folder != SUITE and not os.path.exists("cuda-labs/notebooks"):
    unpack = 'mkdir -p cuda-labs && tar xf "$0" -C cuda-labs --strip-components 1'
    clone = 'git clone -- "$0" cuda-labs'
    subprocess.run(["sh", "-c", unpack if SUITE.endswith(".gz") else clone, SUITE])
if not os.path.exists(folder + "/notebooks/cuda_labs.py"):
    raise FileNotFoundError("The suite is not there. Change SUITE, in this cell's first line.")
sys.path.insert(0, os.path.abspath(folder + "/notebooks"))
import cuda_labs
"""
BEFORE_SET_UP = """\
Run the next cell once, and then the others in order, each with Shift+Enter. You need no GPU. \
On Colab, first upload the suite's `.tar.gz` and put its name in that cell, or put its git \
address there."""

# A problem that the emulator finishes in a moment, and the flag that draws its result.
SMALL = {
    "lab1_reduce": "--size 2^12",
    "lab2_device": "--size 2^16",
    "lab3_matmul": "--size 16 --output result.png",
    "lab4_tiled": "--size 64 --output result.png",
    "lab5_fractal": "--size 256 --output result.png",
    "lab6_life": "--size 128 --generations 20 --output result.png",
    "matinv_gj": "--size 32 --output result.png",
    "point_packing": "--points 7 --steps 4 --output result.svg",
}


def text(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source.strip().splitlines(True)}


def code(source: str) -> Cell:
    return {**text(source), "cell_type": "code", "execution_count": None, "outputs": []}


def relinked(page: str, folder: str) -> str:
    def moved(link: re.Match[str]) -> str:
        return f"](../{folder}/{'README.md' if link[1].startswith('#') else ''}{link[1]})"

    return re.sub(r"]\(([^):]+)\)", moved, page)


def after_section(lab: str, title: str, section: str) -> Iterator[Cell]:
    folder = SUITE / lab
    is_graded = (folder / "grading").exists()
    if title == "The whole program":
        yield text(f"Here is `host.c`.\n\n```c\n{(folder / 'host.c').read_text()}```")
        yield text(
            "The next cell is `kernel.cu`, and running it runs the whole program. Change it and "
            "run it again. `%%kernel 20` gives it a size, and `%%kernel 20 --sanitize` also "
            "runs it under the checker."
        )
        yield code(f"%%kernel\n{(folder / 'kernel.cu').read_text()}")
    elif title == "What to run":
        yield text(f"In this notebook, `lab.run` takes the flags of `bin/{lab}`.")
        if "--variant" in section:
            yield code("lab.variant, lab.seed = 1, 1  # put your own here")
        yield code(f'lab.run("{SMALL[lab]}")')
    elif title == "Classic mistakes" and is_graded:
        yield text(
            "## Your solution\n\nFill in the next cell. Running it runs your instructor's "
            "check, and the cell after it runs one small problem."
        )
        yield code(f"%%solution\n{(folder / 'starter.cu').read_text()}")
        draws = "--output" in SMALL[lab]
        yield code(f"""lab.try_solution({'"--picture mine.png"' if draws else ""})""")
    elif title == "Questions":
        size = SMALL[lab].partition(" --output")[0]
        yield code(f'lab.run("{size} --kernel textbook --estimate --report estimate.html")')
        if is_graded:
            found = re.findall(r"^\d+\. .*(?:\n +.*)*", section, re.M)
            questions = [f"> {' '.join(question.split())}\n\n" for question in found]
            yield text("## Handing in\n\nWrite your answers under the questions, and then pack.")
            yield code("%%answers\n" + "\n".join(questions))
            yield code('lab.hand_in("Your name")')


def lab_cells(lab: str) -> Iterator[Cell]:
    opening, *sections = re.split(r"^(?=## )", (SUITE / lab / "README.md").read_text(), flags=re.M)
    pictures = r"!\[[^]]*]\(([^)]+)\) ?"
    yield text(f"{opening.splitlines()[0]}\n\n{BEFORE_SET_UP}")
    yield code(f'{SET_UP}lab = cuda_labs.Lab("{lab}")')
    for section in [opening.partition("\n")[2], *sections]:
        title = section.partition("\n")[0].removeprefix("## ")
        if title.startswith("JSON"):
            continue
        if words := re.sub(pictures, "", section).strip():
            yield text(relinked(words, lab))
        if shown := re.findall(pictures, section):
            yield code("\n".join(f'lab.show("{path}")' for path in shown))
        yield from after_section(lab, title, section)


def warm_up_cells() -> Iterator[Cell]:
    page = (SUITE / "warmups/README.md").read_text()
    reading = page[page.index("## Reading a check") : page.index("## When you are stuck")]
    yield text(
        "# Warm-ups\n\nThese are small steps from C to the ideas that the labs use. In each cell, "
        'read the comment at the top, write where it says "Your", and run the cell to check it.'
        f"\n\n{BEFORE_SET_UP}"
    )
    yield code(f"{SET_UP}warmups = cuda_labs.Warmups()")
    yield text(relinked(reading, "warmups"))
    for number, starter in enumerate(sorted(SUITE.glob("warmups/[0-9]*/starter.cu")), 1):
        source = starter.read_text()
        yield text("## " + source.splitlines()[0].strip("/* ."))
        yield code(f"%%warmup {number}\n{source}")


def write(path: Path, cells: Iterator[Cell]) -> None:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": kernel},
        "cells": list(cells),
    }
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else SUITE / "notebooks"
    write(folder / "warmups.ipynb", warm_up_cells())
    for lab in SMALL:
        write(folder / f"{lab}.ipynb", lab_cells(lab))


if __name__ == "__main__":
    main()
