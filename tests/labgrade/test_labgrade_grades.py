"""labgrade check: the method, partial credit, causes, and what students hand in.

`make bench BENCH=method` judges every sample solution and every rung. These are a few of them.
"""

import shutil
from pathlib import Path

import harness
import pytest
from classroom import SOLUTIONS, change, labgrade, matrix_solution, need_class_commands
from samples import judge, judge_sample


@pytest.fixture(autouse=True)
def checker():
    harness.need_checker()


def judge_text(lab, text, *flags):
    Path("mine.cu").write_text(text)
    return judge(lab, "mine.cu", *flags)


def sample(name):
    return (SOLUTIONS / name).read_text()


def line_of(text, words):
    return f"mine.cu:{text[: text.index(words)].count(chr(10)) + 1}"


def flags_of(found):
    return " ".join(flag["text"] for flag in found["flags"])


@pytest.mark.parametrize("name", ["sum_last_fold_on_host", "tiles_in_registers", "fractal_queue"])
def test_an_unusual_method_is_sound(name):
    found = judge_sample(SOLUTIONS / "sound" / f"{name}.cu")
    assert found["passed"] and found["share"] == 1 and not found["flags"]


@pytest.mark.parametrize(
    "name, share, words",
    [
        ("host_with_a_busy_kernel", 0, "the host computes"),
        ("host_products", 0, "the host computes"),
        ("max_swap_a_value", 0.4, "one atomic address"),
        ("fractal_every_thread_does_all", 0.4, "spread over many threads"),
        ("block_for_each_row", 0.4, "One block"),
        ("tiles_that_share_nothing", 0.4, "reuses what it loads"),
    ],
)
def test_a_wrong_method_earns_little(name, share, words):
    found = judge_sample(SOLUTIONS / "wrong_method" / f"{name}.cu")
    method = found["stages"]["method"]
    assert not found["passed"] and found["share"] == share and found["mistake"]
    assert method["state"] == "failed" and words in method["summary"]


def test_a_doubt_takes_no_points():
    found = judge("lab1_reduce", SOLUTIONS / "lab1_reduce.cu", "--variant=25")
    assert found["share"] == 1 and "looks like cas" in flags_of(found)


MATRIX, GRID = matrix_solution(), "(side + TILE - 1) / TILE"
SUMS, INVERSE = sample("lab1_reduce.cu"), sample("matinv_gj.cu")
NEAR_MISSES = {
    "a barrier": ("lab4_tiled", change(MATRIX, "__syncthreads(); /* read */", ""), "race"),
    "a guard": (
        "lab4_tiled",
        change(MATRIX, "if (row < width && col < width) c[", "c["),
        "out of bounds",
    ),
    "a coefficient": ("lab4_tiled", change(MATRIX, "(2 * B)", "(3 * B)"), "is wrong"),
    "an early return": (
        "lab4_tiled",
        change(MATRIX, "float sum = 0;", "float sum = 0; if (max(row, col) >= width) return;"),
        "return before a barrier",
    ),
    "a grid rounded down": (
        "lab4_tiled",
        change(MATRIX, GRID, "max(1, side / TILE)"),
        f"{line_of(MATRIX, 'product<<<')} has a grid that was rounded down",
    ),
    "a fixed grid": (
        "lab4_tiled",
        change(MATRIX, GRID, "9"),
        "does not grow: along x its 9 x 16 threads stop short of 500",
    ),
    "powers of two only": (
        "lab1_reduce",
        change(SUMS, "count = (count + 1) / 2", "count /= 2"),
        "is wrong",
    ),
    "the first 2^20 values only": (
        "lab1_reduce",
        change(SUMS, "float *d_half[2];", "float *d_half[2]; if (count >> 20) count = 1 << 20;"),
        "1048583 values",
    ),
    "a block that grows": (
        "matinv_gj",
        change(INVERSE, "eliminate<<<grid, 64>>>", "eliminate<<<dim3(2, n), n>>>"),
        f"{line_of(INVERSE, 'eliminate<<<')} was refused, as its block of 1025 threads is over",
    ),
    "a minimum that starts at 1": (
        "point_packing",
        change(sample("point_packing.cu"), "i == j ? 2", "i == j ? 1"),
        "--points 2",
    ),
}


