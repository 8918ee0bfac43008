"""Each lab's host.c and kernel.cu: short, plain, right, and able to fail."""

import re
import shutil
from pathlib import Path

import pytest
from harness import LABS, ROOT, cuemu, execute, need_checker, why_no_gpu

NVCC_LINE = "nvcc -I../common host.c kernel.cu ../common/basics/*.c -o program"
CPLUSPLUS = r"\b(template|class|auto|namespace|constexpr|nullptr)\b|::"
each_lab = pytest.mark.parametrize("lab", LABS)


def program(lab, backend=None):
    return ROOT / f"build/programs/{lab}.{backend or ('emu' if why_no_gpu() else 'gpu')}"


def assert_passes(command):
    done = execute(command)
    assert done.returncode == 0 and "PASSED" in done.stdout, done.stdout + done.stderr
    return done


@each_lab
def test_the_folder_shows_the_lesson(lab):
    host, kernel = ((ROOT / lab / name).read_text() for name in ["host.c", "kernel.cu"])
    assert len((host + kernel).splitlines()) <= 200
    assert not re.search(CPLUSPLUS, host + kernel)
    assert all(call in host for call in ["main(", "cudaMalloc(", "cudaMemcpy(", "cudaFree("])
    assert "<<<" in kernel
    assert NVCC_LINE in (ROOT / lab / "README.md").read_text()
    assert len(list((ROOT / lab).iterdir())) <= 12
    rungs = sorted((ROOT / lab / "rungs").glob("[0-9]*.cu"))
    assert rungs and all(path.read_text().startswith("/* Rung") for path in rungs)
    assert not re.search(CPLUSPLUS, re.sub(r"/\*.*?\*/", "", rungs[0].read_text(), flags=re.S))


@each_lab
def test_it_agrees_with_the_cpu_at_awkward_sizes(lab):
    refused = execute([program(lab), "ten"])
    least, most = map(int, re.search(r"from (\d+) to (\d+)", refused.stderr).groups())
    assert refused.returncode == 2 and execute([program(lab), most + 1]).returncode == 2
    assert_passes([program(lab)])
    for size in {least, 7, 17, min(33, most), min(257, most)}:
        assert_passes([program(lab), size])


@each_lab
def test_the_checker_has_nothing_to_say(lab):
    need_checker()
    done = assert_passes([program(lab, "check"), 19])
    assert not re.search(r"\.cu?:\d", done.stderr)


@each_lab
def test_it_is_clean_under_the_sanitizer(gpu, lab):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not on the PATH")
    for tool in ["memcheck", "racecheck"]:
        assert_passes(["compute-sanitizer", "--tool", tool, "--error-exitcode=9", program(lab), 19])


def copy_of(lab):
    """The lab's two files, with common/ beside their folder."""
    Path("common").symlink_to(ROOT / "common")
    Path("lab").mkdir()
    for name in ["host.c", "kernel.cu"]:
        shutil.copy(ROOT / lab / name, "lab")
    return Path("lab")


@each_lab
def test_it_fails_when_the_kernels_do_nothing(lab):
    kernel = copy_of(lab) / "kernel.cu"
    kernel.write_text(re.sub(r"(__global__[^{;]*\{)", r"\1 return;", kernel.read_text()))
    done = cuemu("-Icommon", "lab/host.c", kernel, *Path("common/basics").glob("*.c"), "--", 19)
    assert done.returncode == 1 and "FAILED" in done.stdout, done.stdout + done.stderr


def test_the_sheets_nvcc_line():
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on the PATH")
    done = execute(["bash", "-c", f"{NVCC_LINE} && ./program 99"], cwd=copy_of("lab2_device"))
    if why_no_gpu():
        assert done.returncode == 3 and "make run uses the emulator" in done.stderr
    else:
        assert done.returncode == 0 and "PASSED" in done.stdout


def checked_after(name, old, new, size=100):
    """What `make check` says of lab 2 after this edit."""
    need_checker()
    path = copy_of("lab2_device") / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    sources = ["lab/host.c", "lab/kernel.cu", *Path("common/basics").glob("*.c")]
    done = cuemu("--sanitize", "-O2", "-Icommon", *sources, "--", size)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "name, old, new, said",
    [
        ("kernel.cu", "(count + THREADS - 1) /", "count /", r"0 blocks(.|\n)*kernel.cu:\d"),
        ("kernel.cu", "THREADS 256", "THREADS 1089", "1089 threads is over the limit"),
        ("kernel.cu", 'extern "C" void', "void", 'must be extern "C"'),
        ("host.c", "(z, d_z, bytes,", "(z, d_z, count,", "never copied back"),
        ("host.c", "compare_floats(z,", "compare_floats(d_z,", r"host.c:\d+.*read by the host"),
    ],
)
def test_a_beginner_s_mistake_is_named(name, old, new, said):
    output = checked_after(name, old, new)
    assert re.search(said, output) and "basics" not in output, output


def test_a_kernel_s_file_can_use_cuda_check():
    start = 'extern "C" void launch_add('
    use = f'#include "basics.h"\nvoid wait() {{ CUDA_CHECK(cudaDeviceSynchronize()); }}\n{start}'
    assert "PASSED" in checked_after("kernel.cu", start, use)
