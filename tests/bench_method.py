"""make bench BENCH=method: the method stage's false alarms and misses.

It judges the model-written sample solutions, and each rung that meets its lab's task. A word on the
command line keeps to the names that hold it.
"""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from classroom import SOLUTIONS
from harness import ROOT
from samples import judge, judge_sample

REDUCE, MATMUL, TILED = "lab1_reduce", "lab3_matmul", "lab4_tiled"
FRACTAL, LIFE, INVERSE = "lab5_fractal", "lab6_life", "matinv_gj"
PROBLEMS = {9: "PARTIAL_SUMS, MIN", 15: "MODIFIED_CASCADE, SUM", 20: "CASCADE, SUM"}
PRODUCT = "gemm/f32.cu"

# The lab, the variant, the function or table, and the files beside rungs/*.h that it needs.
RUNGS = [
    *((REDUCE, variant, "textbook_kernel", "1_*") for variant in PROBLEMS),
    (REDUCE, 20, "sequential_kernel", "2_*"),
    (REDUCE, 15, "coarse_kernel", "3_*"),
    (REDUCE, 15, "shuffles_kernel", "4_*"),
    (REDUCE, 15, "tuned_reduction", "5_*"),
    (REDUCE, 9, "blocks_kernel", "6_*"),
    (REDUCE, 9, "tuned_scan", "7_*"),
    (MATMUL, 19, "textbook_product", "1_*"),
    (MATMUL, 19, "shared_product", "2_*"),
    (MATMUL, 19, "fused_function", "3_*"),
    (TILED, 19, "textbook_product", "2_*"),
    (TILED, 19, "strips_product", "3_*"),
    (TILED, 19, "registers_product", "4_*"),
    (TILED, 19, "vectors_product", "5_*"),
    (TILED, 19, "pipelined_product", f"6_* {PRODUCT}"),
    (TILED, 19, "tuned_product", "[269]_* gemm/*.cu"),
    (FRACTAL, 1, "textbook_fractal", "1_*"),
    (FRACTAL, 1, "tiles_fractal", "[12]_*"),
    (FRACTAL, 1, "deferred_fractal", "[1-3]_*"),
    (FRACTAL, 1, "interiors_fractal", "[1-4]_*"),
    (FRACTAL, 1, "tuned_fractal", "[1-5]_*"),
    (INVERSE, None, "two_pass_f32", "1_*"),
    (INVERSE, None, "textbook_f32", "2_*"),
    (INVERSE, None, "in_place_f32", "3_*"),
    (INVERSE, None, "tuned_kernel.run", "4_* gemm/*.cu"),
    ("point_packing", None, "textbook_scores", "1_*"),
]
NOTE = "int cuda_note(cudaError_t status, const char *, const char *, int) { return status; }\n"


def judge_rung(rung):
    lab, variant, name, patterns = rung
    wrapper = "fused" if "fused" in name else "matrix" if lab in (MATMUL, TILED) else lab
    scratch = "tuned_kernel.scratch_bytes(n, false)" if "." in name else "12 * n * n"
    defines = {"RUNG": name, "PROBLEM": PROBLEMS.get(variant), "SCRATCH": scratch}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for source in (ROOT / lab / "rungs", ROOT / "matrix"):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        for header in (*ROOT.glob("common/*.h"), SOLUTIONS / "function_19.cuh"):
            shutil.copy(header, folder)
        (folder / "solution.cu").write_text(
            "".join(f"#define {key} {value}\n" for key, value in defines.items())
            + (SOLUTIONS / "rungs" / f"{wrapper}.cu").read_text()
            + NOTE
        )
        files = [path for pattern in patterns.split() for path in folder.glob(pattern)]
        files += [folder / "cuda_try.h", folder / "error.h", *folder.glob("matexpr/*.h")]
        flags = ["--variant", variant] if variant else []
        return judge(lab, folder / "solution.cu", *files, *flags)


def run(title, cases, judge_one, is_as_wanted):
    cases = {name: case for name, case in cases.items() if "".join(sys.argv[1:2]) in name}
    missed = flagged = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, found in zip(cases, pool.map(judge_one, cases.values()), strict=False):
            if not is_as_wanted(found):
                missed += 1
                stages = [s for s in found["stages"].values() if s["state"] == "failed"]
                print(f"  MISJUDGED {name}:", *(f"{s['summary']}\n{s['detail']}" for s in stages))
            flagged += bool(found["flags"])
            for flag in found["flags"]:
                print(f"  flagged {name}: {flag['text']}")
    print(f"{title}: {missed} of {len(cases)} misjudged, {flagged} flagged", flush=True)
    return missed


def samples(folder):
    return {f"{folder}/{path.stem}": path for path in sorted((SOLUTIONS / folder).glob("*.cu"))}


def is_full(found):
    return found["share"] == 1 and found["stages"]["method"]["state"] == "passed"


def is_marked_down(found):
    return found["stages"]["method"]["state"] == "failed" and found["share"] <= 0.5


if __name__ == "__main__":
    rungs = {f"rungs/{rung[0]} {rung[1] or ''} {rung[2]}": rung for rung in RUNGS}
    missed = run("Sound solutions", samples("sound"), judge_sample, is_full)
    missed += run("Rungs", rungs, judge_rung, is_full)
    missed += run("Wrong methods", samples("wrong_method"), judge_sample, is_marked_down)
    sys.exit(missed > 0)
