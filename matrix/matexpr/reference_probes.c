/* The reference for sizes at which the CPU cannot afford W^3 steps (Freivalds' check).
 *
 * Column j of D belongs to band j mod 64 and has a random sign. The signed sums of each band are
 * D R, for a thin matrix R, and the expression can be applied to R from the right without ever
 * forming D. Every element of D is in exactly one sum. */
#include <assert.h>
#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "progress.h"
#include "reference_methods.h"

enum { SIGN_STREAM = 64, STRIP_ROWS = 256 };

static double *new_thin(size_t width) { return host_alloc(width * MAT_BANDS, sizeof(double)); }

static double sign_of_column(uint64_t seed, size_t column) {
    return random_bits(seed, SIGN_STREAM, column) >> 63 ? -1 : 1;
}

static double *make_probes(const mat_reference *reference, bool absolute) {
    double *probes = new_thin(reference->width);
    for (size_t j = 0; j < reference->width; j++)
        probes[j * MAT_BANDS + j % MAT_BANDS] = absolute ? 1 : sign_of_column(reference->seed, j);
    return probes;
}

/* A strip at a time, so that no W x W array of doubles is needed. */
static double *apply_input(const float *matrix, size_t width, const double *thin, bool absolute) {
    double *result = new_thin(width), *strip = host_alloc(STRIP_ROWS * width, sizeof *strip);
    for (size_t top = 0; top < width; top += STRIP_ROWS) {
        size_t rows = width - top < STRIP_ROWS ? width - top : STRIP_ROWS;
        const float *from = matrix + top * width;
        for (size_t i = 0; i < rows * width; i++) strip[i] = absolute ? fabsf(from[i]) : from[i];
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, MAT_BANDS, (int)width, 1,
                    strip, (int)width, thin, MAT_BANDS, 0, result + top * MAT_BANDS, MAT_BANDS);
    }
    free(strip);
    return result;
}

/* Node `index` times `thin`. The caller frees the result. */
static double *apply(const mat_problem *problem, int index, const double *thin, bool absolute) {
    if (index < MAT_INPUTS)
        return apply_input(problem->inputs[index], problem->width, thin, absolute);
    const mat_node *node = &problem->expr.nodes[index];
    double *y = node->y == MAT_NONE ? NULL : apply(problem, node->y, thin, absolute);
    double *result = apply(problem, node->x, node->is_product ? y : thin, absolute);
    double alpha = absolute ? fabs(node->alpha) : node->alpha;
    double beta = absolute ? fabs(node->beta) : node->beta;
    for (size_t i = 0; i < problem->width * MAT_BANDS; i++) {
        if (!node->is_product) result[i] = alpha * result[i] + (y ? beta * y[i] : 0);
        if (absolute) result[i] += MAT_SMALLEST_NORMAL * (double)problem->width;
    }
    free(y);
    return result;
}

/* For each row of a node: its signed sums, the mean square of its elements and their mean variance.
 */
typedef struct {
    double *sums, *square, *variance;
} row_means;

static double mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    return sum / (double)count;
}

/* The formulas of the full reference, with each element replaced by the mean of its row. */
static void estimate_variance(const mat_node *node, const row_means *of, row_means d, size_t rows) {
    row_means x = of[node->x], y = of[node->y == MAT_NONE ? node->x : node->y];
    double width = (double)rows, weight = MAT_ROUNDING_VARIANCE * (width / 2 + 1);
    double y_square = mean(y.square, rows), y_variance = mean(y.variance, rows);
    for (size_t i = 0; i < rows; i++) {
        double own = MAT_ROUNDING_VARIANCE * d.square[i] + MAT_UNDERFLOW_VARIANCE;
        if (node->is_product)
            d.variance[i] = width * (own / 3 + (weight * x.square[i] + x.variance[i]) * y_square +
                                     x.square[i] * y_variance);
        else
            d.variance[i] = own + node->alpha * node->alpha * x.variance[i] +
                            node->beta * node->beta * y.variance[i] +
                            mat_scaling_variance(node->alpha) * x.square[i] +
                            mat_scaling_variance(node->beta) * y.square[i];
    }
}

/* The node times the probes, from its operands' sums. */
static double *sums_of(const mat_problem *problem, int index, const double *probes,
                       const row_means *of) {
    if (index < MAT_INPUTS) return apply(problem, index, probes, false);
    const mat_node *node = &problem->expr.nodes[index];
    if (node->is_product) return apply(problem, node->x, of[node->y].sums, false);
    const double *x = of[node->x].sums, *y = node->y == MAT_NONE ? NULL : of[node->y].sums;
    double *sums = new_thin(problem->width);
    for (size_t i = 0; i < problem->width * MAT_BANDS; i++)
        sums[i] = node->alpha * x[i] + (y ? node->beta * y[i] : 0);
    return sums;
}

