/* The reference for every element: the plan, run in double, with an error beside each value. */
#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "reference_methods.h"

typedef enum { VALUES, VALUES_AND_VARIANCES, ABSOLUTE_VALUES } pass_kind;

typedef struct {
    pass_kind kind;
    bool plain;
    size_t width;
    double *value[MAT_MOST_NODES], *variance[MAT_MOST_NODES]; /* by buffer */
    bool exact[MAT_MOST_NODES];                               /* an input: its variance is 0 */
    double ms, largest;
} pass;

static void plain_product(const double *x, const double *y, double *d, size_t width) {
    memset(d, 0, width * width * sizeof *d);
    /* With j innermost, both rows are read in memory order. */
    for (size_t i = 0; i < width; i++)
        for (size_t k = 0; k < width; k++)
            for (size_t j = 0; j < width; j++)
                d[i * width + j] += x[i * width + k] * y[k * width + j];
}

/* d = x y + keep d */
static void blas_product(const double *x, const double *y, double keep, double *d, size_t width) {
    int n = (int)width;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, x, n, y, n, keep, d, n);
}

/* V = (u^2/3)(W (D^2/3 + S/2) + S) + Vx Y^2 + X^2 Vy with S = X^2 Y^2, in two products. */
static void product_variance(pass *p, const mat_step *step) {
    size_t count = p->width * p->width;
    double width = (double)p->width, weight = MAT_ROUNDING_VARIANCE * (width / 2 + 1);
    const double *x = p->value[step->x], *y = p->value[step->y], *d = p->value[step->to];
    double *left = host_alloc(count, sizeof *left), *right = host_alloc(count, sizeof *right);
    double *variance = p->variance[step->to];
    for (size_t i = 0; i < count; i++) {
        left[i] = weight * x[i] * x[i] + p->variance[step->x][i];
        right[i] = y[i] * y[i];
        variance[i] = width * (MAT_ROUNDING_VARIANCE * d[i] * d[i] / 3 + MAT_UNDERFLOW_VARIANCE);
    }
    blas_product(left, right, 1, variance, p->width);
    if (!p->exact[step->y]) {
        for (size_t i = 0; i < count; i++) left[i] = x[i] * x[i];
        blas_product(left, p->variance[step->y], 1, variance, p->width);
    }
    free(left);
    free(right);
}

/* Before the sum itself, which may overwrite an operand. */
static void sum_variance(pass *p, const mat_step *step) {
    double alpha = step->alpha, beta = step->beta;
    double from_x = mat_scaling_variance(alpha), from_y = mat_scaling_variance(beta);
    for (size_t i = 0; i < p->width * p->width; i++) {
        double x = p->value[step->x][i], y = p->value[step->y][i], d = alpha * x + beta * y;
        p->variance[step->to][i] = alpha * alpha * p->variance[step->x][i] + from_x * x * x +
                                   beta * beta * p->variance[step->y][i] + from_y * y * y +
                                   MAT_ROUNDING_VARIANCE * d * d + MAT_UNDERFLOW_VARIANCE;
    }
}

static double largest_of(const double *values, size_t count, size_t stride) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i * stride]) > largest) largest = fabs(values[i * stride]);
    return largest;
}

/* Terms can overflow even where they cancel in the end. */
static double largest_term(const pass *p, const mat_step *step) {
    const double *x = p->value[step->x], *y = p->value[step->y];
    size_t width = p->width;
    if (!step->is_product)
        return fmax(fabs(step->alpha) * largest_of(x, width * width, 1),
                    fabs(step->beta) * largest_of(y, width * width, 1));
    double largest = 0;
    for (size_t k = 0; k < width; k++)
        largest =
            fmax(largest, largest_of(x + k, width, width) * largest_of(y + k * width, width, 1));
    return largest;
}

