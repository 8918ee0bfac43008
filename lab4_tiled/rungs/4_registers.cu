/* Rung 4: a patch of results for each thread.
 * A strip reuses B but not A. An 8 x 8 patch reuses both: 16 values go into registers and feed 64
 * multiply-adds. The patch is spread over the tile, so neighbouring threads still touch
 * neighbouring addresses.
 *
 * Large patches mean few threads, so a small matrix needs smaller ones. An array stays in registers
 * only if the compiler knows its size. The template has the kernel compiled once for each shape. */
#include "cuda_try.h"
#include "tiled.h"

/* A block has TILE x TILE of C, and takes DEPTH values of k at a time. A patch is ROWS x COLS. */
template <int TILE, int DEPTH, int ROWS, int COLS>
static __global__ void __launch_bounds__(256, 2)
    registers_kernel(const float *a, const float *b, float *c, unsigned width) {
    const unsigned DOWN = TILE / ROWS, ACROSS = TILE / COLS, THREADS = DOWN * ACROSS;
    const unsigned LOADS = TILE * DEPTH / THREADS, A_GAP = THREADS / DEPTH, B_GAP = THREADS / TILE;
    __shared__ __align__(16) float a_tile[TILE][DEPTH + 4]; /* + 4 puts rows in different banks */
    __shared__ float b_tile[DEPTH][TILE];
    unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    unsigned tx = threadIdx.x % ACROSS, ty = threadIdx.x / ACROSS;
    /* What a thread loads has nothing to do with what it computes. */
    unsigned a_row = threadIdx.x / DEPTH, a_k = threadIdx.x % DEPTH;
    unsigned b_k = threadIdx.x / TILE, b_col = threadIdx.x % TILE;

    float sums[ROWS][COLS] = {};
    for (unsigned start = 0; start < width; start += DEPTH) {
        /* All the loads start before the first is needed, so the thread waits only once. */
        const float *a_first = a + (size_t)(top + a_row) * width + start + a_k;
        const float *b_first = b + (size_t)(start + b_k) * width + left + b_col;
        float from_a[LOADS], from_b[LOADS];
#pragma unroll
        for (unsigned n = 0; n < LOADS; n++) {
            bool in_a = top + a_row + n * A_GAP < width && start + a_k < width;
            bool in_b = start + b_k + n * B_GAP < width && left + b_col < width;
            from_a[n] = in_a ? a_first[(size_t)n * A_GAP * width] : 0.0f;
            from_b[n] = in_b ? b_first[(size_t)n * B_GAP * width] : 0.0f;
        }
        for (unsigned n = 0; n < LOADS; n++) {
            a_tile[a_row + n * A_GAP][a_k] = from_a[n];
            b_tile[b_k + n * B_GAP][b_col] = from_b[n];
        }
        __syncthreads(); /* the tiles are full */
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float a_values[ROWS], b_values[COLS];
            for (int i = 0; i < ROWS; i++) a_values[i] = a_tile[ty + i * DOWN][k];
            for (int j = 0; j < COLS; j++) b_values[j] = b_tile[k][tx + j * ACROSS];
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLS; j++) sums[i][j] += a_values[i] * b_values[j];
        }
        __syncthreads(); /* everyone is done with them */
    }
    for (unsigned i = 0; i < ROWS; i++) {
        for (unsigned j = 0; j < COLS; j++) {
            size_t row = top + ty + i * DOWN, col = left + tx + j * ACROSS;
            if (row < width && col < width) c[row * width + col] = sums[i][j];
        }
    }
}

template <int TILE, int DEPTH, int ROWS, int COLS>
static int launch(const float *d_a, const float *d_b, float *d_c, int width) {
    int blocks = blocks_for(width, TILE), threads = TILE * TILE / (ROWS * COLS);
    registers_kernel<TILE, DEPTH, ROWS, COLS>
        <<<dim3(blocks, blocks), threads>>>(d_a, d_b, d_c, width);
    return LAUNCH_STATUS();
}

int registers_product(const float *d_a, const float *d_b, float *d_c, int width, int /*tile*/) {
    if (width < LARGE_TILES_FROM) return launch<32, 32, 4, 2>(d_a, d_b, d_c, width);
    return launch<128, 8, 8, 8>(d_a, d_b, d_c, width);
}
