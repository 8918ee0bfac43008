/* The panel kernel for columns too tall for the registers. A block owns one column, and keeps a
 * copy without gaps in the cache. */
#pragma once

#include "panel.cuh"

constexpr int TALL_THREADS = 1024, MOST_ROWS = 1 << 18;

/* A warp takes its rows in pieces, of which a thread holds 64 bytes. */
template <class Real> constexpr int PIECE_COUNT = 64 / sizeof(Real);

/* The place of the first unused row with the largest magnitude. A block may call this once. */
template <class Real>
static __device__ unsigned search_column(const Real *column, int height, const unsigned *used) {
    __shared__ unsigned long long best;
    if (threadIdx.x == 0) best = 0;
    __syncthreads(); /* no offer comes before that */
    unsigned key = 0, place = 0;
    for (unsigned i = threadIdx.x; i < (unsigned)height; i += blockDim.x) {
        unsigned own = used[i / 32] >> i % 32 & 1 ? 0 : key_of(top_bits(column[i]), 0);
        if (own > key) key = own, place = i;
    }
    unsigned long long largest = largest_in_warp(key);
    unsigned first = largest_in_warp(key == largest ? ~place : 0);
    if (threadIdx.x % WARP == 0) atomicMax(&best, largest << 32 | first);
    __syncthreads(); /* every warp has made its offer */
    return ~(unsigned)best;
}

template <class Real> __device__ void send_column(Real *to, const Real *own, int length) {
    for (int i = (int)threadIdx.x * PACKED<Real>; i < length; i += (int)blockDim.x * PACKED<Real>) {
        auto pack = *(const Pack<Real, PACKED<Real>> *)(own + i);
        pack.v[0] = sendable(pack.v[0]);
        send(to + i, pack.v);
    }
}

template <class Real> __device__ Real wait_for_value(const Real *column, unsigned place) {
    Share<Real, PACKED<Real>> pack;
    do pack.ask_for(column + place / PACKED<Real> * PACKED<Real>);
    while (pack.lacks_any());
    return pack.v[place % PACKED<Real>];
}

/* Subtracts a multiple of the sent column from the block's own, or from 0 if they are the same. */
template <class Real>
__device__ void eliminate_column(Real *own, const Real *sent, int length, unsigned pivot_place,
                                 Real multiple, bool is_same) {
    using Piece = Share<Real, PIECE_COUNT<Real>>;
    constexpr int PACK = PACKED<Real>;
    for (int at = Piece::offset(); at < length; at += (int)blockDim.x * PIECE_COUNT<Real>) {
        Piece factors;
        do factors.ask_for(sent + at);
        while (factors.lacks_any());
#pragma unroll
        for (int i = 0; i < PIECE_COUNT<Real>; i += PACK) {
            auto &in_cache = *(Pack<Real, PACK> *)(own + at + i * WARP);
            Pack<Real, PACK> pack = is_same ? Pack<Real, PACK>{} : in_cache;
#pragma unroll
            for (int e = 0; e < PACK; e++)
                pack.v[e] = at + i * WARP + e == (int)pivot_place
                                ? multiple
                                : fma(-factors.v[i + e], multiple, pack.v[e]);
            in_cache = pack;
        }
    }
}

template <class Real>
static __global__ void __launch_bounds__(TALL_THREADS, 1) panel_in_cache(const Panel<Real> p) {
    __shared__ unsigned used[MOST_ROWS / 32]; /* a bit for each place */
    const Turn turn(p, 1);
    const int t = (int)threadIdx.x, threads = (int)blockDim.x, length = p.stride - LABEL;
    Real *own = p.copies + (size_t)turn.left * length;
    for (int i = t; i < length; i += threads) own[i] = i < p.height() ? p.row_at(i)[turn.left] : 0;
    for (int i = t; i < length / 32; i += threads) used[i] = 0;

    for (int k = turn.from; k < turn.to; k++) {
        bool leads = k == turn.left;
        unsigned place = NOT_SENT;
        __syncthreads(); /* the block's column is up to date */
        if (leads) {
            send_column(p.column(k), own, length);
            place = search_column(own, p.height(), used);
            if (t == 0) send(p.label(k), place), p.places[k] = (int)place;
        }
        while (place == NOT_SENT) place = peek(p.label(k));
        Real multiple =
            leads ? 1 / own[place] : own[place] * (1 / wait_for_value(p.column(k), place));
        __syncthreads(); /* the pivot row's value is read before it changes */
        if (t == 0) {
            used[place / 32] |= 1U << place % 32;
            p.history[k * WIDEST_PANEL + turn.left] = multiple;
        }
        eliminate_column(own, p.column(k), length, place, multiple, leads);
    }

    let_next_kernel_start();
    __syncthreads(); /* the block's column is finished */
    for (int i = t; i < p.height(); i += threads) p.row_at(i)[turn.left] = own[i];
}
