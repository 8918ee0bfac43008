/* The kernels on which the model of --estimate was worked out. */
#include "trial.cuh"

__global__ void add(float *c, const float *a, const float *b) { c[THREAD] = a[THREAD] + b[THREAD]; }
__global__ void add_small(float *c, const float *a) { c[THREAD] += a[THREAD]; }
__global__ void add_in_tiny_blocks(float *c, const float *a, const float *b) {
    c[THREAD] = a[THREAD] + b[THREAD];
}
__global__ void add_in_few_blocks(float *c, const float *a, const float *b, int n) {
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}
__global__ void add_in_chunks(float *c, const float *a, const float *b, int each) {
    for (int i = THREAD * each; i < (THREAD + 1) * each; i++) c[i] = a[i] + b[i];
}
__global__ void add_by_one_thread(float *c, const float *a, int n) {
    for (int i = 0; i < n; i++) c[i] += a[i];
}
__global__ void read_strided(float *c, const float *a) { c[THREAD] = a[THREAD * 16]; }
__global__ void gather(float *c, const float *a, const int *at) { c[THREAD] = a[at[THREAD]]; }

__global__ void transpose_plain(float *b, const float *a, int w) { b[X * w + Y] = a[Y * w + X]; }
template <int PAD> __device__ void transpose_tile(float *b, const float *a, int w) {
    __shared__ float tile[32][32 + PAD];
    int x = blockIdx.x * 32, y = blockIdx.y * 32, lane = threadIdx.x;
    for (int r = threadIdx.y; r < 32; r += 8) tile[r][lane] = a[(y + r) * w + x + lane];
    __syncthreads();
    for (int r = threadIdx.y; r < 32; r += 8) b[(x + r) * w + y + lane] = tile[lane][r];
}
__global__ void transpose_tiled(float *b, const float *a, int w) { transpose_tile<0>(b, a, w); }
__global__ void transpose_padded(float *b, const float *a, int w) { transpose_tile<1>(b, a, w); }

