"""The checker: cases at the edge of each rule."""

from pathlib import Path

import pytest
from checking import KERNEL, SHUFFLED, Cases, check, kernel, labels
from harness import cuemu, need_checker, refusal


@pytest.fixture(autouse=True)
def checker():
    need_checker()


POST = "g[b] = 1; __threadfence(); atomicExch(flag + b, 1);"
WAIT = "while (!atomicAdd(flag + {}, 0)) {{}}"
CASES = {
    "a chain of flags": (
        f"if (b) {{ {WAIT.format('b - 1')} g[64 + b] = g[0]; }} {POST}",
        "9, 1",
        [],
    ),
    "one flag vouches for one block": (
        f"if (b < 2) {{ {POST} }} else {{ {WAIT.format(1)} g[9] = g[0] + g[1]; }}",
        "3, 1",
        ["race"],
    ),
    "a write after the fence": (
        "if (!b) { __threadfence(); *g = 1; atomicExch(flag, 1); }"
        f"else {{ {WAIT.format(0)} g[1] = *g; }}",
        "2, 1",
        ["race"],
    ),
    "a fence for the block only": (
        "if (!b) { *g = 1; __threadfence_block(); atomicExch(flag, 1); }"
        f"else {{ {WAIT.format(0)} g[1] = *g; }}",
        "2, 1",
        ["race"],
    ),
    "all fence and one takes the ticket": (
        "g[b * 64 + t] = t; __threadfence(); __syncthreads();"
        "if (!t) s[0] = atomicAdd(flag, 1); __syncthreads();"
        "if (s[0] == 2) g[192 + t] = g[t] + g[127 - t];",
        "3, 64",
        [],
    ),
    "a lock": (
        "while (atomicCAS(flag, 0, 1)) {} __threadfence(); ++*g;"
        "__threadfence(); atomicExch(flag, 0);",
        "3, 40",
        [],
    ),
    "a lock with no fence": (
        "while (atomicCAS(flag, 0, 1)) {} ++*g; atomicExch(flag, 0);",
        "3, 1",
        ["race"],
    ),
    "a lock given back by a plain store": (
        "if (!t) { while (atomicCAS(flag, 0, 1)) {} __threadfence(); ++*g;"
        "__threadfence(); *flag = 0; }",
        "5, 32",
        [],
    ),
    "a lock given back by a plain store, with no fence": (
        "while (atomicCAS(flag, 0, 1)) {} ++*g; *flag = 0;",
        "3, 1",
        ["race"],
    ),
    "blocks that take turns by a volatile": (
        "volatile int *turn = flag; while (*turn != b) {} __threadfence(); ++*g;"
        "__threadfence(); *turn = b + 1;",
        "5, 1",
        [],
    ),
    "a fence makes no sum atomic": ("__threadfence(); *(volatile int *)g += b;", "3, 1", ["race"]),
    "a struct passed by value": ("g[t] = width(((int2 *)flag)[t]);", "1, 9", ["out of bounds"]),
    "or by reference": ("clear(((int2 *)s)[t]); g[t] = width(*((int2 *)s + t));", "1, 9", []),
    "a lock for a whole block": (
        "if (!t) { while (atomicExch(flag, 1)) {} __threadfence(); } __syncthreads();"
        "g[t] += b; __threadfence(); __syncthreads(); if (!t) atomicExch(flag, 0);",
        "6, 64",
        [],
    ),
    "a lock in shared memory": (
        "if (!t) s[0] = s[1] = 0; __syncthreads();"
        "for (bool done = false; !done;) if (!atomicCAS(s, 0, 1)) {"
        "__threadfence_block(); s[1] += t; __threadfence_block(); atomicExch(s, 0); done = true; }"
        "__syncthreads(); if (!t) g[b] = s[1];",
        "2, 64",
        [],
    ),
    "the last ticket clears the counter": (
        "g[b] = b; __threadfence();"
        "if (atomicAdd(flag, 1) == 7) { g[9] = g[0] + g[6] + *flag; *flag = 0; }",
        "8, 1",
        [],
    ),
    "another thread of the last block clears it": (
        "if (!t) { atomicAdd(g, b); __threadfence(); s[0] = atomicInc((unsigned *)flag, 99); }"
        "__syncthreads(); if (s[0] == 4 && t == 33) { g[1] = *g; *g = 0; *flag = 0; }",
        "5, 64",
        [],
    ),
    "persistent blocks, of which the last resets the queue": (
        "for (;;) { if (!t) s[0] = atomicAdd(flag, 1); __syncthreads();"
        "int job = s[0]; __syncthreads(); if (job >= 8) break; g[job * 32 + t] += job; }"
        "if (!t && atomicAdd(flag + 1, 1) == 2) flag[0] = flag[1] = 0;",
        "3, 32",
        [],
    ),
    "persistent blocks that meet between steps": (
        "for (int step = 0; step < 4; step++) {"
        "g[step % 2 * 128 + b * 32 + t] = g[(step + 1) % 2 * 128 + (b + 1) % 4 * 32 + t] + 1;"
        "__syncthreads();"
        "if (!t) { __threadfence();"
        "if (atomicAdd(flag, 1) == 3) { *flag = 0; __threadfence(); atomicAdd(flag + 1, 1); }"
        "while (*(volatile int *)(flag + 1) <= step) {} __threadfence(); }"
        "__syncthreads(); }",
        "4, 32",
        [],
    ),
    "a sum is no ticket": (
        "atomicAdd(flag, t); if (b == 1 && t == 63) *flag = 0;",
        "2, 64",
        ["race"],
    ),
    "a count that is read too early": (
        "g[atomicAdd(flag, 1)] = t; if (b == 1 && t == 63) flag[1] = *flag;",
        "2, 64",
        ["race"],
    ),
    "the first ticket clears the counter": (
        "if (!atomicAdd(flag, 1)) *flag = 0;",
        "3, 1",
        ["race"],
    ),
    "a loop of atomicCAS": (
        "int old = *g, seen; do { seen = old; old = atomicCAS(g, seen, seen + t); }"
        "while (old != seen);"
        "if (t > *flag) atomicMax(flag, t);",
        "2, 64",
        [],
    ),
    "a read beside atomicAdd": ("g[b * 64 + t] = *flag; atomicAdd(flag, 1);", "2, 64", ["race"]),
    "the last member of a struct": (
        "struct { int v[4]; } a = {}, *p = &a; g[t] = p->v[t];",
        "1, 5",
        ["out of bounds"],
    ),
    "half of another thread's double": (
        "((double *)g)[t] = t; flag[t] = g[2 * t + 3];",
        "1, 8",
        ["race"],
    ),
    "a double that all read, and the last writes": (
        "double *p = (double *)g, x = p[1]; if (b == 3 && t == 7) g[3] = x + 1;",
        "4, 8",
        ["race"],
    ),
    "vectors of which only some are set": (
        "s[t] = 0; __syncthreads(); ((int4 *)g)[t] = ((int4 *)s)[t];",
        "1, 8",
        ["uninitialised"],
    ),
    "neighbouring bytes": ("((char *)g)[b * 64 + t] = t;", "2, 64", []),
    "bytes in place": ("char *c = (char *)g; c[t] = c[t + 1] + 1;", "1, 64", ["race"]),
    "an atomic and a plain write": ("if (!t) *g = 5; atomicAdd(g, 1);", "1, 64", ["race"]),
    "many readers, then a writer": (
        "int x = *g; if (b == 8 && t == 63) *g = x + 1;",
        "9, 64",
        ["race"],
    ),
    "a barrier does not cross blocks": (
        "g[b * 64 + t] = 1; __syncthreads(); s[t] = g[t];",
        "2, 64",
        ["race"],
    ),
    "syncwarp covers one warp": ("s[t] = t; __syncwarp(); g[t] = s[t ^ 32];", "1, 64", ["race"]),
    "syncwarp covers its mask": (
        "s[t] = t; __syncwarp(t < 16 ? 0xffff : 0xffff0000); g[t] = s[t ^ 16];",
        "1, 32",
        ["race"],
    ),
    "the same value": ("*flag = 1;", "2, 64", ["warning: race"]),
    "different values": ("*flag = t;", "1, 64", ["race"]),
    "volatile is no atomic": ("*(volatile int *)g += t;", "2, 64", ["race"]),
    "a struct from a call": ("((int2 *)g)[t / 2] = make_int2(t, t);", "1, 64", ["race"]),
    "a struct from a call, in order": (
        "((int2 *)s)[t] = make_int2(t, t); g[t] = s[2 * t + 1];",
        "1, 32",
        [],
    ),
    "memcpy": ("memcpy(g + t, flag, 4 * (t + 1));", "1, 17", ["out of bounds"]),
    "one before the start": ("g[t - 1] = 1;", "1, 64", ["out of bounds"]),
    "far past the end": ("g[t * 100000000L] = 1;", "1, 2", ["out of bounds"]),
    "a row of a shared array": ("__shared__ int m[4][8]; m[0][t] = 1;", "1, 9", ["out of bounds"]),
    "shared, through a pointer": ("int *p = s; p[t + 1] = 1;", "1, 64", ["out of bounds"]),
    "local, through a pointer": (
        "int a[8], *p = a; for (int i = 0; i < 12; i++) p[i] = t;",
        "1, 1",
        ["out of bounds"],
    ),
    "local, one past and beside another": (
        "int a[4] = {1}, c[4]; int *p = a; c[0] = p[t];",
        "1, 5",
        ["out of bounds"],
    ),
    "local, up to its end": (
        "char a[5], c[2][3] = {}; char *p = a; p[t] = c[1][2]; g[t] = p[t];",
        "1, 5",
        [],
    ),
    "a null pointer": ("g = 0; g[t] = 1;", "1, 1", ["out of bounds"]),
    "misaligned": ("g[9] = *(double *)(g + 1);", "1, 1", ["misaligned"]),
    "the last block's shared memory": (
        "if (!b) s[t] = 1; __syncthreads(); g[b * 64 + t] = s[t];",
        "2, 64",
        ["uninitialised"],
    ),
    "a return before a barrier": (
        "if (t > 40) return; __syncthreads();",
        "1, 64",
        ["warning: barrier"],
    ),
    "loops of unequal length": (
        "for (int i = 0; i < t % 3; i++) __syncthreads();",
        "1, 64",
        ["barrier"],
    ),
    "lanes that skip a shuffle": (
        "if (t < 16) g[t] = __shfl_xor_sync(~0u, t, 1);",
        "1, 32",
        ["barrier"],
    ),
    "a plain spin that ends": (
        "if (t == 32) *flag = 1; while (!t && !*flag) {}",
        "1, 64",
        ["race"],
    ),
    "a plain spin that does not": ("while (!*flag) {}", "1, 2", ["barrier"]),
    "a counted loop is no spin": (
        "if (!t) s[0] = 1; __syncthreads(); int sum = 0;"
        "for (int i = 0; i < 9000; i++) sum += *(volatile int *)s; g[t] = sum;",
        "1, 256",
        [],
    ),
    "a spin on a lock that is never given back": (
        "while (atomicCAS(flag, 0, 1)) {}",
        "2, 2",
        ["barrier"],
    ),
    "a long loop is no spin": (
        "for (int i = 0; i < 5000000; i++) atomicMax(flag, g[i % 256]);",
        "1, 1",
        [],
    ),
}


