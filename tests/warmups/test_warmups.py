"""The warm-ups, as a student meets them in a copy of their folder."""

# A case reads best on one line.
# ruff: noqa: E501

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, execute, need_checker

NAMES = sorted(path.parent.name for path in ROOT.glob("warmups/*/task.c"))


@pytest.fixture(autouse=True)
def own_copy(in_own_folder):
    need_checker()
    shutil.copytree(ROOT / "warmups", "warmups", ignore=shutil.ignore_patterns(".solved"))


def warmup(*words, expect, **options):
    done = execute([ROOT / "bin/warmup", *words], **options)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def answer_with(number, old, new):
    text = Path("warmups", NAMES[number - 1], "answer.cu").read_text()
    assert old in text
    Path("try.cu").write_text(text.replace(old, new))
    return number, "try.cu"


@pytest.mark.parametrize("name", NAMES)
def test_the_answer_solves_it_and_the_starter_does_not(name):
    said = warmup(name, f"warmups/{name}/answer.cu", expect=0)
    assert "Solved" in said and "warning" not in said
    assert f"({name}/starter.cu)" in (ROOT / "warmups/README.md").read_text()
    if (ROOT / "warmups" / name / ".solved").exists():
        pytest.skip("the starter has been filled in")
    assert "Not yet" in warmup(name, expect=1)


def test_progress():
    first = Path("warmups", NAMES[0])
    shutil.copy(first / "answer.cu", first / "starter.cu")
    shutil.rmtree("warmups/02_guard")
    assert "1 of 12 solved. Next is warmups/03_blocks/starter.cu" in warmup(expect=0)
    assert re.match("solved +Warm-up 1: ", warmup("--list", expect=0, cwd=first))
    (first / "starter.cu").write_text("oops")
    said = warmup(expect=2)
    assert "0 of 12 solved" in said and "starter.cu:1: error" in said


def test_a_wrong_cell_is_shown_with_its_writer():
    said = warmup(
        *answer_with(3, "out[i] = a[n - 1 - i]", "out[i] = a[i == 6 ? 0 : n - 1 - i]"), expect=1
    )
    expected, yours = (re.search(f"  {row} (.*)", said)[1].split() for row in ("expected", "yours"))
    assert [i for i in range(10) if yours[i] != expected[i]] == [6] and yours[6].endswith("*")
    assert f"should be {expected[6]}, and is {yours[6][:-1]}. Block 1, thread 2 wrote it" in said
    shown = re.search(r"```\n(Not yet.*?)```", (ROOT / "warmups/README.md").read_text(), re.S)[1]
    assert shown in said


MISTAKES = {
    "a loop in each thread": (1, "int i = threadIdx.x;", "for (int i = 0; i < blockDim.x; i++)", "<- over"),
    "an endless loop": (1, "out[i] =", "for (;;) out[i] =", "Is a loop endless?"),
    "blocks rounded down": (3, "(n + THREADS - 1) / THREADS", "n / THREADS", "out[8] should be"),
    "no blocks": (3, "(n + THREADS - 1) / THREADS", "0", "at least one block"),
    "rows for columns": (4, "r * columns + c", "r * rows + c", "the last of 2 writes"),
    "a size in elements": (5, "d_out, bytes, cudaMemcpyD", "d_out, n, cudaMemcpyD", "No copy reached it"),
    "no cudaFree": (5, "cudaFree(d_a);", "", "never given to cudaFree"),
    "no kernel": (5, "size_t bytes", "while (n--) out[n] = -a[n];\nreturn;\nsize_t bytes", "no kernel made it"),
    "pieces for strides": (
        6,
        "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)",
        "int each = (n + 7) / 8, first = each * (blockIdx.x * 4 + threadIdx.x);\n"
        "for (int i = first; i < first + each && i < n; i++)",
        "neighbouring elements",
    ),
    "one barrier": (8, "__syncthreads(); /* everyone", "/*", "race"),
    "no tree": (
        10,
        "if (t < gap) sums[t] += sums[t + gap];",
        "for (int k = 0; !t && k < gap; k++) sums[k] += sums[k + gap];",
        "In a tree",
    ),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(mistake):
    *change, words = MISTAKES[mistake]
    assert words in warmup(*answer_with(*change), expect=1)


def test_bad_words():
    assert "no warm-up '14'" in warmup(14, expect=2)
    assert "has no function" in warmup(*answer_with(1, 'extern "C" void', "void"), expect=2)
    assert "unknown flag" in warmup("--next", expect=2)
    assert "cannot read none.cu" in warmup("guard", "none.cu", expect=2)