static void run_step(pass *p, mat_step step) {
    size_t count = p->width * p->width;
    const double *x = p->value[step.x], *y = p->value[step.y];
    double *d = p->value[step.to];
    if (p->kind == ABSOLUTE_VALUES) step.alpha = fabs(step.alpha), step.beta = fabs(step.beta);
    if (p->kind == VALUES_AND_VARIANCES && !step.is_product) sum_variance(p, &step);
    p->largest = fmax(p->largest, largest_term(p, &step));

    double start = host_clock_ms();
    if (step.is_product && p->plain) plain_product(x, y, d, p->width);
    else if (step.is_product) blas_product(x, y, 0, d, p->width);
    else
        for (size_t i = 0; i < count; i++) d[i] = step.alpha * x[i] + step.beta * y[i];
    p->ms += host_clock_ms() - start;

    p->largest = fmax(p->largest, largest_of(d, count, 1));
    if (p->kind == VALUES_AND_VARIANCES && step.is_product) product_variance(p, &step);
    if (p->kind == ABSOLUTE_VALUES)
        for (size_t i = 0; i < count; i++) d[i] += MAT_SMALLEST_NORMAL;
    p->exact[step.to] = false;
}

/* Frees all but the result, which it leaves in value[0] and variance[0]. */
static pass run_plan(const mat_problem *problem, const mat_plan *plan, pass_kind kind, bool plain) {
    pass p = {.kind = kind, .plain = plain, .width = problem->width};
    size_t count = p.width * p.width;
    for (int b = 0; b < plan->buffers; b++) {
        p.value[b] = host_alloc(count, sizeof(double));
        if (kind == VALUES_AND_VARIANCES) p.variance[b] = host_alloc(count, sizeof(double));
        p.exact[b] = true;
    }
    for (int input = 0; input < MAT_INPUTS; input++) {
        if (plan->input[input] == MAT_NONE) continue;
        const float *from = problem->inputs[input];
        for (size_t i = 0; i < count; i++)
            p.value[plan->input[input]][i] = kind == ABSOLUTE_VALUES ? fabsf(from[i]) : from[i];
    }
    for (int i = 0; i < plan->count; i++) run_step(&p, plan->steps[i]);
    for (int b = 0; b < plan->buffers; b++)
        if (b != plan->result) free(p.value[b]), free(p.variance[b]);
    p.value[0] = p.value[plan->result];
    p.variance[0] = p.variance[plan->result];
    return p;
}

/* A student may compute the expression as written or multiplied out, so the larger variance counts.
 */
static void widen_for_expansion(const mat_problem *problem, double *variance) {
    mat_expr expanded;
    if (!mat_multiply_out(&problem->expr, &expanded)) return;
    mat_plan plan = mat_make_plan(&expanded);
    pass other = run_plan(problem, &plan, VALUES_AND_VARIANCES, false);
    for (size_t i = 0; i < problem->width * problem->width && other.largest <= FLT_MAX; i++)
        variance[i] = fmax(variance[i], other.variance[0][i]);
    free(other.value[0]);
    free(other.variance[0]);
}

double mat_compute_full(const mat_problem *problem, mat_reference *reference) {
    size_t count = problem->width * problem->width;
    pass answer =
        run_plan(problem, &problem->plan, reference->worst_case ? VALUES : VALUES_AND_VARIANCES,
                 reference->method == MAT_PLAIN);
    reference->expected = answer.value[0];
    reference->tolerance = answer.variance[0];
    reference->cpu_ms = answer.ms;
    if (answer.largest > FLT_MAX) return answer.largest;
    if (reference->worst_case) {
        double factor = mat_worst_case_factor(problem);
        reference->tolerance = run_plan(problem, &problem->plan, ABSOLUTE_VALUES, false).value[0];
        for (size_t i = 0; i < count; i++) reference->tolerance[i] *= factor;
    } else {
        widen_for_expansion(problem, reference->tolerance);
        for (size_t i = 0; i < count; i++)
            reference->tolerance[i] = MAT_SIGMAS * sqrt(reference->tolerance[i]);
    }
    return answer.largest;
}