kernels = Cases(
    {name: KERNEL.format(*case[:2]) for name, case in CASES.items()},
    "__device__ int width(int2 span) { return span.y - span.x; }\n"
    "__device__ void clear(int2 &span) { span = {}; }",
)


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    for env in [None] if "spin" in name or name == "memcpy" else [None, SHUFFLED]:
        assert sorted(labels(kernels.check(name, env))) == CASES[name][2]


def test_a_finding_is_a_record():
    body = "__syncthreads(); __syncthreads(); s[t] = t;\ng[t] = s[t ^ 32];"
    (race,) = check(kernel(body, "1, 64"))["findings"]
    assert (race["cause"], race["reach"]) == ("race", "block")
    assert race["place"] == {"name": "s", "shared": True, "size": 256, "offset": 128, "bytes": 4}
    assert [(a["line"], a["thread"][0], a["barriers"]) for a in race["accesses"]] in (
        [(5, 0, 2), (4, 32, 2)],
        [(4, 32, 2), (5, 0, 2)],
    )


def test_a_report_in_words():
    done = cuemu("--sanitize", kernel("s[t] = t;\ng[t] = s[63 - t];", "1, 64"))
    assert done.returncode == 1 and done.stderr.count("race: ") == 1
    for words in (
        "k.cu:4: write",
        "k.cu:5: read",
        "block (0, 0, 0), thread (",
        "'s'",
        "(64 times)",
        "Fix: ",
    ):
        assert words in done.stderr


