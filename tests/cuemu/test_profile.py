"""What --profile counts."""

import json
from pathlib import Path

import pytest
from checking import check, kernel
from harness import ROOT, cuemu, need_checker


@pytest.fixture(autouse=True)
def checker():
    need_checker()


def total(profile, name, key):
    return sum(line[key] for line in profile if line["kernel"] == name)


def test_the_profile_of_a_transpose():
    for flags, conflicts in [([], 31), (["-DFIXED"], 0)]:
        profile = check(ROOT / "gallery/transpose.cu", "--profile", *flags)["profile"]
        warps = 256 * 256 // 32
        for name, stored in [("direct", 32), ("tiled", 4)]:
            counts = [
                total(profile, name, f"{use}_{what}")
                for use in ("load", "store")
                for what in ("requests", "sectors")
            ]
            assert counts == [warps, 4 * warps, warps, stored * warps]
        assert total(profile, "tiled", "bank_conflicts") == conflicts * warps


def test_a_load_counts_once_whatever_checks_it():
    body = "const int *in = flag; const float *real = (float *)g;\n"
    body += "atomicAdd(&s[in[t % 16]], 1);\ns[t] = (int)real[t];\ns[t] = 1 << in[t % 16];"
    profile = json.loads(cuemu("--profile", "--json", kernel(body, "1, 32")).stdout)["profile"]
    assert [line["load_requests"] for line in profile] == [1, 1, 1]


def test_divergent_branches():
    body = "if (1 == t % 2) s[t] = 1;\nif (t < 32) s[t] = 2;\n"
    body += "for (int i = 0; i < t % 4; i++) s[t] = 3;"
    profile = check(kernel(body, "3, 64"), "--profile")["profile"]
    assert [line["divergent_branches"] for line in profile] == [6, 0, 18]
    assert "k.cu:6" in cuemu("--profile", "k.cu").stderr


def test_a_failed_launch_leaves_nothing_in_the_next_ones_profile():
    Path("k.cu").write_text(
        "__device__ int g[32];\n"
        "__global__ void bad() { g[threadIdx.x] = 1; if (threadIdx.x == 9) __trap(); }\n"
        "__global__ void good() { g[threadIdx.x] = 1; }\n"
        "int main() { bad<<<1, 32>>>(); cudaDeviceReset(); good<<<1, 32>>>(); }"
    )
    (line,) = json.loads(cuemu("--profile", "--json", "k.cu").stdout)["profile"]
    assert (line["line"], line["store_requests"], line["store_sectors"]) == (3, 1, 4)
