"""The checker sees a struct's bytes however they travel. The last thread is one past the end."""

import pytest
from checking import Cases, causes, quoted_lines

PRELUDE = """struct Point { float x, y, z; };
struct Body { float3 place; float mass; };
struct Complex {
    float re, im;
    __device__ Complex operator+(Complex other) const { return {re + other.re, im + other.im}; }
    friend __device__ Complex operator-(const Complex a, Complex) { return a; }
};
template <class T> struct Pair { T a, b; };
typedef float real;
template <class T> __device__ T operator*(Pair<T> p, T scale) { return p.a * scale; }
__device__ float4 operator+(float4 a, float4 b) { a.x += b.x; return a; }
__device__ void operator+=(float4 &a, float4 b) { a.x += b.x; }
__device__ float operator/(float4 a, real scale) { return a.x * scale; }
__device__ float length(Point p) { return p.x; }
__device__ float length(int k, float3 p) { return p.x; }
__device__ void measure(Point p, float &out) { out = p.x; }
__device__ float through(const Point &point) { return length(point); }
__device__ float first(const Point &p) { return p.x; }
template <class T> __device__ float generic(T p) { return p.x; }
__device__ Point made() { return {}; }
__device__ float twice(float x) { return 2 * x; }
__device__ int twice(int x) { return 2 * x; }
typedef float (*Function)(float);
__device__ float apply(Function f, Function unused) { return f(1); }
"""
KERNEL = """__global__ void k(char *end, float *g) {{ int t = threadIdx.x;
Point *p = (Point *)end - 8; Body *b = (Body *)end - 8; float4 *f = (float4 *)end - 8;
Complex *c = (Complex *)end - 8; Pair<float> *pairs = (Pair<float> *)end - 8;
{}
}}
int main() {{ char *m; float *g; cudaMalloc(&m, 256), cudaMalloc(&g, 256), cudaMemset(m, 0, 256);
k<<<1, {}>>>(m + 256, g); return cudaDeviceReset(); }}"""

USES = [
    "Point q = p[t]; g[t] = q.x;",
    "p[t] = made();",
    "g[t] = length(*(p + t));",
    "g[t] = length(t > 40 ? p[0] : p[t]);",
    "g[t] = length(t < 3, b[t].place);",
    "measure(p[t], g[t]);",
    "Point &mine = p[t]; g[t] = length(mine);",
    "g[t] = generic<Point>(p[t]);",
    "auto x_of = [](Point q) { return q.x; }; g[t] = x_of(p[t]);",
    "g[t] = (f[0] + f[t]).x;",
    "float4 sum = {}; sum += f[t]; g[t] = sum.x;",
    "volatile float two = 2; g[t] = f[t] / two;",
    "g[t] = (c[0] + c[t]).re;",
    "g[t] = (c[t] - c[0]).re;",
    "g[t] = pairs[t] * 2.0f;",
]
SOUND = [
    "__shared__ Point s[9]; s[t].z = 1; Point q = s[t]; g[t] = q.z;",
    "if (t) g[t] = first(p[0]); else p[0].y = 1;",
    "g[t] = apply(twice, 0) + length({1, 2, 3});",
    "float4 a = {1}, sum = a + a; if (a.x != 1 || sum.x != 2) __trap();",
]
programs = Cases(
    {code: KERNEL.format(code, 9) for code in [*USES, *SOUND, "g[t] = through(p[t]);"]}, PRELUDE
)


@pytest.mark.parametrize("code", USES)
def test_a_struct_past_the_end(code):
    (finding,) = programs.check(code)["findings"]
    assert (finding["cause"], quoted_lines(finding)) == ("out_of_bounds", [code])
    assert finding["accesses"][0]["thread"] == [8, 0, 0]


def test_a_reference_is_read_where_it_is_copied():
    (finding,) = programs.check("g[t] = through(p[t]);")["findings"]
    assert "length(point)" in quoted_lines(finding)[0]


@pytest.mark.parametrize("code", SOUND)
def test_sound_code_stays_sound(code):
    outcome = programs.check(code)
    assert causes(outcome) == [] and outcome["passed"]
