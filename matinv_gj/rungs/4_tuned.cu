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
 * Panels keep only a few SMs busy. So the next band catches up first, and its panels run on one
 * stream while the rest of the matrix catches up on another. This is called look-ahead. */
#include "gemm/gemm.h"
#include "inverse.h"
#include "tuned/order.cuh"
#include "tuned/panel.cuh"
#include "tuned/streams.cuh"

constexpr int WIDEST_BAND = 256, THREADS = 256;

/* Sizes found by timing on an H200. Past the last, blocks that start early and wait take more from
 * the other stream than they gain. */
constexpr int CLUSTER_FROM = 257, LOOK_AHEAD_FROM = 2000, EARLY_STARTS_BELOW = 6144;

struct Columns {
    int from, to;
    __host__ __device__ int count() const { return to - from; }
    __host__ __device__ bool holds(int col) const { return col >= from && col < to; }
};

static int smaller(int a, int b) { return a < b ? a : b; }

/* The columns `behind`, but for those `left_out`, catch up with the columns `done`. */
template <class Real> struct Update {
    Real *matrix, *strip; /* which holds R */
    int n;
    const int *pivot_row;
    Columns done, behind, left_out;
};

/* Block row i moves the pivot row of the i-th column that is done. */
template <class Real> static __global__ void take_pivot_rows(const Update<Real> u) {
    wait_for_previous_kernel();
    int col = u.behind.from + my_col();
    if (col >= u.behind.to) return;
    Real *row = u.matrix + (size_t)u.pivot_row[u.done.from + blockIdx.y] * u.n, taken = 0;
    if (!u.left_out.holds(col)) taken = row[col], row[col] = 0;
    u.strip[(size_t)blockIdx.y * u.behind.count() + my_col()] = taken;
}

template <class Real> static gemm_call product_of(const Update<Real> &u, cudaStream_t stream) {
    gemm_call call = {};
    call.m = u.n, call.n = u.behind.count(), call.k = u.done.count();
    call.d_a = u.matrix + u.done.from, call.a_stride = u.n;
    call.d_b = u.strip, call.b_stride = u.behind.count();
    call.d_c = u.matrix + u.behind.from, call.c_stride = u.n;
    call.accumulate = true;
    call.skip_from = u.left_out.from - u.behind.from, call.skip_to = u.left_out.to - u.behind.from;
    call.stream = stream;
    return call;
}

template <class Real> struct PanelKernel {
    void (*kernel)(Panel<Real>);
    int width, blocks, threads;
};

/* A thread has 64 registers for the panel. The more rows it must hold, the narrower they are. */
template <class Real, int ROWS = 1>
static PanelKernel<Real> choose_panel(int n, int blocks, int most_threads) {
    constexpr int FITS = 256 / (ROWS * sizeof(Real)), WIDTH = FITS < 32 ? FITS : 32;
    int threads = blocks_for(n, ROWS * blocks * WARP) * WARP;
    if (threads <= most_threads)
        return {panel_in_registers<Real, WIDTH, ROWS>, WIDTH, blocks, threads};
    if constexpr (ROWS < 16) return choose_panel<Real, 2 * ROWS>(n, blocks, most_threads);
    else return {panel_in_memory<Real>, MEMORY_PANEL_WIDTH, 1, PIVOT_THREADS};
}

/* Where the parts of the scratch begin, in bytes. The product's workspace comes first. */
struct Layout {
    size_t strip, band_strip, rows, end;

    Layout(size_t n, bool f64) {
        size_t band = n < WIDEST_BAND ? n : WIDEST_BAND, element = element_bytes(f64);
        auto aligned = [](size_t bytes) { return blocks_for(bytes, 256) * 256; };
        bool has_workspace = !f64 && n > band && !gemm_obstacle(GEMM_MMA, WIDEST_BAND);
        strip = has_workspace ? aligned(gemm_workspace_bytes((int)n, (int)n, WIDEST_BAND)) : 0;
        band_strip = strip + aligned(band * n * element);
        rows = band_strip + band * band * element;
        end = rows + 2 * n * sizeof(int);
    }
};

