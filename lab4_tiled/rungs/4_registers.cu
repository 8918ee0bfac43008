/* Rung 4: a square of results for each thread.
 * A strip reuses B but not A. An 8 x 8 patch reuses both: 16 values go into registers and feed 64
 * multiply-adds. The patch's elements lie SIDE apart, so neighbouring threads still touch
 * neighbouring addresses.
 *
 * Large patches mean few blocks, so a small matrix needs smaller ones. An array stays in registers
 * only if the compiler knows its size. The template has the kernel compiled once for each shape. */
#include "cuda_try.h"
#include "tiled.h"

template <int TILE, int PATCH, int DEPTH>
static __global__ void __launch_bounds__(256, 2)
    registers_kernel(const float *a, const float *b, float *c, size_t width) {
    const int SIDE = TILE / PATCH, THREADS = SIDE * SIDE;
    __shared__ float a_tile[TILE][DEPTH + 1]; /* + 1 keeps the rows in different banks */
    __shared__ float b_tile[DEPTH][TILE];
    size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;
    unsigned tx = threadIdx.x % SIDE, ty = threadIdx.x / SIDE;

    float sums[PATCH][PATCH] = {};
    for (size_t start = 0; start < width; start += DEPTH) {
#pragma unroll
        for (unsigned pass = 0; pass < TILE * DEPTH; pass += THREADS) {
            unsigned i = pass + threadIdx.x;
            size_t row = top + i / DEPTH, a_k = start + i % DEPTH;
            size_t col = left + i % TILE, b_k = start + i / TILE;
            a_tile[i / DEPTH][i % DEPTH] = row < width && a_k < width ? a[row * width + a_k] : 0.0f;
            b_tile[i / TILE][i % TILE] = col < width && b_k < width ? b[b_k * width + col] : 0.0f;
        }
        __syncthreads(); /* the tiles are full */
        for (int k = 0; k < DEPTH; k++) {
            float a_values[PATCH], b_values[PATCH];
            for (int i = 0; i < PATCH; i++) a_values[i] = a_tile[ty + i * SIDE][k];
            for (int j = 0; j < PATCH; j++) b_values[j] = b_tile[k][tx + j * SIDE];
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++) sums[i][j] += a_values[i] * b_values[j];
        }
        __syncthreads(); /* everyone is done with them */
    }
    for (unsigned i = 0; i < PATCH; i++) {
        for (unsigned j = 0; j < PATCH; j++) {
            size_t row = top + (ty + i * SIDE), col = left + (tx + j * SIDE);
            if (row < width && col < width) c[row * width + col] = sums[i][j];
        }
    }
}

template <int TILE, int PATCH, int DEPTH>
static int launch(const float *d_a, const float *d_b, float *d_c, int width) {
    int blocks = blocks_for(width, TILE), side = TILE / PATCH;
    registers_kernel<TILE, PATCH, DEPTH>
        <<<dim3(blocks, blocks), side * side>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

int registers_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    if (width < LARGE_TILES_FROM) return launch<32, 4, 32>(d_a, d_b, d_c, width);
    return launch<128, 8, 8>(d_a, d_b, d_c, width);
}
