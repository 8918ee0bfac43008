"""--estimate: what limits a launch, the cards, the labs, and the recorded times of a real card."""

import functools
import json
import re
from pathlib import Path

import bench_estimates
import pytest
from harness import LABS, ROOT, cuemu, need_checker, record, refusal, run

H100 = (ROOT / "cuemu/cards/h100.txt").read_text()

# Each kernel is named for what limits it. Its grid, its block and its body follow.
LIMITED = {
    "memory traffic": (16384, 256, "((float4 *)out)[i] = ((float4 *)in)[i];"),
    "shared memory": (
        2048,
        256,
        "__shared__ float s[2048]; s[t] = t; __syncthreads(); float v = 0;"
        "for (int k = 0; k < 1600; k += 8) v += s[t + k]; out[i] = v;",
    ),
    "bank conflicts": (
        2048,
        256,
        "__shared__ float s[8192]; for (int k = 0; k < 32; k++) s[t * 32 + k] = k;"
        "__syncthreads(); out[i] = s[t];",
    ),
    "arithmetic": (
        2048,
        256,
        "float v = in[i]; for (int k = 0; k < 99; k++) v = sinf(v); out[i] = v;",
    ),
    "divergence": (
        2048,
        256,
        "float v = in[i]; if (t % 32 == 0) for (int k = 0; k < 99; k++) v = sinf(v); out[i] = v;",
    ),
    "atomics": (2048, 256, "atomicAdd(out, in[i]);"),
    "occupancy": (
        8192,
        32,
        "__shared__ float s[12000]; for (int k = 0; k < 16; k++)"
        "{ s[t] = in[i + k * 262144]; __syncthreads();"
        "out[i + k * 262144] = s[31 - t]; __syncthreads(); }",
    ),
    "too few blocks": (
        1,
        256,
        "float v = in[i]; for (int k = 0; k < 999; k++) v = sinf(v); out[i] = v;",
    ),
    "too many small blocks": (1 << 20, 1, "out[i] = 1;"),
    "launches": (1, 32, "out[i] = 1;"),
}


def program(kernels, after=""):
    lines = ["float *in, *out; __device__ int drawn;"]
    for n, (_, _, body) in enumerate(kernels):
        start = "int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;"
        lines.append(f"__global__ void k{n}(float *out, const float *in) {{ {start} {body} }}")
    lines.append("int main() { cudaMalloc(&in, 1 << 26); cudaMalloc(&out, 1 << 26);")
    for n, (grid, block, _) in enumerate(kernels):
        lines.append(f"k{n}<<<{grid}, {block}>>>(out, in); cudaDeviceSynchronize();")
    Path("k.cu").write_text("\n".join([*lines, after, "}"]))
    return "k.cu"


