/* Rung 4: blocked.
 * Rung 3 passes over the whole matrix for every column, and waits on memory. But the steps for a
 * panel of columns need only that panel, and leave in it a record T of all they did. The other
 * columns then catch up in one matrix product, which runs at the speed of lab 4:
 *
 *     R = the pivot rows;   those rows = 0;   all rows += T R
 *
 * A panel must be narrow to fit in registers, and a product must be deep to be fast. So narrow
 * panels update only a wider band of columns, and the finished band updates the rest.
 *
 * Panels keep only some SMs busy. So the next band catches up first, and its panels run on one
 * stream while the rest of the matrix catches up on another. This is called look-ahead. */
#include "inverse.h"
#include "tuned/after_panel.cuh"
#include "tuned/order.cuh"
#include "tuned/scratch.cuh"
#include "tuned/streams.cuh"

namespace {

struct Columns {
    int from, to;
    __host__ __device__ int count() const { return to - from; }
    __host__ __device__ bool holds(int col) const { return col >= from && col < to; }
};

/* The columns `behind`, but for those `left_out`, catch up with the columns `done`. */
template <class Real> struct Update {
    Real *matrix, *strip; /* which holds R */
    int n;
    const int *order;
    Columns done, behind, left_out;
};

constexpr int THREADS = 128, TAKEN = 4; /* a thread moves this many values */

/* Block row i moves the pivot row of the i-th column that is done. */
template <class Real> __global__ void take_pivot_rows(const Update<Real> u) {
    wait_for_previous_kernel();
    Real *row = u.matrix + (size_t)u.order[u.done.from + blockIdx.y] * u.n, taken[TAKEN];
    Real *in_strip = u.strip + (size_t)blockIdx.y * u.behind.count() - u.behind.from;
    int first = u.behind.from + (int)(blockIdx.x * THREADS * TAKEN + threadIdx.x);
#pragma unroll
    for (int i = 0, col = first; i < TAKEN; i++, col += THREADS)
        taken[i] = col < u.behind.to && !u.left_out.holds(col) ? row[col] : 0;
#pragma unroll
    for (int i = 0, col = first; i < TAKEN && col < u.behind.to; i++, col += THREADS) {
        in_strip[col] = taken[i];
        if (!u.left_out.holds(col)) row[col] = 0;
    }
}

__global__ void list_rows(int *order, int n) {
    int row = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (row < n) order[row] = row;
}

template <class Real> struct Inverter {
    Real *const matrix;
    const int n;
    const inverse_tuning tuning;
    const Scratch<Real> scratch;
    bool starts_early = false; /* see gemm/launch.cuh */
    Streams streams;

    Inverter(const inverse_call &call, inverse_tuning how)
        : matrix((Real *)call.d_matrix), n(call.n), tuning(how), scratch(n, how, call.d_scratch) {}

    Panel<Real> panel_at(int first, const PanelPlan<Real> &plan) const {
        Panel<Real> panel = scratch.panel;
        panel.matrix = matrix, panel.n = n, panel.first = first;
        panel.width = plan.width, panel.stride = plan.stride;
        return panel;
    }

    int catch_up(cudaStream_t stream, Columns done, Columns behind, Columns left_out) const {
        if (behind.count() == left_out.count()) return cudaSuccess;
        bool is_urgent = stream == streams.urgent,
             follows_a_panel = done.from == left_out.from && is_urgent;
        const Lane<Real> &lane = is_urgent ? scratch.urgent : scratch.patient;
        dim3 grid(blocks_for(behind.count(), THREADS * TAKEN), done.count());
        Update<Real> update = {matrix, lane.strip, n, scratch.panel.order, done, behind, left_out};
        Launch how = {grid, THREADS, stream, starts_early && follows_a_panel, false};
        if (int status = start(take_pivot_rows<Real>, how, update)) return status;

        gemm_call call = {};
        call.m = n, call.n = behind.count(), call.k = done.count();
        call.d_a = matrix + done.from, call.a_stride = n;
        call.d_b = lane.strip, call.b_stride = behind.count();
        call.d_c = matrix + behind.from, call.c_stride = n;
        call.accumulate = true;
        call.skip_from = left_out.from - behind.from, call.skip_to = left_out.to - behind.from;
        call.stream = stream, call.starts_early = starts_early && is_urgent;
        if (sizeof(Real) == sizeof(double)) return gemm_f64_fastest(&call);
        gemm_engine engine = lane.workspace ? gemm_fastest(call.m, call.n, call.k) : GEMM_FP32;
        return gemm_f32_on(engine, &call, lane.workspace);
    }

    int eliminate(Columns band) const {
        for (int first = band.from; first < band.to;) {
            const PanelPlan<Real> plan(n, first, tuning);
            const Panel<Real> panel = panel_at(first, plan);
            Columns done = {first, first + plan.width};
            if (int status = plan.launch(panel, streams.urgent)) return status;
            if (int status = finish_panel(panel, streams.urgent, starts_early)) return status;
            if (int status = catch_up(streams.urgent, done, band, done)) return status;
            first = done.to;
        }
        return cudaSuccess;
    }

    /* Each stream needs the other's last step: this band's T, and the next band's old update. */
    int update_others(Columns band, Columns next) const {
        if (int status = streams.order(streams.urgent, streams.patient)) return status;
        if (int status = streams.order(streams.patient, streams.urgent)) return status;
        if (int status = catch_up(streams.urgent, band, next, {next.from, next.from}))
            return status;
        return catch_up(streams.patient, band, {0, n}, {band.from, next.to});
    }

    Columns band_at(int left) const { return {left, std::min(left + tuning.band_width, n)}; }

    int run() {
        const PanelPlan<Real> first(n, 0, tuning);
        if (n > first.block_width || !first.is_whole) /* a lone block reads no mail */
            CUDA_TRY(cudaMemsetAsync(scratch.panel.mailbox, 0xFF, scratch.mailbox_bytes));
        if (first.is_whole) return first.launch(panel_at(0, first), nullptr);

        list_rows<<<blocks_for(n, THREADS), THREADS>>>(scratch.panel.order, n);
        if (int status = has_hopper_launches(take_pivot_rows<Real>, &starts_early)) return status;
        if (int status = streams.open()) return status;
        for (Columns band = band_at(0); band.count() > 0; band = band_at(band.to)) {
            if (int status = eliminate(band)) return status;
            if (int status = update_others(band, band_at(band.to))) return status;
        }
        if (int status = streams.order(streams.patient, nullptr)) return status;
        int spare_rows = (int)std::min<size_t>(n, scratch.spare_bytes / sizeof(Real) / n);
        return put_in_order<Real>(
            {matrix, (Real *)scratch.start, n, spare_rows, scratch.panel.order}, starts_early);
    }
};

/* How many blocks of a panel can wait for each other: one on each SM, or none. */
int count_cooperating_blocks() {
#ifdef __CUEMU__
    return 0;
#else
    int device, can_cooperate, multiprocessors;
    if (cudaGetDevice(&device) ||
        cudaDeviceGetAttribute(&can_cooperate, cudaDevAttrCooperativeLaunch, device) ||
        cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))
        return 0; /* and the first launch reports the error */
    return can_cooperate ? multiprocessors : 0;
#endif
}

