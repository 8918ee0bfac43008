"""Lab 2, and the choice of back end."""

import json
import os

import numpy as np
import oracle
import pytest
from harness import ROOT, execute, record, refusal, run, why_no_gpu

LAB = ROOT / "bin/lab2_device"
HIDDEN = {"CUDA_VISIBLE_DEVICES": ""}


def test_a_gpu_is_there_when_required():
    if os.environ.get("REQUIRE_GPU", "") in ("", "0") and why_no_gpu():
        pytest.skip(why_no_gpu())
    assert not why_no_gpu()


@pytest.mark.parametrize("rung", ["textbook", "tuned"])
@pytest.mark.parametrize("size", [1, 1025, 10007])
def test_addition(rung, size):
    run("lab2_device", "--size", size, "--kernel", rung, "--output", "z.npy")
    x, y = (oracle.uniform(size, -1, 1, stream=stream) for stream in (0, 1))
    assert np.array_equal(np.load("z.npy"), x + y)


def test_verify_a_users_vector():
    x = np.array([1.5, -2, 1e10], np.float32)
    np.savetxt("x.txt", x)
    z = x + oracle.uniform(3, -1, 1, stream=1)
    for answer, code in [(z, 0), (z[::-1], 1), (z[:2], 1)]:
        np.save("z.npy", answer)
        run("lab2_device", "--input", "x.txt", "--verify", "z.npy", expect=code)


def test_facts_and_samples():
    result = record("lab2_device")
    device = result["result"]["devices"][0]
    assert (device["name"], device["threads_per_block"]) == (result["device"], 1024)
    samples = {each["kernel"]: each for each in result["runs"]}
    assert {"pageable-up", "pinned-down", "device-copy", "launch"} < set(samples)
    assert all(each["passed"] and each["kernel_ms"] > 0 for each in samples.values())


def test_peaks_follow_from_the_facts(gpu):
    device = record("lab2_device", "--size", 1)["result"]["devices"][0]
    bandwidth = 2 * device["memory_clock_mhz"] * device["bus_bits"] / 8e3
    assert device["peak_gb_per_s"] == pytest.approx(bandwidth)
    assert device["peak_gflops"] == pytest.approx(2e-3 * device["cores"] * device["clock_mhz"])


def test_auto_falls_back_with_one_line():
    done = execute([LAB, "--size", 9, "--json"], HIDDEN)
    result = json.loads(done.stdout)
    assert (done.returncode, result["backend"]) == (0, "emu")
    (notice,) = done.stderr.splitlines()
    assert "emulator" in notice and result["result"]["no_gpu"]["cause"] in notice


def test_gpu_never_falls_back():
    assert "no usable GPU" in refusal("lab2_device", "--backend", "gpu", expect=3, env=HIDDEN)


def test_a_hidden_gpu_is_diagnosed(gpu):
    assert "CUDA_VISIBLE_DEVICES" in refusal("lab2_device", expect=3, env=HIDDEN)


def test_a_device_that_is_not_there():
    assert "no device 99" in refusal("lab2_device", "--device", 99, expect=3)


def test_the_sibling_is_found_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(LAB)
    done = execute([tmp_path / "link", "--backend", "emu", "--size", 9])
    assert (done.returncode, done.stderr) == (0, "")
