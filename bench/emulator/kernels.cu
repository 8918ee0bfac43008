/* Five typical kernels, timed on the emulator. The argument is how often each one runs. */
#include "problem.h"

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

__global__ void tree(float *out, const float *in) {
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

__global__ void addition(float *c, const float *a, const float *b, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void stencil(char *out, const char *in, int n) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y, sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) sum += in[(y + dy + n) % n * n + (x + dx + n) % n];
    out[y * n + x] = sum == 3;
}

static long rounds;
static float *d_c;

static void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "kernels: %s.\n", cudaGetErrorString(status));
    exit(1);
}

template <class Launch> void measure(const char *name, size_t result_bytes, Launch launch) {
    static char result[COUNT * sizeof(float)];
    double least = INFINITY;
    for (long round = 0; round < rounds; round++) {
        double start = used_ms();
        launch();
        require(cudaDeviceSynchronize());
        least = fmin(least, used_ms() - start);
    }
    require(cudaMemcpy(result, d_c, result_bytes, cudaMemcpyDeviceToHost));
    print_row(name, least, result, result_bytes);
}

int main(int argc, char **argv) {
    rounds = argc > 1 ? strtol(argv[1], nullptr, 10) : 1;
    float *a, *b;
    char *cells;
    require(cudaMallocManaged(&a, COUNT * sizeof *a));
    require(cudaMallocManaged(&b, COUNT * sizeof *b));
    require(cudaMallocManaged(&cells, COUNT));
    require(cudaMalloc(&d_c, COUNT * sizeof *d_c));
    fill(a, b, cells);

    dim3 square(TILE, TILE), tiles(W / TILE, W / TILE), patches(SIDE / TILE, SIDE / TILE);
    int blocks = COUNT / THREADS;
    measure("product", sizeof(float[W][W]), [&] { product<<<tiles, square>>>(d_c, a, b, W); });
    measure("tiled", sizeof(float[W][W]), [&] { tiled<<<tiles, square>>>(d_c, a, b, W); });
    measure("tree", blocks * sizeof(float), [&] { tree<<<blocks, THREADS>>>(d_c, a); });
    measure("addition", COUNT * sizeof(float),
            [&] { addition<<<blocks, THREADS>>>(d_c, a, b, COUNT); });
    measure("stencil", COUNT, [&] { stencil<<<patches, square>>>((char *)d_c, cells, SIDE); });
    for (void *array : {(void *)a, (void *)b, (void *)cells, (void *)d_c}) require(cudaFree(array));
}
