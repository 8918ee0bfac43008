/* The pass before a product on tensor cores. It scales, splits, pads and transposes, so that the
 * product sees only whole, aligned tiles.
 *
 * A line cannot be scaled until its largest value is known. So a block takes a few whole lines, and
 * keeps them in registers from the search to the split. Lines that are too long for that come in
 * batches. The second waits in shared memory if the card has enough, and the rest are read twice.
 */
#include "split.cuh"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#ifndef __CUEMU__
#include <cuda_fp16.h>
#endif

namespace gemm {

constexpr int LINES = 8, HELD_CHUNKS = 4, MOST_THREADS = 1024;
constexpr float LEAST_UNIT = 0x1p-112f; /* so that LINE_SCALE / unit is finite */

/* Rounds two floats to halves, and returns the bits of those. */
#ifndef __CUEMU__
static __device__ unsigned round_to_halves(float2 &pair) {
    __half2 halves = __float22half2_rn(pair);
    pair = __half22float2(halves);
    return *(unsigned *)&halves;
}
#else /* A half is a float with its exponent 112 lower and its last 13 bits rounded off. */
static __device__ unsigned round_to_half(float &x) {
    unsigned bits = __float_as_uint(fabsf(x) * 0x1p-112f);
    bits = (bits + 0xFFF + (bits >> 13 & 1)) >> 13 & 0x7FFF;
    x = copysignf(__uint_as_float(bits << 13) * 0x1p112f, x);
    return (x < 0) << 15 | bits;
}
static __device__ unsigned round_to_halves(float2 &pair) {
    return round_to_half(pair.x) | round_to_half(pair.y) << 16;
}
#endif

/* Of some of a line's values. */
struct Summary {
    float largest, smallest, sum; /* of their magnitudes; the smallest is not 0 */
    int nonzeros, first, last;

    __device__ void add(Summary other) {
        largest = fmaxf(largest, other.largest), smallest = fminf(smallest, other.smallest);
        sum += other.sum, nonzeros += other.nonzeros;
        first = min(first, other.first), last = max(last, other.last);
    }

    __device__ __forceinline__ void add(const float (&values)[CHUNK_DEPTH], int chunk) {
        int before = nonzeros;
#pragma unroll
        for (float value : values) {
            float size = fabsf(value);
            add({size, size == 0 ? INFINITY : size, size, size != 0, first, last});
        }
        if (nonzeros > before) first = min(first, chunk), last = max(last, chunk);
    }

    /* Lanes that are LINES apart have the same line. */
    __device__ void add_across_warp() {
#pragma unroll
        for (int apart = LINES; apart < 32; apart *= 2)
            add({__shfl_xor_sync(~0U, largest, apart), __shfl_xor_sync(~0U, smallest, apart),
                 __shfl_xor_sync(~0U, sum, apart), __shfl_xor_sync(~0U, nonzeros, apart),
                 __shfl_xor_sync(~0U, first, apart), __shfl_xor_sync(~0U, last, apart)});
    }

    __device__ Line as_line() const {
        float power = __uint_as_float(__float_as_uint(largest) & 0x7F800000);
        float unit = largest == 0 ? 1.0f : fmaxf(power, LEAST_UNIT);
        return {unit, sum / unit, smallest < TINY * unit, nonzeros, first, last};
    }
};

static __device__ Summary of_nothing() { return {0, INFINITY, 0, 0, INT_MAX, -1}; }

/* A thread's share of its line: in each batch, a few chunks of 8 neighbouring values. */
struct Share {
    const float *from;
    size_t stride;
    int depth; /* the values from here on are padding */
    float values[HELD_CHUNKS][CHUNK_DEPTH];

    __device__ Share(const Split &split, int line) {
        const gemm_call &p = split.call;
        int col = line - split.a_bands * TILE_LINES;
        bool is_wanted =
            col < 0 ? line < p.m : col < p.n && (col < p.skip_from || col >= p.skip_to);
        from = col < 0 ? (const float *)p.d_a + line * p.a_stride : (const float *)p.d_b + col;
        stride = col < 0 ? 1 : p.b_stride;
        depth = is_wanted ? p.k : 0;
    }

    static __device__ int chunk(int batch, int held) {
        return (int)((batch * HELD_CHUNKS + held) * (blockDim.x / LINES) + threadIdx.x / LINES);
    }

    __device__ __forceinline__ void load(int batch) {
#pragma unroll
        for (int held = 0; held < HELD_CHUNKS; held++) {
            int first = chunk(batch, held) * CHUNK_DEPTH;
            const float *at = from + first * stride;
            float *to = values[held];
            if (stride == 1 && (uintptr_t)from % sizeof(float4) == 0 &&
                first + CHUNK_DEPTH <= depth) {
                float4 x = *(const float4 *)at, y = *(const float4 *)(at + 4);
                to[0] = x.x, to[1] = x.y, to[2] = x.z, to[3] = x.w;
                to[4] = y.x, to[5] = y.y, to[6] = y.z, to[7] = y.w;
                continue;
            }
#pragma unroll
            for (int k = 0; k < CHUNK_DEPTH; k++, at += stride) to[k] = first + k < depth ? *at : 0;
        }
    }

