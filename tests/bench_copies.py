"""make bench BENCH=copies: the false alarms and the misses of the search for copied sources.

Each folder on the command line is a class of independent solutions, as .cu files. Without one, the
model-written samples are. Then each solution is also copied, in disguise, by one more student.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import classroom
import harness
from classroom import LAB, LABGRADE, SOLUTIONS


def flagged_pairs(texts):
    """Only SIM is on the PATH, so the sources are compared and never run."""
    shutil.rmtree("in", ignore_errors=True)
    Path("in").mkdir()
    handles = [student["handle"] for student in classroom.students()]
    for handle, text in zip(handles, texts, strict=False):
        Path("in", f"{handle}.cu").write_text(text)
    words = ["grade", LAB, "in", "--forget", "--no-sandbox", "--backend=emu"]
    harness.execute([LABGRADE, *words], {"PATH": os.getcwd()})
    pages = Path("course/grades", LAB, "similar").glob("*.html")
    return {frozenset(map(handles.index, page.stem.split("_"))) for page in pages}


def measure(title, paths):
    texts = [re.sub('#include ".*', "", path.read_text(errors="replace")) for path in paths]
    count = len(texts)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.symlink(shutil.which("sim_c++"), "sim_c++")
        classroom.assign(classroom.canvas_rows(classroom.people(2 * count)))
        alarms = flagged_pairs(texts)
        with_copies = flagged_pairs([*texts, *map(classroom.disguised, texts)])
    for pair in alarms:
        print("  false alarm:", *(paths[i].name for i in pair))
    found = sum({i, count + i} in with_copies for i in range(count))
    pairs = count * (count - 1) // 2
    print(f"{title}: {len(alarms)} false alarms in {pairs} pairs; {found} of {count} copies found")


if __name__ == "__main__":
    for given in [Path(word).resolve() for word in sys.argv[1:]] or [SOLUTIONS / "sound"]:
        measure(given.name, sorted(given.glob("*.cu")))
