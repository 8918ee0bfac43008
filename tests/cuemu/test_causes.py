"""A finding names the mistake, and not only what came of it."""

# A case reads best on one line.
# ruff: noqa: E501

import json

import pytest
from checking import Cases, causes, quoted_lines

PRELUDE = """#include <vector>
struct Pair { float a, b; };
struct Counter { int n = 0; };
template <int A, int B, int C> __device__ int sum() { return A + B + C; }
__device__ float first(const float *values) { return values[0]; }
__device__ int fill(float *value) { *value = 1; return 0; }
__device__ int *returns_array() { int list[4] = {1, 2, 3, 4}; return list; }
__device__ int *returns_address(int t) { int x = t; if (t >= 0) { return &x; } return 0; }
__device__ int *returns_list() { int list[] = {1, 2}; return list + 1; }
__device__ int *returns_shared(int *other) { __shared__ int s[4];
{ int other[2]; } if (other) return &other[0]; return s; }
void upload(int *to, const int from[64]) { cudaMemcpy(to, from, sizeof(from), cudaMemcpyDefault); }
__device__ int add_up(const int *list) { return list[0] + list[1]; }
__device__ void lends_array(int **out) { int list[4] = {}; *out = list; }
__constant__ int table[4];
__global__ void takes(int *parameter) { parameter[4] = 0; }
"""
KERNEL = """__global__ void k(float *g, int n) {{ int t = threadIdx.x;
{}
}}
int main() {{ float *g; cudaMalloc(&g, 1024); cudaMemset(g, 0, 1024);
k<<<1, 32, 512>>>(g, 100000); cudaFree(g); return 0; }}"""
HOST = """int main() {{ int n = 64, *d_v, *h_v = (int *)calloc(n, 4), fixed[2] = {{}};
cudaMalloc(&d_v, 4 * n); cudaMemset(d_v, 0, 4 * n);
{}
cudaDeviceReset(); return 0; }}"""
UNSET, SIZE = "unset_local", "pointer_size"

