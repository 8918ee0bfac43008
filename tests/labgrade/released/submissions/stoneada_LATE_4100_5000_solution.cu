/* Labs 3 and 4, variant 1. The tests put other variants in the place of its function. */
#include <cuda_runtime.h>

constexpr int TILE = 16;

__global__ void product(const float *a, const float *b, float *c, int width) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int k0 = 0; k0 < width; k0 += TILE) {
        a_tile[ty][tx] = row < width && k0 + tx < width ? a[row * width + k0 + tx] : 0;
        b_tile[ty][tx] = col < width && k0 + ty < width ? b[(k0 + ty) * width + col] : 0;
        __syncthreads(); /* full */
        for (int k = 0; k < TILE; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads(); /* read */
    }
    if (row < width && col < width) c[row * width + col] = sum;
}

__global__ void combine(float p, const float *x, float q, const float *y, float *d, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) d[i] = p * x[i] + q * y[i];
}

struct Matrix {
    const float *d;
};

static int side, made;
static float *d_made[32];

static float *fresh() {
    cudaMalloc(&d_made[made], sizeof(float) * side * side);
    return d_made[made++];
}

static Matrix mix(float p, Matrix x, float q, Matrix y, float *d_to) {
    combine<<<(side * side + 255) / 256, 256>>>(p, x.d, q, y.d, d_to, side * side);
    return {d_to};
}

Matrix operator+(Matrix x, Matrix y) { return mix(1, x, 1, y, fresh()); }
Matrix operator-(Matrix x, Matrix y) { return mix(1, x, -1, y, fresh()); }
Matrix operator*(float p, Matrix x) { return mix(p, x, 0, x, fresh()); }

Matrix operator*(Matrix x, Matrix y) {
    int blocks = (side + TILE - 1) / TILE;
    float *d_to = fresh();
    product<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(x.d, y.d, d_to, side);
    return {d_to};
}

Matrix power(Matrix x, int n) { return n == 1 ? x : power(x, n - 1) * x; }

extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int width) {
    side = width;
    Matrix A = {d_a}, B = {d_b};
    Matrix D = ((3 * A) - ((A + (2 * B)) * power(B, 2)));
    mix(1, D, 0, D, d_d);
    while (made) cudaFree(d_made[--made]);
    return cudaGetLastError();
}
