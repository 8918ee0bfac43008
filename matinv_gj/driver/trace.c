#include "trace.h"

#include <math.h>

#include "text.h"

typedef double augmented[MOST_TRACED][2 * MOST_TRACED];

/* Adding 0 turns -0 into 0. */
static void put_number(FILE *out, double value) { fprintf(out, " %10.4g", value + 0.0); }

static void put_augmented(FILE *out, augmented m, size_t n) {
    for (size_t i = 0; i < n; i++) {
        fputc('\n', out);
        for (size_t j = 0; j < 2 * n; j++) {
            if (j == n) fputs("  |", out);
            put_number(out, m[i][j]);
        }
    }
}

/* False at a zero pivot. */
static bool trace_column(FILE *out, augmented m, size_t n, size_t k) {
    size_t best = k;
    for (size_t i = k + 1; i < n; i++)
        if (fabs(m[i][k]) > fabs(m[best][k])) best = i;
    double pivot = m[best][k];
    fprintf(out, "\ncolumn %zu: the pivot is %.4g, in R%zu", k + 1, pivot, best + 1);
    if (pivot == 0) return false;
    if (best != k) fprintf(out, "\n  R%zu <-> R%zu", k + 1, best + 1);
    if (pivot != 1) fprintf(out, "\n  R%zu = R%zu / %.4g", k + 1, k + 1, pivot);
    for (size_t j = 0; j < 2 * n; j++) {
        double value = m[best][j];
        m[best][j] = m[k][j];
        m[k][j] = value / pivot;
    }
    for (size_t i = 0; i < n; i++) {
        double factor = m[i][k];
        if (i == k || factor == 0) continue;
        fprintf(out, "\n  R%zu = R%zu %c %.4g R%zu", i + 1, i + 1, factor > 0 ? '-' : '+',
                fabs(factor), k + 1);
        for (size_t j = 0; j < 2 * n; j++) m[i][j] -= factor * m[k][j];
    }
    put_augmented(out, m, n);
    return true;
}

char *trace_inverse(const inverse_problem *problem) {
    size_t n = problem->n, size;
    augmented m = {{0}};
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) m[i][j] = problem->a_wide[i * n + j];
        m[i][n + i] = 1;
    }
    char *text;
    FILE *out = text_open(&text, &size);
    fputs("[A | I]", out);
    put_augmented(out, m, n);
    for (size_t k = 0; k < n && trace_column(out, m, n, k); k++) continue;
    text_close(out);
    return text;
}

char *format_matrix(const lab_array *matrix) {
    size_t n = matrix->rows, shown = n <= MOST_TRACED ? n : MOST_TRACED - 2, size;
    char *text;
    FILE *out = text_open(&text, &size);
    for (size_t i = 0; i < shown; i++) {
        for (size_t j = 0; j < shown; j++) put_number(out, array_get(matrix, i * n + j));
        fprintf(out, "%s%s", shown < n ? " ..." : "", i + 1 < n ? "\n" : "");
    }
    if (shown < n) fprintf(out, " %10s", "...");
    text_close(out);
    return text;
}