template <class Real> struct Inverter {
    Real *matrix, *strip, *band_strip; /* one for each stream */
    int n, *pivot_row, *is_used;
    void *workspace;
    PanelKernel<Real> panel = {};
    bool starts_early = false;
    Streams streams;

    explicit Inverter(const inverse_call &call) : matrix((Real *)call.d_matrix), n(call.n) {
        Layout at(n, call.f64);
        char *scratch = (char *)call.d_scratch;
        workspace = at.strip ? scratch : nullptr;
        strip = (Real *)(scratch + at.strip), band_strip = (Real *)(scratch + at.band_strip);
        pivot_row = (int *)(scratch + at.rows), is_used = pivot_row + n;
    }

    int prepare(inverse_tuning tuning) {
        bool is_hopper = false, looks_ahead = n >= tuning.look_ahead_from;
        if (n > WARP)
            if (int status = has_hopper_launches(panel_in_registers<Real, 32, 1>, &is_hopper))
                return status;
        bool is_tall = n >= CLUSTER_FROM || n > tuning.panel_threads;
        panel =
            choose_panel<Real>(n, is_hopper && is_tall ? tuning.cluster : 1, tuning.panel_threads);
        starts_early = is_hopper && n < EARLY_STARTS_BELOW;
        return looks_ahead ? streams.open() : cudaSuccess;
    }

    /* Only the large updates have a workspace for the tensor cores. */
    int multiply(const Update<Real> &u, cudaStream_t stream) const {
        gemm_call call = product_of(u, stream);
        call.starts_early = starts_early && stream == streams.urgent;
        if (sizeof(Real) == sizeof(double)) return gemm_f64(&call);
        bool is_large = workspace && u.strip == strip;
        return gemm_f32_on(is_large ? gemm_fastest(call.m, call.n, call.k) : GEMM_FP32, &call,
                           workspace);
    }

    int catch_up(const Update<Real> &u, cudaStream_t stream) const {
        if (u.behind.count() == u.left_out.count()) return cudaSuccess;
        dim3 grid(blocks_for(u.behind.count(), THREADS), u.done.count());
        bool is_early = starts_early && !streams.urgent; /* and so follows a kernel, not an event */
        if (int status = start(take_pivot_rows<Real>, {grid, THREADS, stream, is_early, false}, u))
            return status;
        return multiply(u, stream);
    }

    /* A panel takes its own pivot rows, which saves a launch. */
    int eliminate(Columns band) const {
        Launch how = {panel.blocks, panel.threads, streams.urgent, starts_early, panel.blocks > 1};
        for (int first = band.from; first < band.to; first += panel.width) {
            Columns done = {first, smaller(first + panel.width, band.to)};
            Panel<Real> columns = {matrix,  n,          first,     done.count(), pivot_row,
                                   is_used, band_strip, band.from, band.count()};
            if (int status = start(panel.kernel, how, columns)) return status;
            if (done.count() == band.count()) break;
            if (int status =
                    multiply({matrix, band_strip, n, pivot_row, done, band, done}, streams.urgent))
                return status;
        }
        return cudaSuccess;
    }

    int update_others(Columns band, Columns next) const {
        /* Each stream needs the other's last step: this band's T, and the next band's old update.
         */
        if (int status = streams.order(streams.urgent, streams.patient)) return status;
        if (int status = streams.order(streams.patient, streams.urgent)) return status;
        Columns none = {next.from, next.from};
        if (int status =
                catch_up({matrix, band_strip, n, pivot_row, band, next, none}, streams.urgent))
            return status;
        return catch_up({matrix, strip, n, pivot_row, band, {0, n}, {band.from, next.to}},
                        streams.patient);
    }

    int run(inverse_tuning tuning) {
        if (int status = prepare(tuning)) return status;
        int ahead = streams.urgent ? tuning.outer_width : 0;
        for (int left = 0; left < n; left += tuning.outer_width) {
            Columns band = {left, smaller(left + tuning.outer_width, n)};
            if (int status = eliminate(band)) return status;
            if (int status = update_others(band, {band.to, smaller(band.to + ahead, n)}))
                return status;
        }
        if (int status = streams.order(streams.patient, nullptr)) return status;
        if (n <= panel.width) return cudaSuccess;            /* a small matrix is that one launch */
        Real *spare = workspace ? (Real *)workspace : strip; /* both are free by now */
        int spare_rows = (int)((band_strip - spare) / n);
        return put_in_order<Real>({matrix, spare, n, smaller(n, spare_rows), pivot_row},
                                  starts_early && !streams.urgent);
    }
};

int tuned_inverse(const inverse_call *call, inverse_tuning tuning) {
    return call->f64 ? Inverter<double>(*call).run(tuning) : Inverter<float>(*call).run(tuning);
}

static int run(const inverse_call *call) {
    return tuned_inverse(call, {MOST_PANEL_THREADS, LARGEST_CLUSTER, WIDEST_BAND, LOOK_AHEAD_FROM});
}

static size_t scratch_bytes(size_t n, bool f64) { return Layout(n, f64).end; }

const inverse_kernel tuned_kernel = {scratch_bytes, run};
