/* The two passes before a product on tensor cores. The first finds each line's largest value. The
 * second scales, splits, pads and transposes, so that the product sees only whole, aligned tiles.
 */
#include "split.cuh"

namespace gemm {

/* The product of any two units must be a normal float, so that undoing them rounds nothing. */
constexpr float LEAST_LARGEST = 0x1p-49f, MOST_LARGEST = 0x1p77f;

/* A value under 2^-16 of its line's largest loses bits, up to 2^-39 of that largest. This matters
 * only where nothing larger is in the sum. If at most 13 of every 32 values are under 2^-8 of the
 * largest, in the row and the column alike, then 6 of every 32 terms have two large factors and
 * dwarf the loss. Sparse, graded and triangular matrices fail the test and go to the FP32 units. */
constexpr float SMALL = 0x1p-8f;
constexpr int MOST_SMALL = 13;

#ifdef __CUDA_ARCH__
static __device__ unsigned to_half(float x) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}
static __device__ float from_half(unsigned bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((unsigned short)bits));
    return x;
}
#else /* A half is a float with its exponent 112 lower and its last 13 bits rounded off. */
static __device__ unsigned to_half(float x) {
    unsigned bits = __float_as_uint(fabsf(x) * 0x1p-112f);
    return (x < 0) << 15 | ((bits + 0xFFF + (bits >> 13 & 1)) >> 13 & 0x7FFF);
}
static __device__ float from_half(unsigned bits) {
    return __uint_as_float(bits >> 15 << 31 | (bits & 0x7FFF) << 13) * 0x1p112f;
}
#endif

/* A block has one tile, and a thread one line of it. */
struct Line {
    int band, step, depth; /* the values from `depth` on are padding */
    float values[TILE_DEPTH];

    /* Neighbouring blocks read neighbouring memory: along k in A, and across the bands in B. */
    __device__ Line(const gemm_call &p, const Split &split) {
        int of_b = (int)blockIdx.x - split.a_bands * split.steps;
        band = of_b < 0 ? (int)blockIdx.x / split.steps : split.a_bands + of_b % split.b_bands;
        step = of_b < 0 ? (int)blockIdx.x % split.steps : of_b / split.b_bands;
        depth = p.k - step * TILE_DEPTH;
        if (of_b < 0) read_row(p, band * TILE_LINES);
        else read_column(p, (band - split.a_bands) * TILE_LINES + (int)threadIdx.x);
    }

    __device__ int index() const { return band * TILE_LINES + (int)threadIdx.x; }

    __device__ void read_column(const gemm_call &p, int col) {
        const float *from = (const float *)p.d_b + p.b_stride * step * TILE_DEPTH + col;
        bool is_wanted = col < p.n && (col < p.skip_from || col >= p.skip_to);
#pragma unroll
        for (int k = 0; k < TILE_DEPTH; k++)
            values[k] = is_wanted && k < depth ? from[k * p.b_stride] : 0;
    }

    /* A warp reads its 32 rows one after another, and turns them in shared memory. */
    __device__ void read_row(const gemm_call &p, int top) {
        __shared__ float turned[TILE_LINES][TILE_DEPTH + 1];
        int lane = (int)threadIdx.x % 32, first = (int)threadIdx.x - lane;
        const float *from =
            (const float *)p.d_a + p.a_stride * (top + first) + step * TILE_DEPTH + lane;
#pragma unroll
        for (int i = 0; i < 32; i++)
            values[i] = top + first + i < p.m && lane < depth ? from[i * p.a_stride] : 0;
#pragma unroll
        for (int i = 0; i < 32; i++) turned[first + i][lane] = values[i];
        __syncwarp();
#pragma unroll
        for (int k = 0; k < TILE_DEPTH; k++) values[k] = turned[threadIdx.x][k];
    }
};

/* Magnitudes sort as their bits do, with infinity and NaN on top. */
static __global__ void __launch_bounds__(TILE_LINES)
    find_largest(const gemm_call p, const Split split) {
    Line line(p, split);
    unsigned largest = 0;
#pragma unroll
    for (float value : line.values) largest = max(largest, __float_as_uint(value) & 0x7FFFFFFF);
    atomicMax(&split.largest[line.index()], largest);
}

static __device__ bool fits_halves(const Line &line, float largest) {
    int small = 0;
#pragma unroll
    for (int k = 0; k < TILE_DEPTH; k++)
        small += k < line.depth && fabsf(line.values[k]) < SMALL * largest;
    return largest == 0 ||
           (largest >= LEAST_LARGEST && largest <= MOST_LARGEST && small <= MOST_SMALL);
}

static __global__ void __launch_bounds__(TILE_LINES)
    split_tiles(const gemm_call p, const Split split) {
    __shared__ Tile tile;
    Line line(p, split);
    unsigned largest = split.largest[line.index()];
    bool fits = fits_halves(line, __uint_as_float(largest));
    float scale = 1 / unit_for(largest);
#pragma unroll
    for (int chunk = 0; chunk < LOW; chunk++) {
        unsigned high[CHUNK_DEPTH / 2] = {}, low[CHUNK_DEPTH / 2] = {};
#pragma unroll
        for (int k = 0; k < CHUNK_DEPTH; k++) {
            float x = line.values[chunk * CHUNK_DEPTH + k] * scale;
            unsigned nearest = to_half(x);
            high[k / 2] |= nearest << k % 2 * 16;
            low[k / 2] |= to_half(x - from_half(nearest)) << k % 2 * 16;
        }
        tile.chunks[Tile::place(threadIdx.x, HIGH + chunk)] = {high[0], high[1], high[2], high[3]};
        tile.chunks[Tile::place(threadIdx.x, LOW + chunk)] = {low[0], low[1], low[2], low[3]};
    }
    /* The barrier also lets the tile leave in memory's order. */
    if (!__syncthreads_and(fits) && threadIdx.x == 0) atomicOr(split.is_unfit, 1U);
    Tile &to = split.band(line.band)[line.step];
#pragma unroll
    for (int i = 0; i < LINE_CHUNKS; i++)
        to.chunks[i * TILE_LINES + threadIdx.x] = tile.chunks[i * TILE_LINES + threadIdx.x];
}

int split_operands(const gemm_call &call, void *d_workspace, Split *split) {
    int a_bands = blocks_for(call.m, TILE_LINES), b_bands = blocks_for(call.n, TILE_LINES);
    int steps = blocks_for(call.k, TILE_DEPTH), tiles = (a_bands + b_bands) * steps;
    size_t lines = (size_t)(a_bands + b_bands) * TILE_LINES;
    auto *d_largest = (unsigned *)((Tile *)d_workspace + tiles);
    *split = {a_bands, b_bands, steps, (Tile *)d_workspace, d_largest, d_largest + lines};
    auto stream = (cudaStream_t)call.stream;
    CUDA_TRY(cudaMemsetAsync(d_largest, 0, (lines + 1) * sizeof(unsigned), stream));
    find_largest<<<tiles, TILE_LINES, 0, stream>>>(call, *split);
    split_tiles<<<tiles, TILE_LINES, 0, stream>>>(call, *split);
    return LAUNCH_STATUS();
}

} // namespace gemm

size_t gemm_workspace_bytes(int m, int n, int k) {
    using namespace gemm;
    size_t bands = (size_t)blocks_for(m, TILE_LINES) + blocks_for(n, TILE_LINES);
    return bands * blocks_for(k, TILE_DEPTH) * sizeof(Tile) +
           (bands * TILE_LINES + 1) * sizeof(unsigned);
}