__global__ void sum_atomic(float *total, const float *a) { atomicAdd(total, a[THREAD]); }
__global__ void sum_interleaved(float *sums, const float *a) {
    __shared__ float s[256];
    unsigned t = threadIdx.x;
    s[t] = a[THREAD];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) s[t] += s[t + step];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = s[0];
}
__global__ void sum_sequential(float *sums, const float *a) {
    __shared__ float s[256];
    unsigned t = threadIdx.x;
    s[t] = a[THREAD];
    __syncthreads();
    for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) s[t] += s[t + step];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = s[0];
}
__global__ void sum_shuffled(float *total, const float *a, int n) {
    float sum = 0;
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) sum += a[i];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void product_plain(float *c, const float *a, const float *b, int w) {
    float sum = 0;
    for (int k = 0; k < w; k++) sum += a[Y * w + k] * b[k * w + X];
    c[Y * w + X] = sum;
}
__global__ void product_by_columns(float *c, const float *a, const float *b, int w) {
    float sum = 0;
    for (int k = 0; k < w; k++) sum += a[X * w + k] * b[k * w + Y];
    c[X * w + Y] = sum;
}
__global__ void product_tiled(float *c, const float *a, const float *b, int w) {
    __shared__ float as[16][16], bs[16][16];
    int tx = threadIdx.x, ty = threadIdx.y;
    float sum = 0;
    for (int from = 0; from < w; from += 16) {
        as[ty][tx] = a[Y * w + from + tx];
        bs[ty][tx] = b[(from + ty) * w + X];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += as[ty][k] * bs[k][tx];
        __syncthreads();
    }
    c[Y * w + X] = sum;
}
__global__ void product_in_registers(float *c, const float *a, const float *b, int w) {
    __shared__ float as[64][16], bs[16][64];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 64, y = blockIdx.y * 64;
    float sums[4][4] = {};
    for (int from = 0; from < w; from += 16) {
        for (int i = 0; i < 4; i++) {
            as[ty + 16 * i][tx] = a[(y + ty + 16 * i) * w + from + tx];
            bs[ty][tx + 16 * i] = b[(from + ty) * w + x + tx + 16 * i];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sums[i][j] += as[4 * ty + i][k] * bs[k][4 * tx + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) c[(y + 4 * ty + i) * w + x + 4 * tx + j] = sums[i][j];
}

__global__ void histogram_global(int *bins, const int *values) {
    atomicAdd(&bins[values[THREAD] % 256], 1);
}
__global__ void histogram_shared(int *bins, const int *values, int n) {
    __shared__ int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[values[i] % 256], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
__global__ void histogram_wide(int *bins, const int *values) {
    atomicAdd(&bins[values[THREAD] % 65536], 1);
}
__global__ void count_atomic(int *count, const float *a) {
    if (a[THREAD] > 0.5f) atomicAdd(count, 1);
}
__global__ void sum_in_shared(float *sums, const float *a) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, a[THREAD]);
    __syncthreads();
    if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

template <class T> __device__ int escape(int w) {
    T cx = (T)3 * X / w - 2, cy = (T)3 * Y / w - (T)1.5, x = 0, y = 0;
    int steps = 0;
    for (; steps < 500 && x * x + y * y < 4; steps++) {
        T next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return steps;
}
__global__ void mandelbrot_float(int *steps, int w) { steps[Y * w + X] = escape<float>(w); }
__global__ void mandelbrot_double(int *steps, int w) { steps[Y * w + X] = escape<double>(w); }

__device__ float one_of_four(unsigned which, float x, int n) {
    if (which == 0)
        for (int i = 0; i < n; i++) x = x * x * 0.5f + 0.1f;
    else if (which == 1)
        for (int i = 0; i < n; i++) x = (x + 0.3f) * (0.7f - x);
    else if (which == 2)
        for (int i = 0; i < n; i++) x = 3.1f * x * (1 - x);
    else
        for (int i = 0; i < n; i++) x = (0.2f * x + 0.1f) * x + 0.3f;
    return x;
}
__global__ void branch_by_lane(float *c, const float *a, int n) {
    c[THREAD] = one_of_four(THREAD % 4, a[THREAD], n);
}
__global__ void branch_by_warp(float *c, const float *a, int n) {
    c[THREAD] = one_of_four(THREAD / 32 % 4, a[THREAD], n);
}

__global__ void waves_exact(float *c, const float *a, int n) {
    float x = a[THREAD];
    for (int i = 0; i < n; i++) x = sinf(x) + expf(-x) * logf(x + 2);
    c[THREAD] = x;
}
__global__ void waves_fast(float *c, const float *a, int n) {
    float x = a[THREAD];
    for (int i = 0; i < n; i++) x = __sinf(x) + __expf(-x) * __logf(x + 2);
    c[THREAD] = x;
}
__global__ void roots(float *c, const float *a, int n) {
    float x = a[THREAD];
    for (int i = 0; i < n; i++) x = sqrtf(x + 1) / (x + 2);
    c[THREAD] = x;
}
__global__ void powers(double *c, const float *a, int n) {
    double x = a[THREAD];
    for (int i = 0; i < n; i++) x = pow(x + 1, 0.7) * cos(x) * cos(x) / (x + 2);
    c[THREAD] = x;
}
__global__ void hash(int *c, int n) {
    unsigned x = THREAD;
    for (int i = 0; i < n; i++) x = (x ^ x >> 13) * 0x5BD1E995U + (x << 7 ^ i);
    c[THREAD] = (int)x;
}
__global__ void common_divisors(int *c, const int *values) {
    int a = values[THREAD], b = values[THREAD + 1];
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    c[THREAD] = a;
}

template <int STRIDE> __device__ void stir(float *c, int n) {
    __shared__ float s[32 * 32 + 256];
    for (int i = threadIdx.x; i < 32 * 32 + 256; i += 256) s[i] = (float)i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < n; i++) sum += s[threadIdx.x % 32 * STRIDE + i];
    c[THREAD] = sum;
}
__global__ void banks_apart(float *c, int n) { stir<1>(c, n); }
__global__ void banks_by_8(float *c, int n) { stir<8>(c, n); }

__global__ void chase(int *c, const int *next, int n) {
    int at = THREAD;
    for (int i = 0; i < n; i++) at = next[at] % MI;
    c[THREAD] = at;
}
__global__ void blur(float *c, const float *a, int w) {
    int x = X, y = Y;
    if (x < 1 || y < 1 || x >= w - 1 || y >= w - 1) return;
    c[y * w + x] = 0.2f * (a[y * w + x] + a[y * w + x - 1] + a[y * w + x + 1] + a[(y - 1) * w + x] +
                           a[(y + 1) * w + x]);
}
__global__ void copy_with_much_shared(float *c, const float *a) {
    __shared__ float s[12000];
    s[threadIdx.x] = a[THREAD];
    __syncthreads();
    c[THREAD] = s[63 - threadIdx.x];
}

__global__ void scatter(float *c, const float *a, const int *at) { c[at[THREAD]] = a[THREAD]; }
__global__ void largest_atomic(int *best, const int *values) {
    atomicMax(&best[THREAD % 2 * 64], values[THREAD]);
}
__global__ void largest_by_block(int *best, const int *values) {
    __shared__ int own[2];
    if (threadIdx.x < 2) own[threadIdx.x] = 0;
    __syncthreads();
    atomicMax(&own[THREAD % 2], values[THREAD]);
    __syncthreads();
    if (threadIdx.x < 2) atomicMax(&best[threadIdx.x * 64], own[threadIdx.x]);
}

int main(int argc, char **argv) {
    prepare(argc, argv);
    int *whole = (int *)out, n = 8 * MI;
    dim3 square(16, 16), flat(32, 8);
    TRY("add", add, n / 256, 256, out, in, in + n);
    TRY("add", add_in_tiny_blocks, n / 16, 16, out, in, in + n);
    TRY("add", add_in_few_blocks, 32, 256, out, in, in + n, n);
    TRY("add", add_in_chunks, 512, 256, out, in, in + n, 64);
    TRY("small add", add_small, 256, 256, out, in);
    TRY("serial add", add_by_one_thread, 1, 1, out, in, 20000);
    TRY("strided", read_strided, MI / 256, 256, out, in);
    TRY("gather", gather, 4 * MI / 256, 256, out, in, numbers);
    TRY("transpose", transpose_plain, dim3(128, 512), flat, out, in, 4096);
    TRY("transpose", transpose_tiled, dim3(128, 128), flat, out, in, 4096);
    TRY("transpose", transpose_padded, dim3(128, 128), flat, out, in, 4096);
    TRY("sum", sum_atomic, n / 256, 256, out, in);
    TRY("sum", sum_in_shared, n / 256, 256, out, in);
    TRY("sum", sum_interleaved, n / 256, 256, out, in);
    TRY("sum", sum_sequential, n / 256, 256, out, in);
    TRY("sum", sum_shuffled, 512, 256, out, in, n);
    TRY("product", product_plain, dim3(64, 64), square, out, in, in + MI, 1024);
    TRY("product", product_by_columns, dim3(64, 64), square, out, in, in + MI, 1024);
    TRY("product", product_tiled, dim3(64, 64), square, out, in, in + MI, 1024);
    TRY("product", product_in_registers, dim3(16, 16), square, out, in, in + MI, 1024);
    TRY("histogram", histogram_global, n / 256, 256, whole, numbers);
    TRY("histogram", histogram_shared, 512, 256, whole, numbers, n);
    TRY("wide histogram", histogram_wide, n / 256, 256, whole, numbers);
    TRY("count", count_atomic, n / 256, 256, whole, in);
    TRY("mandelbrot", mandelbrot_float, dim3(128, 128), square, whole, 2048);
    TRY("mandelbrot", mandelbrot_double, dim3(128, 128), square, whole, 2048);
    TRY("branch", branch_by_lane, MI / 256, 256, out, in, 300);
    TRY("branch", branch_by_warp, MI / 256, 256, out, in, 300);
    TRY("waves", waves_exact, MI / 256, 256, out, in, 100);
    TRY("waves", waves_fast, MI / 256, 256, out, in, 100);
    TRY("roots", roots, MI / 256, 256, out, in, 100);
    TRY("powers", powers, MI / 256, 256, (double *)out, in, 20);
    TRY("hash", hash, MI / 256, 256, whole, 300);
    TRY("divisors", common_divisors, 4 * MI / 256, 256, whole, numbers);
    TRY("banks", banks_apart, MI / 256, 256, out, 256);
    TRY("banks", banks_by_8, MI / 256, 256, out, 256);
    TRY("chase", chase, 8, 32, whole, numbers, 500);
    TRY("blur", blur, dim3(256, 256), square, out, in, 4096);
    TRY("occupancy", copy_with_much_shared, n / 64, 64, out, in);
    TRY("scatter", scatter, 4 * MI / 256, 256, out, in, numbers);
    TRY("largest", largest_atomic, 4 * MI / 256, 256, whole, numbers);
    TRY("largest", largest_by_block, 4 * MI / 256, 256, whole, numbers);
    return 0;
}
