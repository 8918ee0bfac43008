/* Every intrinsic, on each combination of values at the edges of its arguments' types. An exact one
 * prints a digest of its results' bits, and an approximate one prints its results. With any
 * argument, the program lists the exact ones' results too. */
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef long long i64;
typedef unsigned long long u64;

constexpr int EDGES = 24, FEW = 12, MOST = EDGES * EDGES * EDGES;

/* They come through memory, so that the compiler folds nothing. */
struct Edges {
    float f[EDGES];
    double d[EDGES];
    int i[EDGES];
    i64 l[EDGES];
};
static const Edges edges = {
    {0,        -0.0F,         1,     -4,   2,     0.3F,  -2.5F, 1e-40F, 1e38F,
     INFINITY, -INFINITY,     NAN,   0.5F, -0.5F, 1.5F,  2.5F,  -1,     -1e-40F,
     16777215, 2147483648.0F, -3e9F, 5e9F, 1e19F, -1e30F},
    {0,   -0.0, 1,   -4,  2,  0.3,   -2.5,     1e-310,       1e300, INFINITY, -INFINITY, NAN,
     0.5, -0.5, 1.5, 2.5, -1, 1e-40, 16777217, 2147483647.5, -3e9,  5e9,      1e19,      -1e30},
    {0,         1,          -1,          2,          7,           31,
     32,        33,         40,          64,         -32,         255,
     0x8880,    0x3210,     0x7654,      0xF1E2,     0x7FFFFF,    0x800000,
     0x1000001, 0x12345678, -0x7F7E7D7D, 0x7FFFFFFF, -0x7FFFFFFF, -0x7FFFFFFF - 1},
    {0,
     1,
     -1,
     2,
     7,
     63,
     64,
     -64,
     255,
     0x1000001,
     0x7FFFFFFF,
     0x80000000,
     -0x80000000LL,
     0xFFFFFFFF,
     1LL << 32,
     (1LL << 53) + 1,
     -(1LL << 53) - 3,
     0x123456789ABCDEF,
     -0x123456789ABCDEF,
     1LL << 62,
     (1LL << 40) + (1 << 16) + 1,
     0x7FFFFFFFFFFFFFFF,
     -0x7FFFFFFFFFFFFFFF,
     -0x7FFFFFFFFFFFFFFF - 1}};

/* A NaN's sign and payload are the processor's own. */
__device__ u64 bits(double x) { return x != x ? 0x7FF8ULL << 48 : (u64)__double_as_longlong(x); }
__device__ u64 bits(float x) { return bits((double)x); }
template <class T> __device__ u64 bits(T whole) { return (u64)whole; }

__device__ float sine_and_cosine(float x, bool is_fast) {
    float sine, cosine;
    if (is_fast) __sincosf(x, &sine, &cosine);
    else sincospif(x, &sine, &cosine);
    return sine + 2 * cosine;
}
__device__ double sine_and_cosine(double x) {
    double sine, cosine;
    sincospi(x, &sine, &cosine);
    return sine + 2 * cosine;
}

/* An atomic gives what it returned, and what it left in global or in shared memory. */
#define ATOMIC(T, where, first, call)                                                              \
    [&] {                                                                                          \
        T *p = (T *)(where);                                                                       \
        *p = first;                                                                                \
        u64 old = bits(call);                                                                      \
        return 3 * old + bits(*p);                                                                 \
    }()

