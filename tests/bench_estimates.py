"""make bench BENCH=estimates: how far is --estimate from what a card measures?

With a GPU, it describes that card, and times each kernel on it. Without one, it takes the H100's
description, and the times in bench/estimates/*.tsv that such a run wrote to build/figures.
"""

import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import ROOT, cuemu, execute, records, why_no_gpu

FOLDER = ROOT / "bench/estimates"
PLAIN_RUNGS = ["global", "textbook", "strips"]
WIDTHS = [500, 1024, 4096]


def output_of(command):
    done = execute(command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def on_the_card(source, folder):
    output_of(["nvcc", "-O3", "-arch=native", source, "-o", folder / "program"])
    return output_of([folder / "program"])


def lab4_times(key, *flags, widths=WIDTHS):
    flags = ["--expr", "AB", "--kernel", ",".join(PLAIN_RUNGS), *flags]
    return {
        (f"W = {width}", run["kernel"]): run[key]
        for width in widths
        for run in records("lab4_tiled", "--size", width, *flags)[0]["runs"]
    }


def measure(name, folder):
    """Lines of a job, a kernel and its milliseconds."""
    if name != "lab4":
        return on_the_card(FOLDER / f"{name}.cu", folder)
    return "".join(
        f"{job}\t{rung}\t{ms:.4g}\n" for (job, rung), ms in lab4_times("kernel_ms").items()
    )


def read_times(text):
    rows = [line.split("\t") for line in text.splitlines()]
    return {(job, kernel): float(ms) for job, kernel, ms in rows}


def estimate(name, card="h100"):
    if name == "lab4":
        return lab4_times("estimated_ms", "--backend", "emu", "--estimate", "--card", card)
    done = cuemu("--estimate", "--sample", "--json", "--card", card, FOLDER / f"{name}.cu")
    assert done.returncode == 0, done.stderr
    launched = [tuple(line.split("\t")) for line in done.stderr.splitlines() if "\t" in line]
    times = [launch["estimated_ms"] for launch in json.loads(done.stdout)["estimates"]]
    return dict(zip(launched, times, strict=True))


def factors(measured, estimated):
    return [max(estimated[key] / ms, ms / estimated[key]) for key, ms in measured.items()]


def pairs_in_order(measured, estimated):
    """For every two kernels of one job whose times differ by half."""
    return {
        (slow[1], fast[1], slow[0]): estimated[slow] > estimated[fast]
        for slow, fast in itertools.permutations(measured, 2)
        if slow[0] == fast[0] and measured[slow] >= 1.5 * measured[fast]
    }


def show(name, measured, estimated):
    print(f"\n{name:44}measured ms  estimated ms  ratio")
    for key, ms in measured.items():
        print(f"  {key[0]:20}{key[1]:22}{ms:11.4g}{estimated[key]:14.4g}{estimated[key] / ms:7.2f}")
    errors, pairs = factors(measured, estimated), pairs_in_order(measured, estimated)
    near = sum(error <= 2 for error in errors)
    print(f"  {near} of {len(errors)} are within a factor of 2.", end=" ")
    print(f"The median factor is {statistics.median(errors):.2f}, and the worst {max(errors):.2f}.")
    print(f"  {sum(pairs.values())} of {len(pairs)} pairs are in the right order.")
    for slow, fast, _ in (pair for pair, is_right in pairs.items() if not is_right):
        print(f"  {slow} is slower than {fast} on the card, and not in the estimate.")
    is_met = near >= 0.8 * len(errors) and all(pairs.values())
    if name != "fitted":
        print("  Target: four in five, and every pair:", "met" if is_met else "MISSED")
    return is_met or name == "fitted"


def main():
    kept, card, met = FOLDER, "h100", []
    with tempfile.TemporaryDirectory() as scratch:
        if not why_no_gpu():
            kept = ROOT / "build/figures"
            kept.mkdir(exist_ok=True)
            card = kept / "card.txt"
            card.write_text(on_the_card(ROOT / "cuemu/cards/measure.cu", Path(scratch)))
        for name in ["fitted", "held_out", "lab4"]:
            times = kept / f"{name}.tsv"
            if kept != FOLDER:
                times.write_text(measure(name, Path(scratch)))
            met.append(show(name, read_times(times.read_text()), estimate(name, card)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