HOST_MISTAKES = dict(
    [
        ("cudaFree(d); cudaFree(d);", "out of bounds"),
        ("cudaMemcpy(h, d, 20, cudaMemcpyDeviceToHost); cudaFree(d);", "out of bounds"),
        ("cudaMemcpy(&d, h, 8, cudaMemcpyHostToDevice); cudaFree(d);", "host pointer"),
        ("cudaMemcpy(d, p = (int *)malloc(8), n, cudaMemcpyHostToDevice);", "out of bounds"),
        ("free(d);", "device pointer"),
        ("cudaFree(d + 1);", "device pointer"),
        ("memset(d, 0, n); cudaFree(d);", "device pointer"),
        ("cudaMallocManaged(&p, 8); memset(p, 0, n);", "out of bounds"),
        ("v[0] = 1; cudaFree(d);", "device pointer"),
        ("k<<<1, 1>>>(v); cudaFree(d);", "host pointer"),
        ("cudaMemcpyToSymbol(&v, h, 4); cudaFree(d);", "host pointer"),
        ("cudaGetSymbolAddress((void **)&p, v); k<<<1, 5>>>(p);", "out of bounds"),
        (
            "cudaMalloc(&p, 16); cudaMemcpy(p, d, 16, cudaMemcpyDefault);"
            "k<<<1, 1>>>(p); cudaDeviceReset();",
            "uninitialised",
        ),
    ]
)
hosts = Cases(
    {
        host: "__device__ int v[4]; __global__ void k(int *p) { p[threadIdx.x]++; }\n"
        f"int main() {{ int h[8] = {{}}, n = 16, *d, *p; cudaMalloc(&d, n);\n{host} return 0; }}"
        for host in HOST_MISTAKES
    }
)


