/* Rung 4: blocked.
 * Rung 3 passes over the whole matrix for every column, and waits on memory. But the steps for a
 * panel of columns need only that panel, and leave in it a record T of all they did. The other
 * columns then catch up in one matrix product, which runs at the speed of lab 4:
 *
 *     R = the pivot rows;   those rows = 0;   all rows += T R
 *
 * A panel must be narrow to fit in registers, and a product must be deep to be fast. So narrow
 * panels update only a wider band of columns, and the finished band updates the rest. */
#include "gemm/gemm.h"
#include "inverse.h"
#include "panel.cuh"

constexpr int WIDEST_BAND = 256, THREADS = 256;

/* `strip` is also used for putting the result in order. */
template <class Real> struct Work {
    Real *matrix, *strip;
    int n, *pivot_row, *is_used;
};

/* Block row i moves the pivot row of column `first` + i into the strip, for `count` columns from
 * `left`. Within the panel itself those values are part of T, and stay. */
template <class Real>
static __global__ void take_pivot_rows(const Work<Real> w, int first, int left, int count) {
    int col = my_col(), panel_col = left + col - first;
    if (col >= count) return;
    Real &element = w.matrix[(size_t)w.pivot_row[first + blockIdx.y] * w.n + left + col];
    w.strip[(size_t)blockIdx.y * count + col] = element;
    if (panel_col < 0 || panel_col >= (int)gridDim.y) element = 0;
}

/* Applies the finished columns, `width` from `first`, to the rest of `count` columns from `left`.
 */
template <class Real>
static int catch_up(const Work<Real> &w, int first, int width, int left, int count) {
    if (width == count) return cudaSuccess;
    take_pivot_rows<<<dim3(blocks_for(count, THREADS), width), THREADS>>>(w, first, left, count);
    size_t n = w.n;
    gemm_call product = {
        w.n, count, width,        w.matrix + first,    w.strip, w.matrix + left, n, (size_t)count,
        n,   true,  first - left, first - left + width};
    return sizeof(Real) == sizeof(double) ? gemm_f64(&product) : gemm_f32(&product);
}

/* With rows never exchanged, element [pivot_row[i]][j] is the inverse's [i][pivot_row[j]]. Each
 * block has a row of the strip to itself. */
template <class Real> static __global__ void order_columns(const Work<Real> w) {
    Real *spare = w.strip + (size_t)blockIdx.x * w.n;
    for (int i = (int)blockIdx.x; i < w.n; i += (int)gridDim.x) {
        Real *row = w.matrix + (size_t)i * w.n;
        for (int j = (int)threadIdx.x; j < w.n; j += (int)blockDim.x)
            spare[w.pivot_row[j]] = row[j];
        __syncthreads(); /* the whole row is read before any of it is replaced */
        for (int j = (int)threadIdx.x; j < w.n; j += (int)blockDim.x) row[j] = spare[j];
        __syncthreads(); /* and written before the spare is used again */
    }
}

/* Rows are put in order a band of columns at a time: out to the strip, and back. */
template <class Real, bool OUT>
static __global__ void order_rows(const Work<Real> w, int left, int count) {
    size_t row = my_row();
    int col = my_col();
    if (row >= (size_t)w.n || col >= count) return;
    if (OUT) w.strip[row * count + col] = w.matrix[(size_t)w.pivot_row[row] * w.n + left + col];
    else w.matrix[row * w.n + left + col] = w.strip[row * count + col];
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

static int smaller(int a, int b) { return a < b ? a : b; }

template <class Real> static int invert(const inverse_call &call, inverse_tuning tuning) {
    int n = call.n, strip_rows = smaller(n, WIDEST_BAND);
    Work<Real> w = {(Real *)call.d_matrix, (Real *)call.d_scratch, n, nullptr, nullptr};
    w.pivot_row = (int *)(w.strip + (size_t)strip_rows * n);
    w.is_used = w.pivot_row + n;
    bool clustered = false;
    if (n > tuning.panel_threads)
        if (int status = ask_for_clusters(panel_in_registers<Real, 32, 1>, &clustered))
            return status;
    PanelKernel<Real> panel =
        choose_panel<Real>(n, clustered ? tuning.cluster : 1, tuning.panel_threads);

    for (int left = 0; left < n; left += tuning.outer_width) {
        int band = smaller(tuning.outer_width, n - left);
        for (int first = left; first < left + band; first += panel.width) {
            int width = smaller(panel.width, left + band - first);
            Panel<Real> columns = {w.matrix, n, first, width, w.pivot_row, w.is_used};
            if (int status = launch_cluster(panel.kernel, panel.blocks, panel.threads, columns))
                return status;
            if (int status = catch_up(w, first, width, left, band)) return status;
        }
        if (int status = catch_up(w, left, band, 0, n)) return status;
    }
    if (n <= panel.width) return cudaSuccess; /* a small matrix is that one launch */

    order_columns<<<strip_rows, smaller(1024, blocks_for(n, WARP) * WARP)>>>(w);
    for (int left = 0; left < n; left += WIDEST_BAND) {
        int count = smaller(WIDEST_BAND, n - left);
        order_rows<Real, true><<<grid_2d(n, count), block_2d()>>>(w, left, count);
        order_rows<Real, false><<<grid_2d(n, count), block_2d()>>>(w, left, count);
    }
    return LAUNCH_STATUS();
}

int tuned_inverse(const inverse_call *call, inverse_tuning tuning) {
    return call->f64 ? invert<double>(*call, tuning) : invert<float>(*call, tuning);
}

static int run(const inverse_call *call) {
    return tuned_inverse(call, {MOST_PANEL_THREADS, LARGEST_CLUSTER, WIDEST_BAND});
}

static size_t scratch_bytes(size_t n, bool f64) {
    return n * ((n < WIDEST_BAND ? n : WIDEST_BAND) * element_bytes(f64) + 2 * sizeof(int));
}

const inverse_kernel tuned_kernel = {scratch_bytes, run};
