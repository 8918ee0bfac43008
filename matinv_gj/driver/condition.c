#include "condition.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "lapack.h"
#include "progress.h"
#include "text.h"

enum { LARGEST_EXACT = 1024 };

/* S = R A C, where R and C scale each row and then each column to a largest element in [1, 2). */
typedef struct {
    int n;
    double *lu;
    int *pivots, *row_shift, *col_shift;
    double norm, scaled_norm; /* of A and of S */
} factored;

static int shift_for(double largest) { return largest > 0 ? -ilogb(largest) : 0; }

static factored scale_matrix(const inverse_problem *problem) {
    size_t n = problem->n;
    factored f = {(int)n,
                  host_alloc(n * n, sizeof(double)),
                  host_alloc(n, sizeof(int)),
                  host_alloc(n, sizeof(int)),
                  host_alloc(n, sizeof(int)),
                  0,
                  0};
    double *largest = host_alloc(3 * n, sizeof *largest), *sums = largest + n,
           *scaled_sums = sums + n;
#pragma omp parallel for if (n > LARGEST_EXACT)
    for (size_t i = 0; i < n; i++) {
        const double *row = problem->a_wide + i * n;
        double in_row = 0;
        for (size_t j = 0; j < n; j++) in_row = fabs(row[j]) > in_row ? fabs(row[j]) : in_row;
        f.row_shift[i] = shift_for(in_row);
        for (size_t j = 0; j < n; j++) f.lu[i * n + j] = ldexp(row[j], f.row_shift[i]);
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double size = fabs(f.lu[i * n + j]);
            largest[j] = size > largest[j] ? size : largest[j];
            scaled_sums[j] += size;
            sums[j] += fabs(problem->a_wide[i * n + j]);
        }
    }
    for (size_t j = 0; j < n; j++) {
        f.col_shift[j] = shift_for(largest[j]);
        f.norm = fmax(f.norm, sums[j]);
        f.scaled_norm = fmax(f.scaled_norm, ldexp(scaled_sums[j], f.col_shift[j]));
    }
#pragma omp parallel for if (n > LARGEST_EXACT)
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            if (f.col_shift[j]) f.lu[i * n + j] = ldexp(f.lu[i * n + j], f.col_shift[j]);
    free(largest);
    return f;
}

static double larger(double a, double b) { return isnan(b) ? INFINITY : fmax(a, b); }

/* Hager's estimate of the 1-norm of S^-1, or of A^-1 = C S^-1 R, from a few solves. */
static double estimate_inverse_norm(const factored *f, bool unscaled) {
    size_t n = (size_t)f->n;
    double *x = host_alloc(2 * n, sizeof *x), estimate = 0;
    int *signs = host_alloc(n, sizeof *signs), request = 0, state[3], one = 1, info;
    for (;;) {
        dlacn2_(&f->n, x + n, x, signs, &estimate, &request, state);
        if (request == 0) break;
        const int *before = request == 1 ? f->row_shift : f->col_shift,
                  *after = request == 1 ? f->col_shift : f->row_shift;
        for (size_t i = 0; i < n && unscaled; i++) x[i] = ldexp(x[i], before[i]);
        dgetrs_(request == 1 ? "T" : "N", &f->n, &one, f->lu, &f->n, f->pivots, x, &f->n, &info, 1);
        for (size_t i = 0; i < n && unscaled; i++) x[i] = ldexp(x[i], after[i]);
    }
    free(x);
    free(signs);
    return larger(0, estimate);
}