# The code, its finding's cause or None, and words that the finding must have.
IN_KERNELS = {
    "a sum": ("float total; total += g[t]; g[t] = total;", UNSET, "'total'"),
    "one of a list": ("float a = 1, b, c = b + a; g[t] = c;", UNSET, "'b'"),
    "on one path": ("float best; if (t) best = 1; g[t] = best;", UNSET, "'best'"),
    "a loop's counter": ("for (int i; i > 0; i--) g[t] = 1;", UNSET, "'i'"),
    "a pointer": ("const float *__restrict__ p; g[t] = p == g;", UNSET, "'p'"),
    "a flag": ("bool found; if (t > 40) found = true; g[t] = found;", UNSET, "'found'"),
    "an element": ("float r[4]; r[0] = r[1] = r[3] = 0; g[t] = r[2];", UNSET, "(element 2)"),
    "an array of two dimensions": ("float c[2][2], x = 1; c[t % 2][1] += x;", UNSET, "'c'"),
    "through a pointer": ("float r[4]; g[t] = first(r);", UNSET, "'r'"),
    "a member": ("Pair p; p.a = 1; g[t] = p.b;", UNSET, "'p'"),
    "a vector": ("float4 v; v.x = 1; g[t] = v.w;", UNSET, "'v'"),
    "anew in each round": ("for (int i = 0; i < 2; i++) { int x; if (!i) x = 1; g[t] = x; }", UNSET, "'x'"),
    "across a barrier": ("int x; if (t < 31) x = 1; __syncthreads(); g[t] = x;", UNSET, "[31, 0, 0]"),
    "behind a comparison": ("int low = t < 3, x; g[t] = x + low;", UNSET, "'x'"),
    "its own first value": ("float sum = 0;\nif (n) { float sum = sum + 1; g[t] = sum; }", UNSET, "'sum'"),
    "summed by shuffles": ("float v; if (t < 5) v = 1;\nv += __shfl_down_sync(~0u, v, 1);", UNSET, "'v'"),
    "a member of its name": ("Pair p = {}; float a = p.a, b = sizeof b; g[t] = a + b;", None),
    "no __shared__": ("float c[32]; c[t] = 1; __syncthreads(); g[t] = c[31 - t];", UNSET, "its own 'c'", "__shared__"),
    "set later": ("float a, r[2]; int i; for (i = 0; i < 2; i++) r[i] = i; a = r[1]; g[t] = a;", None),
    "set within its declaration": ("float a, b = fill(&a); g[t] = a + b;", None),
    "set by the library": ("float s, c; int e; sincosf(t, &s, &c); frexpf(s, &e); g[t] = s + c + e;", None),
    "set by memset": ("int r[8]; memset(r, 0xA7, n / 3125); g[t] = r[7];", None),
    "set to the pattern": ("unsigned char c; c = 0xA7; g[t] = c;", None),
    "set by a constructor": ("Counter c; dim3 d; g[t] = c.n + d.x;", None),
    "set by a call": ("float2 v; v = make_float2(1, 2); g[t] = v.y;", None),
    "a struct that is copied half set": ("Pair p, q; p.a = 1; q = p; g[t] = q.a;", None),
    "one lane's value": ("int x;\nif (!t) x = 5;\nx = __shfl_sync(~0u, x, 0);\ng[t] = x;", None),
    "passed by a jump": ("switch (t) { case 0: t++; int x; x = 1; default: x = 2; g[threadIdx.x] = x; }", None),
    "commas that declare nothing": ("constexpr int B = 2; int x = sum<1, B, 3>(); x++, g[t] = x;", None),
    "a returned array": ("g[t] = returns_array()[1];", "dead_local", "'list'"),
    "that is passed on": ("g[t] = add_up(returns_array());", "dead_local", "returns its own"),
    "a returned address": ("g[t] = *returns_address(t);", "dead_local", "address of its own", "'x'"),
    "an array with no size": ("g[t] = *returns_list();", "dead_local", "'list'"),
    "returns that are sound": (
        "int own[2] = {}; auto get = [&] { return own; }; returns_shared(0);\n"
        "g[t] = *get() + *returns_shared(own);",
        None,
    ),
    "an array that was lent": ("int *p; lends_array(&p); g[t] = p[1];", "dead_local", "has returned"),
    "an index that overflows": ("int i = n * 30000;\ng[t] = g[i];", "index_overflow", "100000 * 30000"),
    "into a local array": ("int r[4] = {}; g[t] = r[n * 30000 % 3 - 1];", "index_overflow", "'int'"),
    "a hash that overflows": ("g[t] = n * 1103515245 + t;", None),
    "a store to a constant": ("table[t % 4] = 1;", "constant_store", "'table'"),
    "an atomic on one": ("atomicAdd(table, 1);", "constant_store", "cudaMemcpyToSymbol"),
    "four floats at 8": ("float4 v = *(float4 *)(g + 2); g[t + 8] = v.x;", "misaligned", "16 bytes"),
    "stored": ("if (!t) reinterpret_cast<int4 *>(g + 6)[0] = make_int4(1, 2, 3, 4);", "misaligned", "write"),
    "two doubles at 8": ("double2 v = *(double2 *)(g + 2); g[t + 8] = v.x;", "misaligned", "16 bytes"),
    "two floats at 4": ("g[t + 8] = ((float2 *)(g + 1))->x;", "misaligned", "8 bytes"),
    "a struct of floats anywhere": ("struct F { float v[4]; } f = *(F *)(g + 1); g[t + 8] = f.v[0];", None),
    "a float too large for an int": ("g[t] = (int)(n * 1e9f);", "differs", "'int'"),
    "a negative float to unsigned": ("g[t] = (unsigned char)(g[t] - 2);", "differs", "'unsigned char'"),
    "a shift by the whole width": ("g[t] = (1u << (t + 1)) - 1;", "differs", "32 bits"),
    "two extern arrays": (
        "extern __shared__ float xs[];\nextern __shared__ float ys[];\n"
        "xs[t] = 1;\nys[31 - t] = 2;\n__syncthreads(); g[t] = xs[t] + ys[t];",
        "shared_alias",
        "are the same memory",
    ),
    "with no race": (
        "extern __shared__ int keys[], values[];\nkeys[t] = 1, values[t] = 2; g[t] = keys[t];",
        "shared_alias",
        "'keys' and 'values'",
    ),
    "that keep apart": (
        "extern __shared__ int low[];\nextern __shared__ float high[];\n"
        "low[t] = 0;\nif (t) low[t] = 1;\nhigh[32 + t] = 2;\ng[t] = low[t] + high[32 + t];",
        None,
    ),
    "the last warp of a tree": (
        "__shared__ float s[64]; s[t] = s[t + 32] = 1; __syncthreads();\n"
        "for (int gap = 32; gap; gap /= 2) s[t] += s[t + gap];",
        "race",
        "__syncwarp()",
    ),
}  # fmt: skip
ON_THE_HOST = {
    "down": ("cudaMemcpy(h_v, d_v, sizeof(h_v), cudaMemcpyDeviceToHost);", SIZE, "'h_v'"),
    "up": ("cudaMemcpy((void *)d_v, h_v,\n sizeof d_v, cudaMemcpyHostToDevice);", SIZE, "'d_v'"),
    "by a variable": ("size_t bytes = sizeof(d_v);\ncudaMemset(d_v, 0, bytes);", SIZE, "cudaMemset"),
    "an allocation": ("int *d_w; cudaMalloc((void **)&d_w, sizeof(d_w));", SIZE, "'d_w'"),
    "a member's": ("struct { int *p; } m = {h_v}; cudaMemcpy(m.p, d_v, sizeof(m.p), cudaMemcpyDefault);", SIZE, "'m.p'"),
    "a parameter's": ("int all[64] = {}; upload(d_v, all);", SIZE, "'from'"),
    "a vector's": ("std::vector<int> v(n); cudaMemcpy(v.data(), d_v, sizeof(v), cudaMemcpyDefault);", SIZE, "v.size()"),
    "an array of that size": ("cudaMemcpy(fixed, d_v, sizeof(fixed), cudaMemcpyDeviceToHost);", None),
    "a pointer itself": ("cudaMemcpy(d_v, &h_v, sizeof(h_v), cudaMemcpyHostToDevice);", None),
    "two elements": ("cudaMemcpy(h_v, d_v, 2 * sizeof(*h_v), cudaMemcpyDeviceToHost);", None),
    "a size in elements": ("int *d_w, few = 4; cudaMalloc(&d_w, few + 2);\ntakes<<<1, 1>>>(d_w);", "out_of_bounds", "(few+2) * sizeof"),
    "and a copy into it": ("int *d_w; cudaMalloc(&d_w, n);\ncudaMemcpy(d_w, h_v, 4 * n, cudaMemcpyDefault);", "out_of_bounds", "n * sizeof"),
    "a size in bytes": ("int *d_w, all = 4 * sizeof(int); cudaMalloc(&d_w, all);\ntakes<<<1, 1>>>(d_w);", "out_of_bounds", "guard with"),
    "an allocation's name": (
        "struct { int *a, *b; } m; cudaMalloc(&m.a, 16), cudaMalloc((void **)(&m.b), 16);\n"
        "takes<<<1, 1>>>(m.b);",
        "out_of_bounds",
        "'m.b' (the kernel's 'parameter')",
    ),
    "and a helper's": (
        "auto make = [] { int *p; cudaMalloc(&p, 16); return p; };\n"
        "make(); takes<<<1, 1>>>(make());",
        "out_of_bounds",
        "allocation 'parameter' of",
    ),
}  # fmt: skip
CASES = IN_KERNELS | ON_THE_HOST
programs = Cases(
    {name: (KERNEL if name in IN_KERNELS else HOST).format(CASES[name][0]) for name in CASES},
    PRELUDE,
)


@pytest.mark.parametrize("name", CASES)
def test_the_cause(name):
    _, cause, *words = CASES[name]
    outcome = programs.check(name)
    assert causes(outcome) == [cause] * bool(cause)
    assert all(word in json.dumps(outcome["findings"]) for word in words)


def test_an_overflow_is_shown_where_it_happened():
    (finding,) = programs.check("an index that overflows")["findings"]
    assert quoted_lines(finding) == ["g[t] = g[i];", "int i = n * 30000;"]
