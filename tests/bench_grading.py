"""make bench BENCH=grading: how long a large class takes on two cores without a GPU."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import classroom
from classroom import LAB, LABGRADE


def timed_grade(job, submissions, expected, target_seconds):
    words = [LABGRADE, "grade", LAB, submissions, "--backend=emu"]
    start, peak = time.monotonic(), 0
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as running:
        while running.poll() is None:
            lines = Path(f"/proc/{running.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in lines if "VmHWM" in line)])
            time.sleep(0.05)
    seconds = time.monotonic() - start
    assert running.returncode == 0 and classroom.grades(classroom.results()) == expected
    verdict = "met" if seconds <= target_seconds and peak * 1024 < 200e6 else "MISSED"
    measured = f"{seconds:5.0f} s {peak / 1024:4.0f} MiB"
    print(f"{job:34} {measured}   {target_seconds} s and 200 MB: {verdict}", flush=True)


def sources():
    timed_grade(
        "200 sources of eight kinds", "submissions.zip", classroom.make_class("canvas", 200), 600
    )


def result_files(kind):
    """One in twenty is a copy of a neighbour's, so that the search for its owner is timed too."""
    known = classroom.assign(classroom.canvas_rows(classroom.people(2000)))
    Path("in").mkdir()
    content = b""
    for i, student in enumerate(known):
        content = content if i % 20 == 19 else classroom.result_file(student, LAB, 500, kind)
        Path("in", f"{student['handle']}.{kind}").write_bytes(content)
    expected = [("failed", 0) if i % 20 == 19 else ("passed", 60) for i in range(2000)]
    timed_grade(f"2,000 results at W = 500, as .{kind}", "in", expected, 120)
    assert sum(bool(student["flags"]) for student in classroom.results()["students"]) == 100


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    for job, *arguments in [(sources,), (result_files, "npy"), (result_files, "txt")]:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            job(*arguments)