    template <bool PUT> __device__ __forceinline__ void move(float4 *shelf) {
#pragma unroll
        for (int i = 0; i < 2 * HELD_CHUNKS; i++) {
            float *own = &values[i / 2][i % 2 * 4];
            float4 &place = shelf[i * MOST_THREADS + threadIdx.x];
            float4 four = PUT ? float4{own[0], own[1], own[2], own[3]} : place;
            if (PUT) place = four;
            else own[0] = four.x, own[1] = four.y, own[2] = four.z, own[3] = four.w;
        }
    }

    __device__ __forceinline__ void store(int batch, float scale, const Split &split, int line) {
#pragma unroll
        for (int held = 0; held < HELD_CHUNKS; held++) {
            int step = chunk(batch, held) / LOW, part = chunk(batch, held) % LOW;
            if (step >= split.steps) break;
            unsigned high[CHUNK_DEPTH / 2], low[CHUNK_DEPTH / 2];
#pragma unroll
            for (int k = 0; k < CHUNK_DEPTH; k += 2) {
                float2 x = {values[held][k] * scale, values[held][k + 1] * scale}, nearest = x;
                high[k / 2] = round_to_halves(nearest);
                float2 rest = {(x.x - nearest.x) * LOW_SCALE, (x.y - nearest.y) * LOW_SCALE};
                low[k / 2] = round_to_halves(rest);
            }
            uint4 *chunks = split.band(line / TILE_LINES)[step].chunks;
            chunks[Tile::place(line % TILE_LINES, HIGH + part)] = {high[0], high[1], high[2],
                                                                   high[3]};
            chunks[Tile::place(line % TILE_LINES, LOW + part)] = {low[0], low[1], low[2], low[3]};
        }
    }
};

static __device__ Summary add_across_block(Summary own) {
    __shared__ Summary of_warps[MOST_THREADS / 32 * LINES];
    unsigned lane = threadIdx.x % 32;
    own.add_across_warp();
    if (lane < LINES) of_warps[threadIdx.x / 32 * LINES + lane] = own;
    __syncthreads(); /* every warp has reported */
    Summary all = of_nothing();
    for (unsigned i = lane; i < blockDim.x / 32 * LINES; i += 32) all.add(of_warps[i]);
    all.add_across_warp();
    return all;
}

template <bool HAS_SHELF>
static __global__ void __launch_bounds__(MOST_THREADS) split_kernel(const Split split) {
    extern __shared__ float4 shelf[];
    wait_for_previous_kernel();
    /* B goes first: its columns are the slower to read, so the last blocks are short ones. */
    int line = (int)((gridDim.x - 1 - blockIdx.x) * LINES + threadIdx.x % LINES);
    int batches = blocks_for(split.steps * LOW, HELD_CHUNKS * (int)blockDim.x / LINES);
    Share share(split, line);
    Summary own = of_nothing();
    for (int batch = batches - 1; batch >= 0; batch--) {
        share.load(batch);
        if (HAS_SHELF && batch == 1) share.move<true>(shelf);
#pragma unroll
        for (int held = 0; held < HELD_CHUNKS; held++)
            own.add(share.values[held], Share::chunk(batch, held));
    }
    Line facts = add_across_block(own).as_line();
    if (threadIdx.x < LINES) split.lines[line] = facts;
    for (int batch = 0; batch < batches; batch++) {
        if (HAS_SHELF && batch == 1) share.move<false>(shelf);
        else if (batch > 0) share.load(batch);
        share.store(batch, LINE_SCALE / facts.unit, split, line);
    }
}

/* The parts of the workspace, in bytes from its start. */
struct Layout {
    int a_bands, b_bands, steps;
    size_t lines, doubts, end;

    Layout(int m, int n, int k)
        : a_bands(blocks_for(m, TILE_LINES)), b_bands(blocks_for(n, TILE_LINES)),
          steps(blocks_for(k, TILE_DEPTH)), lines(sizeof(Tile) * (a_bands + b_bands) * steps),
          doubts(lines + sizeof(Line) * (a_bands + b_bands) * TILE_LINES),
          end(doubts + sizeof(int) * a_bands * b_bands * (TILE_LINES / PATCH_ROWS)) {}
};

int split_operands(const gemm_call &call, void *d_workspace, Split *split) {
    Layout at(call.m, call.n, call.k);
    char *d_bytes = (char *)d_workspace;
    *split = {call,
              at.a_bands,
              at.b_bands,
              at.steps,
              (Tile *)d_bytes,
              (Line *)(d_bytes + at.lines),
              (int *)(d_bytes + at.doubts)};
    int threads = blocks_for(at.steps * LOW * LINES, HELD_CHUNKS * 32) * 32;
    Launch how = {(unsigned)((at.a_bands + at.b_bands) * (TILE_LINES / LINES)),
                  (unsigned)(threads < MOST_THREADS ? threads : MOST_THREADS),
                  (cudaStream_t)call.stream, call.starts_early, false};
    constexpr int SHELF_BYTES = MOST_THREADS * sizeof(Share::values);
    if (threads <= MOST_THREADS ||
        card_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) <
            SHELF_BYTES + MOST_THREADS / 32 * LINES * (int)sizeof(Summary))
        return start(split_kernel<false>, how, *split);
    how.shared_bytes = SHELF_BYTES;
    CUDA_TRY(cudaFuncSetAttribute(split_kernel<true>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  SHELF_BYTES));
    return start(split_kernel<true>, how, *split);
}

} // namespace gemm

size_t gemm_workspace_bytes(int m, int n, int k) { return gemm::Layout(m, n, k).end; }
