/* Rung 5: four floats a load.
 * Rung 4 spends one instruction in five on loading. A float4 moves four neighbours at once, so the
 * patch is now made of 4 x 4 groups, and A's tile is transposed to make its values neighbours. */
#include "cuda_try.h"
#include "tiled.h"

/* A float4 must start at a multiple of 16 bytes, which rows do only when W is a multiple of 4. The
 * kernel is compiled once for each case, so that its loop does not have to ask. */
template <bool ALIGNED>
static __device__ float4 load_four(const float *matrix, unsigned row, unsigned col,
                                   unsigned width) {
    if (row >= width || col >= width) return make_float4(0, 0, 0, 0);
    const float *at = matrix + (size_t)row * width + col;
    if (ALIGNED) return *(const float4 *)at;
    return make_float4(at[0], col + 1 < width ? at[1] : 0.0f, col + 2 < width ? at[2] : 0.0f,
                       col + 3 < width ? at[3] : 0.0f);
}

template <int TILE, int DEPTH, int PATCH, bool ALIGNED>
static __global__ void __launch_bounds__(256, 2)
    vectors_kernel(const float *a, const float *b, float *c, unsigned width) {
    const int SIDE = TILE / PATCH, THREADS = SIDE * SIDE, LOADS = TILE * DEPTH / (4 * THREADS);
    /* + 4 spreads the transposing stores over the banks. */
    __shared__ __align__(16) float a_tile[DEPTH][TILE + 4];
    __shared__ __align__(16) float b_tile[DEPTH][TILE];
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    unsigned x = threadIdx.x % SIDE * 4, y = threadIdx.x / SIDE * 4;

    float sums[PATCH][PATCH] = {};
    for (unsigned start = 0; start < width; start += DEPTH) {
        float4 from_a[LOADS], from_b[LOADS]; /* as in rung 4, all the loads start first */
#pragma unroll
        for (unsigned n = 0; n < LOADS; n++) {
            unsigned i = 4 * (n * THREADS + threadIdx.x);
            from_a[n] = load_four<ALIGNED>(a, top + i / DEPTH, start + i % DEPTH, width);
            from_b[n] = load_four<ALIGNED>(b, start + i / TILE, left + i % TILE, width);
        }
#pragma unroll
        for (unsigned n = 0; n < LOADS; n++) {
            unsigned i = 4 * (n * THREADS + threadIdx.x), a_row = i / DEPTH, a_k = i % DEPTH;
            a_tile[a_k][a_row] = from_a[n].x;
            a_tile[a_k + 1][a_row] = from_a[n].y;
            a_tile[a_k + 2][a_row] = from_a[n].z;
            a_tile[a_k + 3][a_row] = from_a[n].w;
            *(float4 *)&b_tile[i / TILE][i % TILE] = from_b[n];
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
    dim3 grid(blocks, blocks), block(side * side);
    if (width % 4 == 0)
        vectors_kernel<TILE, DEPTH, PATCH, true><<<grid, block>>>(d_a, d_b, d_c, width);
    else vectors_kernel<TILE, DEPTH, PATCH, false><<<grid, block>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

int vectors_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    if (width < LARGE_TILES_FROM) return launch<32, 32, 4>(d_a, d_b, d_c, width);
    return launch<128, 8, 8>(d_a, d_b, d_c, width);
}