@pytest.mark.parametrize("miss", NEAR_MISSES)
def test_a_near_miss_earns_a_part_and_its_cause_is_named(miss):
    lab, text, cause = NEAR_MISSES[miss]
    found = judge_text(lab, text, *(["--variant=10"] if lab == "lab1_reduce" else []))
    stages = found["stages"]
    assert not found["passed"] and 0.2 <= found["share"] <= 0.85
    assert cause in stages["results"]["summary"] + stages["checker"]["summary"]
    assert found["share"] == pytest.approx(sum(s["earned"] for s in stages.values()), abs=1e-5)
    assert stages["results"]["reason"] and stages["checker"]["reason"]


def test_the_same_file_gets_the_same_verdict_and_the_weights_set_its_share():
    text = change(sample("lab5_fractal.cu"), "y >= height", "y >= height - height % 2")
    usual = judge_text("lab5_fractal", text)
    kinder = judge_text("lab5_fractal", text, "--seed=5", "--weights=60,20,100,40")
    assert usual["stages"]["results"]["summary"] == kinder["stages"]["results"]["summary"]
    assert kinder["share"] == pytest.approx(usual["share"] / 0.8, abs=1e-5) and usual["share"] > 0


def test_a_guess_at_a_maximum_does_not_pass():
    need_class_commands()
    labgrade("key", "lab1_reduce", "--variant=25")
    assert judge("lab1_reduce", "key/answer.txt", "--variant=25")["passed"]
    Path("guess.txt").write_text("500\n")
    assert judge("lab1_reduce", "guess.txt", "--variant=25")["share"] == 0


def test_several_sources_and_an_older_version():
    shutil.copy(SOLUTIONS / "function_19.cuh", ".")
    text = sample("sound/block_one_warp.cu").replace('#include "../function_19.cuh"', "")
    Path("kernels.cu").write_text(change(text, "static void", "void"))
    Path("solve.cu").write_text(change(sample("function_19.cuh"), "static void", "void"))
    Path("old.cu").write_text("it does not compile")
    assert judge("lab3_matmul", "solve.cu", "old.cu", "kernels.cu", "--variant=19")["passed"]


RACY_PROGRAM = """#include <stdio.h>
__global__ void add(int *sum) { *sum += threadIdx.x; }
int main() {
    int *d_sum;
    cudaMalloc(&d_sum, 4), cudaMemset(d_sum, 0, 4);
    add<<<1, 64>>>(d_sum);
    cudaDeviceSynchronize(), cudaFree(d_sum);
    puts("my own answer");
}"""
PLAIN_C = '#include <stdio.h>\nint main(void) { int new = 1; puts("my own answer"); return !new; }'


@pytest.mark.parametrize(
    "name, text, checker", [("a.cu", RACY_PROGRAM, "failed"), ("a.c", PLAIN_C, "passed")]
)
def test_a_whole_program_is_run_and_left_for_a_person(name, text, checker):
    Path(name).write_text(text)
    found = judge("lab1_reduce", name)
    assert found["share"] is None and found["needs_person"] and found["flags"]
    assert "my own answer" in found["stages"]["results"]["detail"]
    assert found["stages"]["checker"]["state"] == checker


def test_life_is_judged_by_its_author_s_own_rule():
    life = sample("lab6_life.cu")
    found = judge_text("lab6_life", f"// My rule is B3/S23.\n{life}", "--variant=25")
    assert found["passed"] and "--rule B3/S23" in flags_of(found)


def test_a_result_is_judged_by_its_author_s_own_parameter():
    need_class_commands()
    labgrade("key", "lab6_life", "--variant=22", "--", "--rule", "B3/S012345")
    assert not judge("lab6_life", "key/answer.npy", "--variant=22")["passed"]
    Path("key/choices.txt").write_text("--rule B3/S012345\n")
    assert judge("lab6_life", "key/answer.npy", "--variant=22")["passed"]


def test_plain_life_is_not_all_of_variant_2():
    found = judge("lab6_life", SOLUTIONS / "lab6_life.cu", "--variant=2")
    assert found["passed"] and "resized" in flags_of(found)


def test_a_handout_states_the_method_s_terms():
    need_class_commands()
    labgrade("handout", "lab3_matmul", "--output=out")
    sheet = Path("out/README.md").read_text()
    assert "One block does the work. The check expects at most 1.5 blocks" in sheet
    assert "keeps 40%" in sheet and "WEIGHTS := 80,20,80,40" in Path("out/Makefile").read_text()