/* The sizes were found by timing on an H100. */
template <class Real> inverse_tuning usual_tuning(int n) {
    static const int most_blocks = count_cooperating_blocks();
    if (most_blocks == 0) return {TALL_THREADS, 4, WIDEST_PANEL, true};
    inverse_tuning tuning = {TALL_THREADS, most_blocks, 2 * WIDEST_PANEL, false};
    if (PanelPlan<Real>(n, 0, tuning).is_whole) return tuning;
    for (tuning.panel_blocks = 64; tuning.panel_blocks > most_blocks;) tuning.panel_blocks /= 2;
    return tuning;
}

inverse_tuning usual_tuning(int n, bool f64) {
    return f64 ? usual_tuning<double>(n) : usual_tuning<float>(n);
}

int run(const inverse_call *call) { return tuned_inverse(call, usual_tuning(call->n, call->f64)); }
size_t scratch_bytes(size_t n, bool f64) {
    return tuned_scratch_bytes(n, f64, usual_tuning((int)n, f64));
}

} // namespace

size_t tuned_scratch_bytes(size_t n, bool f64, inverse_tuning tuning) {
    return f64 ? Scratch<double>((int)n, tuning, nullptr).bytes
               : Scratch<float>((int)n, tuning, nullptr).bytes;
}

int tuned_inverse(const inverse_call *call, inverse_tuning tuning) {
    return call->f64 ? Inverter<double>(*call, tuning).run() : Inverter<float>(*call, tuning).run();
}

const inverse_kernel tuned_kernel = {scratch_bytes, run, &in_place_kernel};
