#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "lapack.h"

#define REAL float
#define GAUSS_JORDAN gauss_jordan_f32
#include "gauss_jordan.h"
#define REAL double
#define GAUSS_JORDAN gauss_jordan_f64
#include "gauss_jordan.h"

enum { LAPACK_BLOCK = 64, MOST_REPEATS = 9, ENOUGH_MS = 30 };

static void gauss_jordan(lab_array *x, int *pivots, void *work) {
    (void)work;
    if (x->type == ARRAY_F64) gauss_jordan_f64(x->data, x->rows, pivots);
    else gauss_jordan_f32(x->data, x->rows, pivots);
}

static void lapack(lab_array *x, int *pivots, void *work) {
    int n = (int)x->rows, room = LAPACK_BLOCK * n, info;
    if (x->type == ARRAY_F64) {
        dgetrf_(&n, &n, x->data, &n, pivots, &info);
        if (info == 0) dgetri_(&n, x->data, &n, pivots, work, &room, &info);
    } else {
        sgetrf_(&n, &n, x->data, &n, pivots, &info);
        if (info == 0) sgetri_(&n, x->data, &n, pivots, work, &room, &info);
    }
    if (info != 0) array_set(x, 0, NAN);
}

/* A small matrix takes microseconds, so it is timed several times. */
static double time_inverse(const inverse_problem *problem, lab_array *x,
                           void (*invert)(lab_array *, int *, void *)) {
    size_t n = problem->n, item = array_item_size(x->type);
    int *pivots = host_alloc(n, sizeof *pivots), runs = 0;
    void *work = host_alloc(LAPACK_BLOCK * n, item);
    double times[MOST_REPEATS];
    for (double spent = 0; runs < MOST_REPEATS && spent < ENOUGH_MS; spent += times[runs++]) {
        memcpy(x->data, problem->a.data, n * n * item);
        double start = host_clock_ms();
        invert(x, pivots, work);
        times[runs] = host_clock_ms() - start;
    }
    free(pivots);
    free(work);
    return median(times, runs);
}

double invert_plainly(const inverse_problem *problem, lab_array *x) {
    return time_inverse(problem, x, gauss_jordan);
}

double invert_with_lapack(const inverse_problem *problem, lab_array *x) {
    return time_inverse(problem, x, lapack);
}

bool is_all_finite(const lab_array *matrix) {
    for (size_t i = 0; i < array_count(matrix); i++)
        if (!isfinite(array_get(matrix, i))) return false;
    return true;
}