static void measure_inverse(const factored *f, matrix_condition *c) {
    size_t n = (size_t)f->n;
    double norm = 0, scaled_norm = 0;
    c->estimated = n > LARGEST_EXACT;
    if (c->estimated) {
        norm = c->inverse_size = estimate_inverse_norm(f, true);
        scaled_norm = estimate_inverse_norm(f, false);
    } else {
        double *columns = host_alloc(n * n, sizeof *columns);
        int info;
        for (size_t j = 0; j < n; j++) columns[j * n + j] = 1;
        dgetrs_("T", &f->n, &f->n, f->lu, &f->n, f->pivots, columns, &f->n, &info, 1);
        for (size_t j = 0; j < n; j++) {
            double sum = 0, scaled_sum = 0;
            for (size_t i = 0; i < n; i++) {
                double size = ldexp(fabs(columns[j * n + i]), f->col_shift[i] + f->row_shift[j]);
                c->inverse_size = larger(c->inverse_size, size);
                sum += size;
                scaled_sum += fabs(columns[j * n + i]);
            }
            norm = larger(norm, sum);
            scaled_norm = larger(scaled_norm, scaled_sum);
        }
        free(columns);
    }
    c->rcond = 1 / f->norm / norm;
    c->scaled_rcond = 1 / f->scaled_norm / scaled_norm;
}

matrix_condition find_condition(const inverse_problem *problem) {
    progress_begin("condition");
    factored f = scale_matrix(problem);
    int info;
    dgetrf_(&f.n, &f.n, f.lu, &f.n, f.pivots, &info);
    matrix_condition c = {.zero_pivot = info != 0, .sign = info == 0};
    for (size_t i = 0; i < problem->n; i++) {
        double pivot = f.lu[i * problem->n + i];
        if ((pivot < 0) != (f.pivots[i] != (int)i + 1)) c.sign = -c.sign;
        c.log10_determinant += log10(fabs(pivot)) - (f.row_shift[i] + f.col_shift[i]) * log10(2);
    }
    if (!c.zero_pivot) measure_inverse(&f, &c);
    free(f.lu);
    free(f.pivots);
    free(f.row_shift);
    free(f.col_shift);
    progress_end();
    return c;
}

bool refuse_as_singular(const inverse_problem *problem, const char *reason, lab_error *error) {
    return fail(error, EXIT_BAD_INPUT, "%s is singular to working precision (%s): %s.%s",
                problem->source, precision_name(problem->f64), reason,
                problem->f64 ? "" : "\nTry --precision f64.");
}

bool require_invertible(const inverse_problem *problem, const matrix_condition *c,
                        lab_error *error) {
    double u = unit_roundoff(problem->f64);
    if (c->zero_pivot) return refuse_as_singular(problem, "elimination meets a zero pivot", error);
    if (!(c->scaled_rcond >= u))
        return refuse_as_singular(
            problem,
            format_short("its reciprocal condition, %.1e, is under the unit roundoff, %.1e",
                         c->scaled_rcond, u)
                .text,
            error);
    if (!(c->inverse_size <= (problem->f64 ? DBL_MAX : FLT_MAX)))
        return refuse_as_singular(problem, "its inverse overflows", error);
    return true;
}

static short_text format_determinant(const matrix_condition *c) {
    if (c->sign == 0 || fabs(c->log10_determinant) < 300)
        return format_short("%.6g", c->sign * pow(10, c->log10_determinant));
    double decade = floor(c->log10_determinant + 1e-6);
    return format_short("%.5ge%+.0f", c->sign * pow(10, c->log10_determinant - decade), decade);
}

void describe_condition(const inverse_problem *problem, const matrix_condition *c, fact *result) {
    fact *determinant = fact_group(result, "determinant", NULL);
    fact_whole(determinant, "sign", NULL, c->sign);
    fact_number(determinant, "log10", NULL, c->log10_determinant);
    fact_text(result, NULL, "determinant", "%s", format_determinant(c).text);
    fact *rcond = fact_number(result, "rcond", "1 / condition", c->rcond);
    fact_number(result, "scaled_rcond", NULL, c->scaled_rcond);
    short_text scaled = format_short(", or %.1e with rows and columns scaled", c->scaled_rcond);
    fact_show_as(rcond, "%s%.1e%s", c->estimated ? "about " : "", c->rcond,
                 c->scaled_rcond > 10 * c->rcond ? scaled.text : "");
    double digits = floor(log10(c->scaled_rcond / unit_roundoff(problem->f64)));
    if (digits < 2)
        fact_text(result, "warning", "warning",
                  "at this condition %s is sure of %s of the inverse%s",
                  precision_name(problem->f64), digits < 1 ? "no digit" : "only one digit",
                  problem->f64 ? "" : "; try --precision f64");
}
