"""An exercise's integers are exact, even those that a double cannot hold."""

import classroom
import pytest
from classroom import labgrade, write_files
from samples import judge

REFERENCE = """void reference(int n, const int x[n], unsigned long long y[n]) {
    for (int i = 0; i < n; i++) y[i] = 1ULL << 63 | x[i];
}
"""
# It is right in the smaller trials.
SOLUTION = """__global__ void mark(int n, const int *x, unsigned long long *y) {
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i < n) y[i] = 1ULL << 63 | (x[i] ^ (i == 40));
}
extern "C" int solve(int n, const int *x, unsigned long long *y) {
    mark<<<(n + 31) / 32, 32>>>(n, x, y);
    return cudaGetLastError();
}
"""


@pytest.fixture(autouse=True)
def exercise():
    classroom.need_class_commands()
    files = {"settings.txt": "title = Bits\nsize = --n 50\n", "README.md": "Set the top bit."}
    files |= {"reference.c": REFERENCE, "solution.cu": SOLUTION}
    write_files({f"bits/{name}": text for name, text in files.items()})


def test_the_lowest_of_64_bits_counts():
    found = judge("./bits", "bits/solution.cu")
    assert not found["passed"] and "Element 40 is" in found["stages"]["results"]["detail"]


def test_a_result_file_cannot_show_all_64_bits():
    write_files({"y.txt": f"{2**63}\n" * 50})
    assert "2^53" in labgrade("check", "./bits", "y.txt", expect=3).stderr
