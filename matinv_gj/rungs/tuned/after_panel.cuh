/* The kernel that follows a panel. The rows that earlier panels used can never be a pivot again, so
 * the relay leaves them out, and here they go through its steps without waiting for each other. */
#pragma once

#include <algorithm>

#include "panel.cuh"

constexpr int REPLAY_WARPS = 8, REPLAY_THREADS = REPLAY_WARPS * WARP;
template <class Real> constexpr int REPLAY_ROWS = 32 / sizeof(Real); /* of a warp */

/* A lane has every 32nd column of its warp's rows, so the panel is up to 32 COLS wide. Its
 * registers turn by one after every 32 steps, which keeps the step's own column in register 0. */
template <class Real, int COLS> struct Replay {
    static constexpr int ROWS = REPLAY_ROWS<Real>, PACK = PACKED<Real>, CHUNK = REPLAY_WARPS;
    struct alignas(16) Factors {
        Real v[ROWS];
    };
    using Step = Pack<Real, PACK>[COLS / PACK][WARP];

    const Panel<Real> &p;
    const int lane = (int)threadIdx.x % WARP, warp = (int)threadIdx.x / WARP;
    Real v[ROWS][COLS] = {};

    template <bool STORE> __device__ __forceinline__ void move() {
        int top = ((int)blockIdx.x * REPLAY_WARPS + warp) * ROWS;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            Real *row =
                p.matrix + (size_t)p.order[min(top + r, p.first - 1)] * p.n + p.first + lane;
#pragma unroll
            for (int j = 0; j < COLS; j++)
                if (top + r < p.first && lane + j * WARP < p.width)
                    STORE ? row[j * WARP] = v[r][j] : v[r][j] = row[j * WARP];
        }
    }

    /* Starts copying step k's pivot row, turned as the registers will be. Past the end it is 0. */
    __device__ __forceinline__ void fetch(Step &to, int k) const {
        const Real *row = p.history + k * WIDEST_PANEL;
        unsigned end = k < p.width ? p.width : 0, col = (k & -WARP) + lane;
#pragma unroll
        for (int j = 0; j < COLS; j++, col = (col + WARP) % (COLS * WARP))
            copy_async<1>(&to[j / PACK][lane].v[j % PACK], row + col, col < end);
    }

    __device__ __forceinline__ void eliminate(int k, const Step &pivot_row, Factors &shared) {
        if (lane == k % WARP) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) shared.v[r] = v[r][0], v[r][0] = 0;
        }
        __syncwarp();
        const Factors factors = shared;
#pragma unroll
        for (int j = 0; j < COLS; j += PACK) {
            const Pack<Real, PACK> pack = pivot_row[j / PACK][lane];
#pragma unroll
            for (int i = 0; i < PACK * ROWS; i++) {
                Real &value = v[i % ROWS][j + i / ROWS];
                value = fma(-factors.v[i % ROWS], pack.v[i / ROWS], value);
            }
        }
    }

    __device__ __forceinline__ void turn_registers() {
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            Real first = v[r][0];
#pragma unroll
            for (int j = 0; j < COLS; j++) v[r][j] = j + 1 < COLS ? v[r][j + 1] : first;
        }
    }

    /* Each warp fetches one step of the next chunk. Pairs of buffers take turns, to save barriers.
     */
    __device__ __forceinline__ void run() {
        __shared__ Step steps[2][CHUNK];
        __shared__ Factors factors[2][REPLAY_WARPS];
        fetch(steps[0][warp], warp);
        move<false>();
#pragma unroll 1
        for (int group = 0; group < COLS * WARP; group += WARP, turn_registers()) {
#pragma unroll 1
            for (int k = group; k < min(p.width, group + WARP); k += CHUNK) {
                int now = k / CHUNK % 2;
                wait_for_copies();
                __syncthreads(); /* this chunk is whole, and no one reads the last any more */
                if (k + CHUNK < p.width) fetch(steps[1 - now][warp], k + CHUNK + warp);
#pragma unroll
                for (int i = 0; i < CHUNK; i++)
                    eliminate(k + i, steps[now][i], factors[i % 2][warp]);
            }
        }
        move<true>();
    }
};

/* The panel's pivots go to the front of the unused rows, and the rows that stood there fill the
 * gaps that they leave. One block does this, with a thread for each step. */
template <class Real> __device__ void update_order(const Panel<Real> &p) {
    static_assert(REPLAY_THREADS >= WIDEST_PANEL);
    __shared__ int places[WIDEST_PANEL];
    __shared__ bool is_pivot[WIDEST_PANEL];
    int k = (int)threadIdx.x, *unused = p.order + p.first, pivot = 0, displaced = 0;
    bool has_step = k < p.width;
    if (has_step) {
        places[k] = p.places[k], is_pivot[k] = false;
        pivot = unused[places[k]], displaced = unused[k];
    }
    __syncthreads(); /* the list is read before it changes */
    if (has_step && places[k] < p.width) is_pivot[places[k]] = true;
    __syncthreads(); /* every pivot in the front is marked */
    if (!has_step) return;
    unused[k] = pivot;
    if (is_pivot[k]) return;
    int gap = places[k];
    while (gap < p.width) gap = places[gap];
    unused[gap] = displaced;
}

inline __device__ void empty_mailbox(void *mailbox, int packs) {
    for (int i = (int)(blockIdx.x * blockDim.x + threadIdx.x); i < packs;
         i += (int)(gridDim.x * blockDim.x))
        ((uint4 *)mailbox)[i] = {NOT_SENT, NOT_SENT, NOT_SENT, NOT_SENT};
}

template <class Real, int COLS>
static __global__ void __launch_bounds__(REPLAY_THREADS, 2) after_panel(const Panel<Real> p) {
    wait_for_previous_kernel();
    empty_mailbox(p.mailbox, p.width * p.stride / PACKED<Real>);
    if (blockIdx.x == gridDim.x - 1) update_order(p);
    else if ((int)blockIdx.x * REPLAY_WARPS * REPLAY_ROWS<Real> < p.first)
        Replay<Real, COLS>{p}.run();
}

/* Blocks that have no rows still help to empty the mailbox. */
template <class Real>
int finish_panel(const Panel<Real> &p, cudaStream_t stream, bool starts_early) {
    constexpr int COLS = WIDEST_PANEL / WARP;
    unsigned blocks =
        std::max<unsigned>(blocks_for(p.first, REPLAY_WARPS * REPLAY_ROWS<Real>) + 1, p.n / 64);
    auto *kernel =
        2 * p.width <= WIDEST_PANEL ? after_panel<Real, COLS / 2> : after_panel<Real, COLS>;
    return start(kernel, {blocks, REPLAY_THREADS, stream, starts_early, false}, p);
}
