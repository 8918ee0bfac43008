/* Five typical kernels, timed. docs/performance.md has their times with and without --sanitize. */
#include <chrono>
#include <initializer_list>
#include <stdio.h>
#include <sys/resource.h>

constexpr int TILE = 16, THREADS = 256, COUNT = 1 << 22, W = 320, SIDE = 2048;

__global__ void product(float *c, const float *a, const float *b, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

__global__ void tiled(float *c, const float *a, const float *b, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void reduce(float *out, const float *in) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    sums[t] = in[blockIdx.x * THREADS + t];
    __syncthreads();
    for (int gap = THREADS / 2; gap > 0; gap /= 2) {
        if (t < gap) sums[t] += sums[t + gap];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void add(float *c, const float *a, const float *b, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void stencil(char *out, const char *in, int n) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y, sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) sum += in[(y + dy + n) % n * n + (x + dx + n) % n];
    out[y * n + x] = sum == 3;
}

template <class Launch> void show_time(const char *name, Launch launch) {
    auto start = std::chrono::steady_clock::now();
    launch();
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    printf("%s %.0f ms, ", name, taken.count());
}

int main() {
    float *a, *b, *c;
    for (float **array : {&a, &b, &c}) cudaMalloc(array, COUNT * sizeof(float));
    for (float *array : {a, b}) cudaMemset(array, 0, COUNT * sizeof(float));
    dim3 square(TILE, TILE);
    show_time("product", [&] { product<<<dim3(W / TILE, W / TILE), square>>>(c, a, b, W); });
    show_time("tiled", [&] { tiled<<<dim3(W / TILE, W / TILE), square>>>(c, a, b, W); });
    show_time("reduce", [&] { reduce<<<COUNT / THREADS, THREADS>>>(c, a); });
    show_time("add", [&] { add<<<COUNT / THREADS, THREADS>>>(c, a, b, COUNT); });
    show_time("stencil", [&] {
        stencil<<<dim3(SIDE / TILE, SIDE / TILE), square>>>((char *)c, (char *)a, SIDE);
    });
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld MiB\n", usage.ru_maxrss >> 10);
    for (float *array : {a, b, c}) cudaFree(array);
}