@pytest.mark.parametrize("host", HOST_MISTAKES)
def test_the_hosts_mistakes(host):
    assert labels(hosts.check(host)) == [HOST_MISTAKES[host]]


def test_a_program_that_shares_templates_with_the_checker():
    before = """#include <map>
    #include <set>
    #include <string>
    #include <vector>
    auto used = [] { std::vector<std::string> v; v.push_back("a" + std::to_string(1) + "b");
        std::set<std::string> s(v.begin(), v.end());
        std::vector<unsigned long> u; u.push_back(v.size());
        std::map<unsigned long, unsigned long> m; m[u[0]] = 1; return s.size(); }();"""
    assert labels(check(kernel("*g = t;", before=before), "--profile")) == ["race"]


def test_a_refused_launch_is_given_its_own_reason():
    Path("k.cu").write_text(
        "__global__ void k() {}\nint main() {\n"
        "cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);\n"
        "k<<<0, 1, 60000>>>();\nk<<<1, 1, 60001>>>(); }"
    )
    grid, shared = (finding["summary"] for finding in check("k.cu")["findings"])
    assert "a grid has 0 blocks" in grid and "60001 bytes" in shared


def test_past_its_limit_it_refuses():
    Path("big.cu").write_text("int main() { char *d; return cudaMalloc(&d, 3UL << 30); }")
    done = cuemu("--sanitize", "big.cu")
    assert done.returncode == 3 and "smaller size" in done.stderr
    assert "checker's limit" in refusal(
        "lab1_reduce", "--backend=emu", "--sanitize", "--size", "2^29", expect=3
    )
