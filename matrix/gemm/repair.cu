/* What the tensor cores leave to the FP32 units: the patches of C that they cannot vouch for, or
 * all of a product with few terms. Either way the bits are those of gemm_f32.
 *
 * Few terms usually means a sparse A. A row of C is then the sum of a few rows of B, and the zeros
 * of A cost nothing but a look. */
#include <math.h>

#include "guard.cuh"
#include "product.cuh"

namespace gemm {

static_assert(LargeF32::rows == PATCH_ROWS && LargeF32::cols == TILE_LINES);

/* A warp takes one row of C across a slab of columns, and looks at LOOK * 32 of A's values at once.
 */
constexpr int LANE_COLS = 32, SLAB = 32 * LANE_COLS, LOOK = 4;

/* Each term costs a read of B here, which makes it about this many times dearer than in a tile. */
constexpr int COST_OF_A_TERM = 12;

/* Of the rows of the patch that holds `row`. A whole warp asks. */
static __device__ bool is_sparse(const Split &split, int row) {
    int first = row / PATCH_ROWS * PATCH_ROWS + (int)threadIdx.x % 32;
    int most = max(split.row(first).nonzeros, split.row(first + 32).nonzeros);
    return __all_sync(~0U, most <= split.call.k / COST_OF_A_TERM);
}

static __device__ void multiply_sparse_row(const Split &split, int row, int left) {
    const gemm_call &p = split.call;
    int lane = (int)threadIdx.x % 32, col = left + lane;
    const float *a = (const float *)p.d_a + row * p.a_stride, *b = (const float *)p.d_b + col;
    float *c = (float *)p.d_c + row * p.c_stride + col, sums[LANE_COLS];
    unsigned wanted = 0; /* a bit for each of the lane's columns */
    int is_finite = 1;
#pragma unroll
    for (int i = 0; i < LANE_COLS; i++) {
        int j = col + 32 * i;
        bool is_wanted = j < p.n && (j < p.skip_from || j >= p.skip_to);
        wanted |= (unsigned)is_wanted << i;
        is_finite &= split.column(min(j, p.n - 1)).norm < INFINITY;
        sums[i] = is_wanted && p.accumulate ? c[32 * i] : 0;
    }
    bool skips_zeros = __all_sync(~0U, is_finite); /* 0 times infinity is NaN */

    for (int start = 0; start < p.k; start += 32 * LOOK) {
        float values[LOOK];
#pragma unroll
        for (int n = 0; n < LOOK; n++)
            values[n] = start + 32 * n + lane < p.k ? a[start + 32 * n + lane] : 0;
#pragma unroll
        for (int n = 0; n < LOOK; n++) {
            int k = start + 32 * n;
            unsigned terms = __ballot_sync(~0U, skips_zeros ? values[n] != 0 : k + lane < p.k);
            for (; terms; terms &= terms - 1) {
                int first = __ffs((int)terms) - 1;
                float value = __shfl_sync(~0U, values[n], first), of_b[LANE_COLS];
                const float *b_row = b + (k + first) * p.b_stride;
#pragma unroll
                for (int i = 0; i < LANE_COLS; i++) of_b[i] = wanted >> i & 1 ? b_row[32 * i] : 0;
#pragma unroll
                for (int i = 0; i < LANE_COLS; i++) sums[i] = fmaf(value, of_b[i], sums[i]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < LANE_COLS; i++)
        if (wanted >> i & 1) c[32 * i] = sums[i];
}

/* The grid's warps share these out slab by slab, so that a slab of B stays in the L2 cache. */
static __device__ void multiply_sparse_rows(const Split &split) {
    constexpr int WARPS = LargeF32::threads / 32;
    size_t rows = split.call.m, jobs = rows * blocks_for(split.call.n, SLAB);
    size_t blocks = (size_t)gridDim.x * gridDim.y, block = blockIdx.y * gridDim.x + blockIdx.x;
    size_t each = blocks_for(jobs, (int)blocks), end = min(jobs, (block + 1) * each);
    for (size_t job = block * each + threadIdx.x / 32; job < end; job += WARPS)
        if (int row = (int)(job % rows); is_sparse(split, row))
            multiply_sparse_row(split, row, (int)(job / rows) * SLAB);
}

template <int WIDE>
static __global__ void __launch_bounds__(LargeF32::threads, LargeF32::resident)
    repair_kernel(const Split split) {
    int top = (int)blockIdx.y * PATCH_ROWS, left = (int)blockIdx.x * TILE_LINES;
    wait_for_previous_kernel();
    bool has_work;
    if (has_few_terms(split)) {
        multiply_sparse_rows(split);
        has_work = !split.skips(left) && !is_sparse(split, top);
    } else {
        has_work = !split.skips(left) && split.doubt(top, left);
    }
    if (has_work) multiply_tile<LargeF32, WIDE, false>(split.call);
}

int repair(const Split &split) {
    constexpr int GROUP = LargeF32::group;
    auto kernel = is_aligned<GROUP>(split.call) ? repair_kernel<GROUP> : repair_kernel<1>;
    static bool starts_early; /* asked once, as a small product has no microsecond to spare */
    static const int status = has_hopper_launches(kernel, &starts_early);
    if (status) return status;
    dim3 grid(split.b_bands, blocks_for(split.call.m, PATCH_ROWS));
    return start(kernel,
                 {grid, LargeF32::threads, (cudaStream_t)split.call.stream, starts_early, false},
                 split);
}

} // namespace gemm