/* Fills in `of` for a node and all below it. With random signs, the squared sums of a row add up
 * to about its sum of squares. */
static void measure(const mat_problem *problem, int index, const double *probes, row_means *of) {
    if (index == MAT_NONE || of[index].square) return;
    size_t width = problem->width;
    const mat_node *node = &problem->expr.nodes[index];
    if (index >= MAT_INPUTS) {
        measure(problem, node->x, probes, of);
        measure(problem, node->y, probes, of);
    }
    double *sums = sums_of(problem, index, probes, of);
    of[index] =
        (row_means){sums, host_alloc(width, sizeof(double)), host_alloc(width, sizeof(double))};
    for (size_t i = 0; i < width * MAT_BANDS; i++)
        of[index].square[i / MAT_BANDS] += sums[i] * sums[i] / (double)width;
    if (index >= MAT_INPUTS) estimate_variance(node, of, of[index], width);
    progress_set((double)index / problem->expr.root);
}

static double *find_tolerance(const mat_problem *problem, const mat_reference *reference,
                              const double *variance) {
    size_t width = problem->width;
    double *tolerance;
    if (reference->worst_case) {
        double *ones = make_probes(reference, true), factor = mat_worst_case_factor(problem);
        tolerance = apply(problem, problem->expr.root, ones, true);
        for (size_t i = 0; i < width * MAT_BANDS; i++) tolerance[i] *= factor;
        free(ones);
    } else {
        double band_size = ceil((double)width / MAT_BANDS);
        tolerance = new_thin(width);
        for (size_t i = 0; i < width * MAT_BANDS; i++)
            tolerance[i] = MAT_SIGMAS * sqrt(band_size * variance[i / MAT_BANDS]);
    }
    return tolerance;
}

double mat_compute_probed(const mat_problem *problem, mat_reference *reference) {
    row_means of[MAT_MOST_NODES] = {{0}};
    double *probes = make_probes(reference, false), largest = 0;
    const row_means *root = &of[problem->expr.root];
    measure(problem, problem->expr.root, probes, of);
    reference->expected = root->sums;
    assert(root->variance);
    reference->tolerance = find_tolerance(problem, reference, root->variance);
    for (int index = 0; index < MAT_MOST_NODES; index++) {
        /* The largest element of a random row is about four times its root mean square. */
        for (size_t i = 0; index >= MAT_INPUTS && of[index].square && i < problem->width; i++)
            largest = fmax(largest,
                           isnan(of[index].square[i]) ? INFINITY : 4 * sqrt(of[index].square[i]));
        if (index != problem->expr.root) free(of[index].sums);
        free(of[index].square);
        free(of[index].variance);
    }
    free(probes);
    return largest;
}

lab_verdict mat_check_probed(const mat_reference *reference, const lab_array *result) {
    size_t width = reference->width, bands = width < MAT_BANDS ? width : MAT_BANDS;
    double *signs = host_alloc(width, sizeof *signs), *sums = new_thin(width);
    double *slack = new_thin(width); /* the squares of a text file's rounding */
    for (size_t j = 0; j < width; j++) signs[j] = sign_of_column(reference->seed, j);
#pragma omp parallel for
    for (size_t i = 0; i < width; i++) {
        for (size_t j = 0; j < width; j++) {
            double value = array_get(result, i * width + j);
            sums[i * MAT_BANDS + j % MAT_BANDS] += signs[j] * value;
            double allowance = rounding_allowance(value, result->digits);
            slack[i * MAT_BANDS + j % MAT_BANDS] += allowance * allowance;
        }
    }
    lab_check check = check_begin(width, bands, (array_digits){0});
    double all_slack = 0;
    for (size_t i = 0; i < width * bands; i++) {
        size_t at = i / bands * MAT_BANDS + i % bands;
        all_slack += slack[at];
        check_value(&check, i, sums[at], reference->expected[at],
                    reference->tolerance[at] + MAT_SIGMAS * sqrt(slack[at] / 3));
    }
    free(signs);
    free(sums);
    free(slack);
    double typical = sqrt(check.sum_of_squares) / (double)width;
    if (!check.wrong && MAT_SIGMAS * sqrt(all_slack / 3 / (double)check.seen) > 0.01 * typical)
        return verdict_failure("The file has too few digits for a 1%% error to show.\nPrint with "
                               "%%.9g, or write .npy.");
    return check_end(&check, "Value [i][b] is a signed sum of the elements [i][j] with j mod 64 = "
                             "b. Use --reference blas to see single elements.");
}
