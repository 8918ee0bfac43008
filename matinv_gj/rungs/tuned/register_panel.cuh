/* The panel kernel that keeps its columns in registers. */
#pragma once

#include "register_rows.cuh"

/* From sm_90 a shared variable's address depends on a slow special register, which the compiler
 * reads again at every use. What has been through a shuffle it has to keep. */
template <class T> __device__ __forceinline__ T &with_kept_address(T &variable) {
#if __CUDA_ARCH__ >= 900
    unsigned address = (unsigned)__cvta_generic_to_shared(&variable) + threadIdx.x % WARP;
    void *kept = __cvta_shared_to_generic(__shfl_sync(WHOLE_WARP, address, 0));
    return *(T *)__builtin_assume_aligned(kept, alignof(T));
#else
    return variable;
#endif
}

/* One panel can be the whole of a matrix this small. It then leaves the inverse in order. */
constexpr int LARGEST_WHOLE = 2048;

/* A thread of a block in the relay. Its block has room for HEIGHT rows. */
template <class Real, int ROWS, int WIDTH, int HEIGHT> struct Runner {
    using Column = Share<Real, ROWS>;
    static constexpr bool MAY_BE_WHOLE = HEIGHT <= LARGEST_WHOLE;
    static constexpr unsigned KEPT = HEIGHT < WIDEST_PANEL ? HEIGHT : WIDEST_PANEL;
    struct Shared {
        PivotRow<Real, WIDTH> pivot_rows[KEPT]; /* of the last steps */
        unsigned keys[WARP];
        int my_pivots[WIDTH], step_of[MAY_BE_WHOLE ? HEIGHT : 1];
    };

    const Panel<Real> &p;
    const Turn turn;
    Shared &shared;
    Rows<Real, ROWS, WIDTH> rows = {};
    unsigned unused = 0; /* a bit for each of those */

    __device__ Real *slot(int k) const { return p.column(k) + Column::offset(); }

    /* One thread has an r below ROWS, and every thread gets that row. */
    template <int LEFT>
    __device__ __forceinline__ PivotRow<Real, WIDTH> share_row(int k, unsigned r, Column &factors) {
        if (r < ROWS) {
            rows.template take<LEFT>(r, factors, shared.pivot_rows[k % KEPT]);
            if (MAY_BE_WHOLE) shared.step_of[rows.place(r)] = k;
            unused &= ~(1U << r);
        }
        __syncthreads(); /* the pivot row is ready */
        const PivotRow<Real, WIDTH> &taken = shared.pivot_rows[k % KEPT];
#ifdef __CUEMU__ /* Values before LEFT are neither written nor used, and the checker sees reads.   \
                  */
        PivotRow<Real, WIDTH> row = {{}, taken.pivot};
        for (int j = LEFT; j < WIDTH; j++) row.v[j] = taken.v[j];
        return row;
#else
        return taken; /* as a whole, which is 5% faster */
#endif
    }

    /* The steps of the block's own columns. Each moves its results one register to the left, and
     * the inverse's new column comes in on the right, so all the steps have the same code. */
    __device__ __forceinline__ void lead() {
        Column factors;
#pragma unroll
        for (int r = 0; r < ROWS; r++) factors.v[r] = rows.v[r][0];
        factors.send_to(slot(turn.left));
        unsigned key = post_key(factors, unused, shared.keys);
#pragma unroll 1
        for (int k = turn.left; k < turn.left + turn.count; k++) {
            unsigned r = winning_row<ROWS>(key, shared.keys);
            if (r < ROWS) {
                if (ROWS > 1) send(p.label(k), rows.place(r));
                shared.my_pivots[k - turn.left] = rows.place(r);
            }
            const PivotRow<Real, WIDTH> row = share_row<1>(k, r, factors);
            const Real reciprocal = 1 / row.pivot;
            /* The next column goes first, so that it is sent and searched during the others. */
            Column next = rows.eliminated(1, factors, row.v[1] * reciprocal);
            if (k + 1 < turn.left + turn.count) next.send_to(slot(k + 1));
            key = post_key(next, unused, shared.keys);
#pragma unroll
            for (int j = 2; j < WIDTH; j++)
                rows.set(j - 1, rows.eliminated(j, factors, row.v[j] * reciprocal));
#pragma unroll
            for (int i = 0; i < ROWS; i++) rows.v[i][WIDTH - 1] = -factors.v[i] * reciprocal;
            factors = next;
        }
        rows.set(0, factors);
    }

    /* Other blocks' steps. With AHEAD there are registers to fetch a column during the one before.
     */
    template <bool AHEAD> __device__ __forceinline__ void follow(int from, int to) {
        Column next;
        unsigned place;
        if (AHEAD) next.ask_for(slot(from)), place = peek(p.label(from));
#pragma unroll 1
        for (int k = from; k < to; k++) {
            if (!AHEAD) next.ask_for(slot(k)), place = peek(p.label(k));
            Column factors = next;
            while (factors.lacks_any()) factors.ask_for(slot(k)), place = peek(p.label(k));
            while (place == NOT_SENT) place = peek(p.label(k));
            unsigned r = rows.row_with(place);
            if (AHEAD) next.ask_for(slot(k + 1)), place = peek(p.label(k + 1));
            const PivotRow<Real, WIDTH> row = share_row<0>(k, r, factors);
            const Real reciprocal = 1 / row.pivot;
#pragma unroll
            for (int j = 0; j < WIDTH; j++)
                rows.set(j, rows.eliminated(j, factors, row.v[j] * reciprocal));
        }
    }

    /* By step k the registers have turned once for each step that the block has led. */
    __device__ __forceinline__ void write_history() const {
        for (int i = turn.from * WIDTH + (int)threadIdx.x; i < turn.to * WIDTH;
             i += (int)blockDim.x) {
            int k = i / WIDTH, j = i % WIDTH, led = min(max(k - turn.left, 0), turn.count);
            const PivotRow<Real, WIDTH> &row = shared.pivot_rows[k];
            if (j >= turn.count) continue;
            Real value = turn.left + j == k ? 1 : row.v[(j + WIDTH - led) % WIDTH];
            p.history[k * WIDEST_PANEL + turn.left + j] = value * (1 / row.pivot);
        }
    }

    /* See order.cuh. Every block has sent its columns by now, so none has yet to read the matrix.
     */
    __device__ __forceinline__ void store_in_order(int shift) const {
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
#pragma unroll
            for (int j = 0; j < WIDTH; j++)
                if (j >= shift && rows.place(r) < p.n)
                    p.matrix[shared.step_of[rows.place(r)] * p.n + shared.my_pivots[j - shift]] =
                        rows.v[r][j];
        }
    }
};