def estimated(*flags):
    need_checker()
    done = cuemu("--estimate", "--json", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_each_limit_is_named_and_a_weaker_card_takes_longer():
    source = program(LIMITED.values())
    h100, t4 = (
        estimated(source, "--sample", "--card", card)["estimates"] for card in ["h100", "t4"]
    )
    assert [launch["limit"] for launch in h100] == list(LIMITED)
    assert [launch["kernel"] for launch in h100] == [f"k{n}" for n in range(len(LIMITED))]
    assert all(
        slow["estimated_ms"] >= fast["estimated_ms"] for slow, fast in zip(t4, h100, strict=True)
    )
    assert t4[0]["estimated_ms"] > 5 * h100[0]["estimated_ms"]


def test_work_from_a_queue_is_shared_among_the_blocks():
    work = "float v = in[j]; for (int k = 0; k < 20; k++) v = sinf(v); out[j + 1] = v;"
    by_stride = f"for (int j = i; j < 1 << 19; j += 512 * 256) {{ {work} }}"
    by_queue = f"""__shared__ int first; for (;;) {{ __syncthreads();
        if (t == 0) first = atomicAdd(&drawn, 256);
        __syncthreads(); int j = first + t; if (j >= 1 << 19) break; {work} }}"""
    source = program([(512, 256, by_stride), (512, 256, by_queue)])
    stride, queue = (each["estimated_ms"] for each in estimated(source, "--sample")["estimates"])
    assert 0.7 < queue / stride < 2


def test_a_fault_in_a_sample_is_not_blamed_on_the_kernel():
    need_checker()
    fills, follows = (
        (16384, 256, "((int *)in)[i] = i;"),
        (16384, 256, "out[((int *)in)[(1 << 22) - 1 - i]] = 1;"),
    )
    assert (
        "Only some blocks ran" in cuemu("--estimate", "--sample", program([fills, follows])).stderr
    )


def test_copies_are_timed_by_the_description_and_labelled():
    need_checker()
    Path("slow.txt").write_text(re.sub("pageable_gb_s.*", "pageable_gb_s = 1", H100))
    source = program(
        [LIMITED["launches"]], "cudaMemcpy(in, calloc(1, 10000000), 10000000, cudaMemcpyDefault);"
    )
    text = cuemu("--estimate", "--card", "slow.txt", source).stderr
    assert "10.0 ms of copies, so it is limited by copies" in text
    assert all("estimated" in line for line in text.splitlines() if " ms" in line)


def test_they_are_near_the_card_s_recorded_times():
    need_checker()
    name = "held_out"
    measured = bench_estimates.read_times((bench_estimates.FOLDER / f"{name}.tsv").read_text())
    estimates = bench_estimates.estimate(name)
    assert bench_estimates.show(name, measured, estimates)
    assert not bench_estimates.show(name, measured, {key: 3 * ms for key, ms in estimates.items()})


def test_so_are_lab_4_s_plain_rungs():
    need_checker()
    measured = bench_estimates.read_times((bench_estimates.FOLDER / "lab4.tsv").read_text())
    estimates = bench_estimates.lab4_times(
        "estimated_ms", "--backend", "emu", "--estimate", widths=[500]
    )
    assert bench_estimates.show("lab4", {key: measured[key] for key in estimates}, estimates)


def test_the_guide_s_walk():
    """Each mend is right, and its limit and its estimate are those in the guide's table."""
    guide, plain = ((ROOT / "docs" / name).read_text() for name in ["students.md", "transpose.cu"])
    kernel = re.search(r"```c\n(__global__ void transpose.*?)```", guide, re.S)[1]
    tiled = re.sub(r"__global__.*?\n}\n", kernel, plain, count=1, flags=re.S)
    padded = tiled.replace("[TILE][TILE]", "[TILE][TILE + 1]")
    rows = re.findall(r"^\| [^|]+ \| ([a-z ]+) \| ([\d.]+) \| ([\d.]+) \|$", guide, re.M)
    for source, (limit, printed, measured) in zip([plain, tiled, padded], rows, strict=True):
        Path("mine.cu").write_text(source)
        assert cuemu("--sanitize", "mine.cu", "--", 67).stdout.startswith("0 of")
        (launch,) = json.loads(cuemu("--estimate", "--sample", "--json", "mine.cu").stdout)[
            "estimates"
        ]
        assert launch["limit"] == limit
        assert launch["estimated_ms"] == pytest.approx(float(printed), rel=0.1)
        assert 0.5 < launch["estimated_ms"] / float(measured) < 2


SMALL = {"lab3_matmul": 8, "lab4_tiled": 20, "lab5_fractal": 64, "lab6_life": 64, "matinv_gj": 20}


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_gives_estimates_and_no_measured_time(lab):
    need_checker()
    size = (
        ["--points", 5, "--steps", 2] if lab == "point_packing" else ["--size", SMALL.get(lab, 99)]
    )
    made = record(lab, "--backend", "emu", "--estimate", *size)
    runs = [each for each in made["runs"] if "skipped" not in each]
    assert runs and all(each["estimated_ms"] > 0 and each["kernel_ms"] is None for each in runs)
    assert "H100" in made["card"] and not any("speedup" in each for each in runs)
    assert (made["checked"], made["passed"]) == (
        (True, True) if lab == "point_packing" else (False, None)
    )


def lab4(*flags):
    need_checker()
    return run("lab4_tiled", "--backend", "emu", "--estimate", "--kernel", "textbook", *flags)


def test_a_lab_says_that_it_checked_nothing():
    text = lab4("--size", 99).stdout
    assert "NOT CHECKED" in text and "PASSED" not in text and "estimated ms" in text
    assert "--output" in refusal("lab4_tiled", "--estimate", "--output", "d.npy")
    assert "--estimate" in refusal("lab4_tiled", "--card", "t4")


def test_lab_4_s_questions_are_answered_for_the_card():
    flags = ["--expr", "AB", "--card", "t4", "--json"]
    limits = json.loads(lab4(*flags, "--limits").stdout)["result"]["limits"]
    assert limits["largest_tile"] == 32
    assert 12 * limits["estimated_largest_size"] ** 2 == pytest.approx(16 * 2**30, rel=0.02)
    (kernel,) = json.loads(lab4(*flags, "--time-budget", 0.05).stdout)["result"]["time_budget"][
        "kernels"
    ]
    (at_it,) = json.loads(lab4(*flags, "--size", kernel["largest_size"]).stdout)["runs"]
    assert at_it["estimated_total_ms"] == pytest.approx(50, rel=0.3)


@functools.cache
def time_of_the_h100():
    return time_on("h100")


def time_on(card):
    flags = ["--backend", "emu", "--size", 20, "--kernel", "textbook", "--estimate", "--card", card]
    return record("lab4_tiled", *flags)["runs"][0]["estimated_total_ms"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_description_as_windows_saves_it(encoding):
    need_checker()
    Path("card.txt").write_bytes(
        H100.replace(" = ", "\t=").replace("\n", " \r\n\r\n").encode(encoding)
    )
    assert time_on("card.txt") == pytest.approx(time_of_the_h100(), rel=0.01)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("clock_ghz = 1.98", "clock_ghz = 1,98", "card.txt:9: 'clock_ghz' needs a number"),
        ("clock_ghz", "clock", "card.txt:9: 'clock' is not a key"),
        ("clock_ghz", "# clock_ghz", "gives no clock_ghz"),
        ("clock_ghz", "cache_mib", "given twice"),
    ],
)
def test_a_faulty_description_is_named_by_line(old, new, message):
    Path("card.txt").write_text(H100.replace(old, new))
    assert message in refusal("lab4_tiled", "--estimate", "--card", "card.txt")


def test_the_benchmarks_describe_this_card(gpu):
    need_checker()
    Path("card.txt").write_text(
        bench_estimates.on_the_card(ROOT / "cuemu/cards/measure.cu", Path.cwd())
    )
    assert time_on("card.txt") > 0
