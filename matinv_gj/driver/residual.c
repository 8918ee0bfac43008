#include "residual.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "random.h"

enum { STRIP = 256, PROBES = 32, SUSPECTS = 64, PROBE_STREAM = 64 };

/* result = M thin, or M' thin, where `thin` is n x count. */
static void multiply(const double *m, bool transposed, size_t n, const double *thin, size_t count,
                     double *result) {
    cblas_dgemm(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, (int)n,
                (int)count, (int)n, 1, m, (int)n, thin, (int)count, 0, result, (int)count);
}

static void measure_columns(residual e, const size_t *columns, size_t count, double *sums,
                            double *peaks) {
    size_t n = e.n;
    double *of_q = host_alloc(2 * n * count, sizeof *of_q), *of_pq = of_q + n * count;
    for (size_t i = 0; i < n; i++)
        for (size_t c = 0; c < count; c++)
            of_q[i * count + c] = e.q[e.transposed ? columns[c] * n + i : i * n + columns[c]];
    multiply(e.p, e.transposed, n, of_q, count, of_pq);
    for (size_t i = 0; i < n; i++) {
        for (size_t c = 0; c < count; c++) {
            double size = fabs(of_pq[i * count + c] - (i == columns[c]));
            if (isnan(size)) size = INFINITY;
            sums[columns[c]] += size;
            if (size > peaks[columns[c]]) peaks[columns[c]] = size;
        }
    }
    free(of_q);
}

static void clear(size_t n, double *sums, double *peaks) {
    for (size_t j = 0; j < n; j++) sums[j] = peaks[j] = 0;
}

void measure_every_column(residual e, double *sums, double *peaks) {
    clear(e.n, sums, peaks);
    for (size_t first = 0; first < e.n; first += STRIP) {
        size_t columns[STRIP], count = 0;
        for (; count < STRIP && first + count < e.n; count++) columns[count] = first + count;
        measure_columns(e, columns, count, sums, peaks);
    }
}

/* Row j of E'G, for a thin G of random signs, is about as long as column j of E. */
static void estimate_columns(residual e, double *sizes) {
    size_t count = e.n * PROBES;
    double *signs = host_alloc(3 * count, sizeof *signs), *half = signs + count,
           *whole = half + count;
    for (size_t i = 0; i < count; i++) signs[i] = random_bits(0, PROBE_STREAM, i) >> 63 ? -1 : 1;
    multiply(e.p, !e.transposed, e.n, signs, PROBES, half);
    multiply(e.q, !e.transposed, e.n, half, PROBES, whole);
    for (size_t i = 0; i < count; i++)
        sizes[i / PROBES] += isnan(whole[i]) ? INFINITY : fabs(whole[i] - signs[i]);
    free(signs);
}

void measure_worst_columns(residual e, const double *weights, double *sums, double *peaks) {
    double *sizes = host_alloc(e.n, sizeof *sizes);
    estimate_columns(e, sizes);
    size_t columns[SUSPECTS], count = 0;
    for (; count < SUSPECTS && count < e.n; count++) {
        size_t worst = 0;
        double worst_size = -1;
        for (size_t j = 0; j < e.n; j++) {
            double size = count % 2 && sizes[j] > 0 ? sizes[j] / weights[j] : sizes[j];
            if (size > worst_size) worst_size = size, worst = j;
        }
        columns[count] = worst;
        sizes[worst] = -1; /* taken */
    }
    free(sizes);
    clear(e.n, sums, peaks);
    measure_columns(e, columns, count, sums, peaks);
}