#define F(n) e->f[n]
#define D(n) e->d[n]
#define I(n) e->i[n]
#define U(n) (unsigned)e->i[n]
#define L(n) e->l[n]
#define UL(n) (u64) e->l[n]
#define ROUNDINGS(X, name, T)                                                                      \
    X(1, name##_rn(T(a))) X(1, name##_rz(T(a))) X(1, name##_ru(T(a))) X(1, name##_rd(T(a)))
#define ARITHMETIC(X, p, T)                                                                        \
    X(2, __##p##add_rn(T(a), T(b)))                                                                \
    X(2, __##p##sub_rn(T(a), T(b)))                                                                \
    X(2, __##p##mul_rn(T(a), T(b)))                                                                \
    X(2, __##p##div_rn(T(a), T(b))) X(1, __##p##rcp_rn(T(a))) X(1, __##p##sqrt_rn(T(a)))
#define ORDERED(X, A, B) X(2, min(A(a), B(b))) X(2, max(A(a), B(b)))
#define BOTH_SPACES(X, name, T, V)                                                                 \
    X(2, ATOMIC(T, global, V(a), name(p, V(b)))) X(2, ATOMIC(T, shared, V(a), name(p, V(b))))
#define INTEGER_ATOMICS(X, T, V)                                                                   \
    BOTH_SPACES(X, atomicAdd, T, V)                                                                \
    BOTH_SPACES(X, atomicExch, T, V)                                                               \
    BOTH_SPACES(X, atomicMin, T, V)                                                                \
    BOTH_SPACES(X, atomicMax, T, V)                                                                \
    BOTH_SPACES(X, atomicAnd, T, V)                                                                \
    BOTH_SPACES(X, atomicOr, T, V)                                                                 \
    BOTH_SPACES(X, atomicXor, T, V) X(3, ATOMIC(T, global, V(a), atomicCAS(p, V(b), V(c))))

/* X(number of arguments, call) */
/* clang-format off */
#define DIRECTED(X, r) \
    X(2, __fadd##r(F(a), F(b))) X(2, __fsub##r(F(a), F(b))) X(2, __fmul##r(F(a), F(b))) \
    X(2, __fdiv##r(F(a), F(b))) X(1, __frcp##r(F(a))) X(1, __fsqrt##r(F(a))) \
    X(3, __fmaf##r(F(a), F(b), F(c))) X(2, __dadd##r(D(a), D(b))) X(2, __dsub##r(D(a), D(b))) \
    X(2, __dmul##r(D(a), D(b))) X(2, __ddiv##r(D(a), D(b))) X(1, __drcp##r(D(a))) \
    X(1, __dsqrt##r(D(a))) X(3, __fma##r(D(a), D(b), D(c))) X(1, __int2float##r(I(a))) \
    X(1, __uint2float##r(U(a))) X(1, __ll2float##r(L(a))) X(1, __ull2float##r(UL(a))) \
    X(1, __double2float##r(D(a))) X(1, __ll2double##r(L(a))) X(1, __ull2double##r(UL(a)))
#define PAIR(X, name) X(2, name(U(a), U(b)))
#define PACKED(X, n) \
    PAIR(X, __vadd##n) PAIR(X, __vaddss##n) PAIR(X, __vaddus##n) PAIR(X, __vsub##n) \
    PAIR(X, __vsubss##n) PAIR(X, __vsubus##n) PAIR(X, __vabsdiffs##n) PAIR(X, __vabsdiffu##n) \
    PAIR(X, __vavgs##n) PAIR(X, __vavgu##n) PAIR(X, __vhaddu##n) PAIR(X, __vmaxs##n) \
    PAIR(X, __vmaxu##n) PAIR(X, __vmins##n) PAIR(X, __vminu##n) PAIR(X, __vsads##n) \
    PAIR(X, __vsadu##n) PAIR(X, __vcmpeq##n) PAIR(X, __vcmpne##n) PAIR(X, __vcmpges##n) \
    PAIR(X, __vcmpgtu##n) PAIR(X, __vcmples##n) PAIR(X, __vcmpltu##n) PAIR(X, __vseteq##n) \
    PAIR(X, __vsetlts##n) PAIR(X, __vsetgeu##n) X(1, __vabs##n(U(a))) X(1, __vabsss##n(U(a))) \
    X(1, __vneg##n(U(a))) X(1, __vnegss##n(U(a)))
#define EXACT(X) \
    ROUNDINGS(X, __float2int, F) ROUNDINGS(X, __float2uint, F) ROUNDINGS(X, __float2ll, F) \
    ROUNDINGS(X, __float2ull, F) ROUNDINGS(X, __double2int, D) ROUNDINGS(X, __double2uint, D) \
    ROUNDINGS(X, __double2ll, D) ROUNDINGS(X, __double2ull, D) X(1, __int2float_rn(I(a))) \
    X(1, __uint2float_rn(U(a))) X(1, __ll2float_rn(L(a))) X(1, __ull2float_rn(UL(a))) \
    X(1, __double2float_rn(D(a))) X(1, __int2double_rn(I(a))) X(1, __uint2double_rn(U(a))) \
    X(1, __ll2double_rn(L(a))) ARITHMETIC(X, f, F) ARITHMETIC(X, d, D) X(1, __frsqrt_rn(F(a))) \
    X(1, __saturatef(F(a))) X(3, __fmaf_rn(F(a), F(b), F(c))) X(3, __fma_rn(D(a), D(b), D(c))) \
    X(2, fdividef(F(a), F(b))) ORDERED(X, I, I) ORDERED(X, I, U) ORDERED(X, U, I) \
    ORDERED(X, U, U) ORDERED(X, L, L) ORDERED(X, L, UL) ORDERED(X, UL, UL) ORDERED(X, F, F) \
    ORDERED(X, D, D) ORDERED(X, F, D) ORDERED(X, D, F) X(2, llmin(L(a), L(b))) \
    X(2, llmax(L(a), L(b))) X(2, umin(U(a), U(b))) X(2, umax(U(a), U(b))) \
    X(2, __mul24(I(a), I(b))) X(2, __umul24(U(a), U(b))) X(2, __mulhi(I(a), I(b))) \
    X(2, __umulhi(U(a), U(b))) X(2, __mul64hi(L(a), L(b))) X(2, __umul64hi(UL(a), UL(b))) \
    X(2, __hadd(I(a), I(b))) X(2, __rhadd(I(a), I(b))) X(3, __sad(I(a), I(b), U(c))) \
    X(3, __usad(U(a), U(b), U(c))) X(3, __dp4a(I(a), I(b), I(c))) X(3, __dp4a(U(a), U(b), U(c))) \
    X(1, __brev(U(a))) X(1, __brevll(UL(a))) X(3, __byte_perm(U(a), U(b), U(c))) \
    X(1, __popc(U(a))) X(1, __popcll(UL(a))) X(1, __ffs(I(a))) X(1, __ffsll(L(a))) \
    X(1, __clz(I(a))) X(1, __clzll(L(a))) X(3, __funnelshift_l(U(a), U(b), U(c))) \
    X(3, __funnelshift_r(U(a), U(b), U(c))) X(1, __float_as_int(F(a))) \
    X(1, __float_as_uint(F(a))) X(1, __int_as_float(I(a))) X(1, __uint_as_float(U(a))) \
    X(1, __double_as_longlong(D(a))) X(1, __longlong_as_double(L(a))) X(1, __double2hiint(D(a))) \
    X(1, __double2loint(D(a))) X(2, __hiloint2double(I(a), I(b))) X(1, __ldg(&F(a))) \
    X(1, __ldca(&I(a))) X(1, __ldcs(&D(a))) X(1, __ldcg(&L(a))) INTEGER_ATOMICS(X, int, I) \
    INTEGER_ATOMICS(X, unsigned, U) INTEGER_ATOMICS(X, u64, UL) BOTH_SPACES(X, atomicMin, i64, L) \
    BOTH_SPACES(X, atomicMax, i64, L) BOTH_SPACES(X, atomicSub, int, I) \
    BOTH_SPACES(X, atomicSub, unsigned, U) BOTH_SPACES(X, atomicInc, unsigned, U) \
    BOTH_SPACES(X, atomicDec, unsigned, U) BOTH_SPACES(X, atomicAdd, float, F) \
    BOTH_SPACES(X, atomicAdd, double, D) BOTH_SPACES(X, atomicExch, float, F) \
    DIRECTED(X, _rz) DIRECTED(X, _ru) DIRECTED(X, _rd) X(1, __ull2double_rn(UL(a))) \
    X(2, __uhadd(U(a), U(b))) X(2, __urhadd(U(a), U(b))) X(2, ullmin(UL(a), UL(b))) \
    X(2, ullmax(UL(a), UL(b))) X(3, __funnelshift_lc(U(a), U(b), U(c))) \
    X(3, __funnelshift_rc(U(a), U(b), U(c))) X(3, __dp2a_lo(I(a), I(b), I(c))) \
    X(3, __dp2a_hi(U(a), U(b), U(c))) X(3, __fns(U(a), U(b) % 32, I(c) % 33)) \
    X(3, ATOMIC(unsigned short, global, U(a), atomicCAS(p, (unsigned short)U(b), (unsigned short)U(c)))) \
    X(2, __isShared(a > b ? shared : global) + 2 * __isGlobal(a > b ? shared : global)) \
    PACKED(X, 2) PACKED(X, 4)
/* clang-format on */

/* The fast sine and its kin mean nothing far from 0, so they get no huge argument. */
#define NEAR(n) (F(n) == 1e38F ? 3 : F(n))
/* clang-format off */
#define APPROXIMATE(X) \
    X(1, sinpif(F(a))) X(1, sinpi(D(a))) X(1, cospif(F(a))) X(1, cospi(D(a))) X(1, rsqrtf(F(a))) \
    X(1, rsqrt(D(a))) X(1, rcbrtf(F(a))) X(1, rcbrt(D(a))) X(1, normcdff(F(a))) \
    X(1, normcdf(D(a))) X(1, sine_and_cosine(F(a), false)) X(1, sine_and_cosine(D(a))) \
    X(2, norm3df(F(a), F(b), 1)) X(2, norm3d(D(a), D(b), 1)) X(2, norm4df(F(a), 1, 2, F(b))) \
    X(2, rnorm3df(F(a), 0, F(b))) X(2, rhypotf(F(a), F(b))) X(2, __fdividef(F(a), F(b))) \
    X(1, __sinf(NEAR(a))) X(1, __cosf(NEAR(a))) X(1, __tanf(NEAR(a))) \
    X(1, sine_and_cosine(NEAR(a), true)) X(1, __expf(F(a))) X(1, __exp10f(F(a))) \
    X(1, __logf(F(a))) X(1, __log2f(F(a))) X(1, __log10f(F(a))) X(2, __powf(F(a), F(b))) \
    X(1, erfinvf(F(a))) X(1, erfinv(D(a) / 4)) X(1, erfcinvf(F(a))) X(1, erfcinv(D(a))) \
    X(1, normcdfinvf(F(a))) X(1, normcdfinv(D(a))) X(1, erfcxf(F(a))) X(1, erfcx(D(a) * 20)) \
    X(1, __tanhf(F(a))) X(1, cyl_bessel_i0f(F(a))) X(1, cyl_bessel_i1(D(a))) X(2, rhypot(D(a), D(b))) \
    X(1, norm4d(D(a), 1, 2, 3)) X(1, rnorm3d(D(a), 1, 2)) X(1, rnorm4df(F(a), 1, 2, 3)) \
    X(1, normf(3, &F(a))) X(1, rnorm(2, &D(a)))
/* clang-format on */

#define CASE(arguments, call)                                                                      \
    if (which-- == 0) return (void)(results[n] = bits(call));

__global__ void evaluate(const Edges *e, u64 *results, int which, int values) {
    __shared__ u64 cells[EDGES];
    int n = blockIdx.x * values + threadIdx.x;
    int a = n % values, b = n / values % values, c = n / values / values;
    u64 *global = results + n, *shared = cells + threadIdx.x;
    EXACT(CASE)
    APPROXIMATE(CASE)
}

struct Call {
    int arguments;
    const char *text;
};
#define ROW(arguments, call) {arguments, #call},
static const Call exact[] = {EXACT(ROW)}, approximate[] = {APPROXIMATE(ROW)};

static Edges *d_edges;
static u64 *d_results, results[MOST];

/* Runs the next call of the two lists. Returns the number of its results. */
static int run_next(const Call &call, int values) {
    static int which;
    int blocks = call.arguments == 1 ? 1 : call.arguments == 2 ? values : values * values;
    evaluate<<<blocks, values>>>(d_edges, d_results, which++, values);
    cudaMemcpy(results, d_results, blocks * values * sizeof *results, cudaMemcpyDeviceToHost);
    printf("%s:", call.text);
    return blocks * values;
}

int main(int argc, char **) {
    cudaMalloc(&d_edges, sizeof edges);
    cudaMalloc(&d_results, sizeof results);
    cudaMemcpy(d_edges, &edges, sizeof edges, cudaMemcpyHostToDevice);
    for (const Call &call : exact) {
        u64 digest = 0;
        for (int n = 0, count = run_next(call, EDGES); n < count; n++) {
            digest = (digest ^ digest >> 29 ^ results[n]) * 0x9E3779B97F4A7C15 + 1;
            if (argc > 1) printf(" %llx", results[n]);
        }
        printf(" #%016llx\n", digest);
    }
    for (const Call &call : approximate) {
        for (int n = 0, count = run_next(call, FEW); n < count; n++) {
            double value;
            memcpy(&value, &results[n], sizeof value);
            printf(" %.7g", value);
        }
        printf("\n");
    }
    cudaFree(d_edges);
    cudaFree(d_results);
    return cudaGetLastError();
}
