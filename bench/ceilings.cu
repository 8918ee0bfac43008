/* The most that this card's arithmetic can do, measured once in the same run. */
#include <cuda_fp16.h>

#include "blas.h"
#include "cuda_try.h"

constexpr int CHAINS = 8, LINKS = 4096, THREADS = 256;

static __device__ double link(double value, double a, double b) { return fma(value, a, b); }

/* The compiler would merge ordinary logic. */
static __device__ unsigned link(unsigned value, unsigned a, unsigned b) {
    asm volatile("lop3.b32 %0, %0, %1, %2, 0xE8;" : "+r"(value) : "r"(a), "r"(b));
    return value;
}

template <class T> static __global__ void run_chains(T *out, T a, T b) {
    T chains[CHAINS];
    for (int c = 0; c < CHAINS; c++) chains[c] = threadIdx.x + c;
#pragma unroll 32
    for (int i = 0; i < LINKS; i++)
        for (T &value : chains) value = link(value, a, b);
    for (T value : chains)
        if (value == (T)1e9) *out = value; /* never, but the compiler cannot know */
}

/* In 10^9 a second. */
template <class T> static double instruction_rate(T a, T b) {
    int blocks = 32 * device_describe(0).multiprocessors;
    auto *d_out = (T *)device_alloc(sizeof(T));
    double ms = median_ms([&] {
        run_chains<<<blocks, THREADS>>>(d_out, a, b);
        device_must(LAUNCH_STATUS());
    });
    device_free(d_out);
    return 1e-6 * blocks * THREADS * CHAINS * LINKS / ms;
}

double f64_ceiling() {
    static double rate = instruction_rate(0.5, 0.25);
    return rate;
}

double logic_ceiling() {
    static double rate = instruction_rate(5U, 6U);
    return rate;
}

/* Random values draw more power than constant ones, which lowers the clock. */
template <class T> static __global__ void scramble(T *values) {
    unsigned i = blockIdx.x * THREADS + threadIdx.x, bits = i * 2654435761U;
    values[i] = T((float)(int)((bits ^ bits >> 15) * 2246822519U) * 0x1p-31f);
}

static double half_product_rate() {
    constexpr int WIDTH = 8192, COUNT = WIDTH * WIDTH;
    Cublas cublas;
    auto *d_halves = (__half *)device_alloc(2 * sizeof(__half) * COUNT);
    auto *d_c = (float *)device_alloc(sizeof(float) * COUNT);
    scramble<<<2 * COUNT / THREADS, THREADS>>>(d_halves);
    device_must(LAUNCH_STATUS());
    float one = 1, zero = 0;
    double ms = median_ms([&] {
        must(cublasGemmEx(cublas.handle, CUBLAS_OP_T, CUBLAS_OP_N, WIDTH, WIDTH, WIDTH, &one,
                          d_halves, CUDA_R_16F, WIDTH, d_halves + COUNT, CUDA_R_16F, WIDTH, &zero,
                          d_c, CUDA_R_32F, WIDTH, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    });
    device_free(d_halves);
    device_free(d_c);
    return 2e-6 * COUNT * WIDTH / ms;
}

double product_ceiling() {
    static double rate = half_product_rate() / 3;
    return rate;
}

static double double_product_rate() {
    constexpr int WIDTH = 4096, COUNT = WIDTH * WIDTH;
    Cublas cublas;
    auto *d_a = (double *)device_alloc(3 * sizeof(double) * COUNT), *d_b = d_a + COUNT;
    scramble<<<2 * COUNT / THREADS, THREADS>>>(d_a);
    device_must(LAUNCH_STATUS());
    double ms = median_ms([&] { cublas.multiply(d_a, d_b, d_b + COUNT, WIDTH); });
    device_free(d_a);
    return 2e-6 * COUNT * WIDTH / ms;
}

double dgemm_ceiling() {
    static double rate = double_product_rate();
    return rate;
}
