/* Rung 5: four floats a load.
 * Rung 4 spends one instruction in five on loading. A float4 moves four neighbours at once, so the
 * patch is now made of 4 x 4 groups, and A's tile is transposed to make its values neighbours. */
#include "cuda_try.h"
#include "tiled.h"

/* A float4 must start at a multiple of 16 bytes, which rows do only when W is a multiple of 4. */
static __device__ float4 load_four(const float *matrix, size_t row, size_t col, size_t width) {
    if (row >= width || col >= width) return make_float4(0, 0, 0, 0);
    const float *at = matrix + row * width + col;
    if (width % 4 == 0) return *(const float4 *)at;
    return make_float4(at[0], col + 1 < width ? at[1] : 0.0f, col + 2 < width ? at[2] : 0.0f,
                       col + 3 < width ? at[3] : 0.0f);
}

template <int TILE, int DEPTH, int PATCH>
static __global__ void __launch_bounds__(256, 2)
    vectors_kernel(const float *a, const float *b, float *c, size_t width) {
    const int SIDE = TILE / PATCH, THREADS = SIDE * SIDE;
    /* + 4 spreads the transposing stores over the banks. */
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4];
    __shared__ __align__(16) float b_tile[DEPTH][TILE];
    size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;
    unsigned x = threadIdx.x % SIDE * 4, y = threadIdx.x / SIDE * 4;

    float sums[PATCH][PATCH] = {};
    for (size_t start = 0; start < width; start += DEPTH) {
#pragma unroll
        for (unsigned pass = 0; pass < TILE * DEPTH; pass += 4 * THREADS) {
            unsigned i = pass + 4 * threadIdx.x;
            unsigned a_row = i / DEPTH, a_k = i % DEPTH, b_k = i / TILE, b_col = i % TILE;
            float4 four = load_four(a, top + a_row, start + a_k, width);
            *(float4 *)&b_tile[b_k][b_col] = load_four(b, start + b_k, left + b_col, width);
            a_tile[a_k][a_row] = four.x;
            a_tile[a_k + 1][a_row] = four.y;
            a_tile[a_k + 2][a_row] = four.z;
            a_tile[a_k + 3][a_row] = four.w;
        }
        __syncthreads(); /* the tiles are full */
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            alignas(16) float a_values[PATCH], b_values[PATCH];
            for (int i = 0; i < PATCH; i += 4) {
                *(float4 *)&a_values[i] = *(const float4 *)&a_tile[k][y + i * SIDE];
                *(float4 *)&b_values[i] = *(const float4 *)&b_tile[k][x + i * SIDE];
            }
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++) sums[i][j] += a_values[i] * b_values[j];
        }
        __syncthreads(); /* everyone is done with them */
    }
    for (unsigned i = 0; i < PATCH; i++) {
        for (unsigned j = 0; j < PATCH; j++) {
            size_t row = top + (y + i / 4 * 4 * SIDE + i % 4);
            size_t col = left + (x + j / 4 * 4 * SIDE + j % 4);
            if (row < width && col < width) c[row * width + col] = sums[i][j];
        }
    }
}

template <int TILE, int DEPTH, int PATCH>
static int launch(const float *d_a, const float *d_b, float *d_c, int width) {
    int blocks = blocks_for(width, TILE), side = TILE / PATCH;
    vectors_kernel<TILE, DEPTH, PATCH><<<dim3(blocks, blocks), side * side>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

int vectors_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    if (width < LARGE_TILES_FROM) return launch<32, 32, 4>(d_a, d_b, d_c, width);
    return launch<128, 8, 8>(d_a, d_b, d_c, width);
}
