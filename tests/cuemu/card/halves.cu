/* half and bfloat16. Each line is a digest of a call's results, for every value of its first
 * argument. One that begins with ~ is approximate, and lists some results. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>

typedef unsigned long long u64;
typedef __nv_bfloat16 bf16;

/* A NaN's sign and payload are the processor's own. */
__device__ u64 bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ u64 bits(half x) { return bits(__half2float(x)); }
__device__ u64 bits(bf16 x) { return bits(__bfloat162float(x)); }
__device__ u64 bits(half2 x) { return bits(x.x) << 32 | bits(x.y); }
__device__ u64 bits(__nv_bfloat162 x) { return bits(x.x) << 32 | bits(x.y); }
__device__ u64 bits(float2 x) { return bits(x.x) << 32 | bits(x.y); }
template <class T> __device__ u64 bits(T whole) { return (u64)whole; }

/* clang-format off */
#define ROUNDINGS(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_ru(x)) X(name##_rd(x))
#define EXACT(X, H) \
    ROUNDINGS(X, __float2##H, f) ROUNDINGS(X, __int2##H, i) ROUNDINGS(X, __ull2##H, wide) \
    ROUNDINGS(X, __##H##2int, a) X(__##H##2uint_rn(a)) X(__##H##2short_rz(a)) \
    X(__##H##2ushort_ru(a)) X(__##H##2ll_rd(a)) X(__##H##2ull_rn(a)) X(__double2##H(f * (1 + 1e-9))) \
    X(__##H##_as_short(b)) X((int)a) X((bool)a) X(T(i)) X(T(f)) X(a + b) X(a - b) X(a * b) X(-a) \
    X(a < b) X(a != b) X(a >= b) X(++a) X(a *= b) X(__hadd(a, b)) X(__hsub_rn(a, b)) \
    X(__hmul_rn(a, b)) X(__hfma(a, b, c)) X(__hfma_relu(a, b, c)) X(__hadd_sat(a, b)) \
    X(__hmul_sat(a, b)) X(__hfma_sat(a, b, c)) X(__habs(a)) X(__hmin(a, b)) X(__hmax(a, -a)) \
    X(__hmax_nan(a, b)) X(__hne(a, b)) X(__hneu(a, b)) X(__hltu(a, b)) X(__hge(a, b)) \
    X(__hisnan(a)) X(__hisinf(a)) X(hfloor(a)) X(hceil(a)) X(hrint(a)) X(htrunc(a)) X(p + q) \
    X(p * q) X(__hfma2(p, q, p)) X(__hsub2_sat(p, q)) X(__hneg2(p)) X(__hmax2(p, q)) \
    X(__hlt2(p, q)) X(__hgeu2(p, q)) X(__hbgt2(p, q)) X(__hle2_mask(p, q)) X(p == q) X(p != q) \
    X(__hisnan2(p)) X(__lowhigh2highlow(p)) X(__lows2##H##2(p, q)) X(__highs2##H##2(p, q)) \
    X(__high2float(p)) X(__low2##H##2(p)) X(__floats2##H##2_rn(f, -f)) X(__##H##22float2(p)) \
    X(__shfl_xor_sync(~0U, a, 1)) X(__shfl_down_sync(~0U, p, 3)) \
    X((*cell = p, atomicAdd(cell, q), atomicAdd(&cell->y, c), __ldg(cell + 0 * i), *cell))
#define APPROXIMATE(X) \
    X(a / b) X(__hdiv(b, a)) X(hsqrt(a)) X(hrsqrt(a)) X(hrcp(a)) X(hexp(a)) X(hexp2(a)) X(hexp10(a)) \
    X(hlog(a)) X(hlog2(a)) X(hlog10(a)) X(hsin(a)) X(hcos(a)) X(h2sqrt(p).x) X(__h2div(p, q).x)
/* clang-format on */

#define CASE(call)                                                                                 \
    if (which-- == 0) return (void)(results[n] = bits(call));
#define KERNEL(H, Pair)                                                                            \
    __global__ void evaluate_##H(u64 *results, int which, bool is_tame) {                          \
        typedef decltype(__float2##H(0)) T;                                                        \
        unsigned n = blockIdx.x * blockDim.x + threadIdx.x, mixed = n * 2654435761U;               \
        T a = is_tame ? T(n * 0.37F - 1) : __ushort_as_##H(n);                                     \
        T b = is_tame ? T(0.3F) : __ushort_as_##H(n % 3 ? mixed >> 16 : n ^ mixed >> 27);          \
        T c = __ushort_as_##H(mixed >> 9);                                                         \
        Pair p = __halves2##H##2(a, b), q = __halves2##H##2(b, n % 5 ? c : b);                     \
        Pair *cell = (Pair *)(results + n);                                                        \
        float f = __uint_as_float(n % 2 ? mixed : (mixed & ~0xFFFU));                              \
        int i = (int)mixed >> n % 32;                                                              \
        u64 wide = (u64)mixed * mixed >> n % 64;                                                   \
        EXACT(CASE, H) APPROXIMATE(CASE)                                                           \
    }
KERNEL(half, half2)
KERNEL(bfloat16, __nv_bfloat162)

#define TEXT(call) #call,

template <class Kernel, int COUNT>
void show(Kernel evaluate, const char *const (&exact)[COUNT], u64 *results) {
    int which = 0;
    for (const char *call : exact) {
        evaluate<<<256, 256>>>(results, which++, false);
        cudaDeviceSynchronize();
        u64 digest = 0;
        for (int n = 0; n < 1 << 16; n++)
            digest = (digest ^ digest >> 29 ^ results[n]) * 0x9E3779B97F4A7C15 + 1;
        printf("%s: #%016llx\n", call, digest);
    }
    for (const char *call : {APPROXIMATE(TEXT)}) {
        evaluate<<<1, 12>>>(results, which++, true);
        cudaDeviceSynchronize();
        printf("~ %s:", call);
        for (int n = 0; n < 12; n++) printf(" %.4g", results[n] == 1 ? NAN : *(float *)&results[n]);
        printf("\n");
    }
}

int main() {
    u64 *results;
    cudaMallocManaged(&results, sizeof *results << 16);
    show(evaluate_half, {EXACT(TEXT, half)}, results);
    show(evaluate_bfloat16, {EXACT(TEXT, bfloat16)}, results);
    half on_host = 0.1F;
    printf("%.9g %.9g %zu %zu\n", (float)(on_host * on_host), (float)bf16(0.1), sizeof(half2),
           alignof(half2));
    return cudaFree(results);
}