template <class Real, int ROWS, int WIDTH, int MOST_THREADS, bool AHEAD>
static __global__ void __launch_bounds__(MOST_THREADS, 1) panel_in_registers(const Panel<Real> p) {
    using Me = Runner<Real, ROWS, WIDTH, ROWS * MOST_THREADS>;
    __shared__ typename Me::Shared shared;
    const Turn turn(p, WIDTH);
    Me me = {p, turn, with_kept_address(shared)};
    int end = turn.left + turn.count, shift = WIDTH - turn.count;
    me.rows.template move<false>(p, turn, 0);
#pragma unroll
    for (int r = 0; r < ROWS; r++) me.unused |= (unsigned)(me.rows.place(r) < p.height()) << r;

        /* Follow, lead and follow. As a loop, this has one copy of the code that follows. */
#pragma unroll 1
    for (int from = turn.from;; from = end) {
        if constexpr (ROWS > 1) me.template follow<AHEAD>(from, from == end ? turn.to : turn.left);
        if (from == end) break;
        me.lead();
    }
    let_next_kernel_start();

    if constexpr (Me::MAY_BE_WHOLE)
        if (!p.order) return me.store_in_order(shift);
    me.rows.template move<true>(p, turn, shift);
    me.write_history();
    if ((int)threadIdx.x < turn.count && p.steps != AFTER_MY_TURN)
        p.places[turn.left + threadIdx.x] = shared.my_pivots[threadIdx.x];
}
