#include "check.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

enum { LARGEST_TILE = 128 };

lab_check check_begin(size_t rows, size_t cols, array_digits digits) {
    return (lab_check){.rows = rows,
                       .cols = cols,
                       .digits = digits,
                       .top = SIZE_MAX,
                       .left = SIZE_MAX,
                       .least_factor = -INFINITY,
                       .most_factor = INFINITY,
                       .worst_ratio = -1};
}

/* %f keeps a fixed last place and %g a fixed count of digits. The file shows only that neither was
 * exceeded, so the coarser of the two applies. */
double rounding_allowance(double value, array_digits digits) {
    if (digits.significant == 0 || !isfinite(value)) return 0;
    double place = digits.last_place;
    if (value != 0) place = fmax(place, floor(log10(fabs(value))) + 1 - digits.significant);
    return 0.5 * pow(10, place);
}

/* What device_poison leaves in a float or a count, widened to a double. */
static bool is_poison(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ~bits >> 29 == 0 || value == UINT32_MAX;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static void note_wrong(lab_check *check, size_t index, double actual, double expected,
                       double tolerance) {
    if (check->wrong < CHECK_EXAMPLES) {
        check->examples[check->wrong].index = index;
        check->examples[check->wrong].actual = actual;
        check->examples[check->wrong].expected = expected;
        check->examples[check->wrong].tolerance = tolerance;
    }
    check->wrong++;
    check->wrong_zeros += actual == 0;
    check->wrong_nans += !isfinite(actual);
    check->unwritten += is_poison(actual);
    size_t row = index / check->cols, col = index % check->cols;
    check->top = smaller(check->top, row);
    check->bottom = larger(check->bottom, row);
    check->left = smaller(check->left, col);
    check->right = larger(check->right, col);
    check->edge_depth = larger(check->edge_depth, smaller(check->rows - row, check->cols - col));
    double factor = actual / expected, play = fabs(factor * tolerance / expected);
    check->least_factor = fmax(check->least_factor, factor - play);
    check->most_factor = fmin(check->most_factor, factor + play);
}

void check_value(lab_check *check, size_t index, double actual, double expected, double tolerance) {
    double error = fabs(actual - expected);
    check->seen++;
    check->sum_of_squares += expected * expected;
    if (check->digits.significant) {
        double rounding = rounding_allowance(actual, check->digits);
        if (2 * rounding > 0.01 * fabs(expected))
            check->coarsest_rounding = fmax(check->coarsest_rounding, 2 * rounding);
        /* %g prints 2.00000 as 2, so agreeing to six digits is enough however few are shown. */
        check->needed_rounding |= error > tolerance + 5e-6 * fabs(expected);
        /* The shortest text that reads back as the same float32 may be half its last bit away. */
        tolerance += fmax(rounding, 0x1p-24 * fabs(actual));
    }
    /* Every comparison with NaN is false, so ask whether the value is right, not wrong. */
    bool right = error <= tolerance && isfinite(actual);
    double ratio = error == 0 ? 0 : isfinite(error) ? error / tolerance : INFINITY;
    if (ratio > check->worst_ratio) {
        check->worst_ratio = ratio;
        check->error = error;
        check->tolerance = tolerance;
    }
    if (!right) note_wrong(check, index, actual, expected, tolerance);
}

static void describe_values(FILE *out, const lab_check *check) {
    double factor = (check->least_factor + check->most_factor) / 2;
    if (check->unwritten == check->wrong)
        fputs("Pattern: these were never written, or came from memory that never was.\n", out);
    else if (check->wrong_nans == check->wrong) fputs("Pattern: these are NaN or infinite.\n", out);
    else if (check->wrong_zeros == check->wrong)
        fputs("Pattern: these are all zero, as if never written.\n", out);
    else if (check->wrong > 3 && 2 * check->wrong > check->seen && isfinite(factor) &&
             check->least_factor <= check->most_factor && fabs(factor - 1) > 0.01)
        fprintf(out, "Pattern: the result is %.3g times the expected one.\n", factor);
}

static void describe_places(FILE *out, const lab_check *c) {
    size_t height = c->bottom - c->top + 1, width = c->right - c->left + 1;
    if (c->wrong == 1 || c->wrong == c->seen) return;
    /* A few scattered elements always fit in some box. */
    bool fills_box = 4 * c->wrong >= height * width,
         fills_edge = 4 * c->wrong >= c->edge_depth * smaller(c->rows, c->cols);
    if (c->cols == 1)
        fprintf(out, "Pattern: only elements %zu to %zu are affected.\n", c->top, c->bottom);
    else if (fills_box && height <= smaller(LARGEST_TILE, c->rows / 2) &&
             width <= smaller(LARGEST_TILE, c->cols / 2))
        fprintf(out, "Pattern: one tile only, rows %zu to %zu and columns %zu to %zu.\n", c->top,
                c->bottom, c->left, c->right);
    else if (fills_box && height <= c->rows / 2 && c->bottom + 1 < c->rows)
        fprintf(out, "Pattern: one strip only, rows %zu to %zu.\n", c->top, c->bottom);
    else if (fills_edge && c->edge_depth <= smaller(LARGEST_TILE, smaller(c->rows, c->cols) / 2))
        fprintf(out, "Pattern: the last %s only. Is the grid rounded down?\n",
                c->edge_depth == 1 ? "row and column"
                                   : format_short("%zu rows and columns", c->edge_depth).text);
}

static char *describe_mismatch(const lab_check *check, const char *pattern) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    if (check->seen == 1) fputs("The value is wrong", out);
    else
        fprintf(out, "%zu of %zu values %s wrong", check->wrong, check->seen,
                check->wrong == 1 ? "is" : "are");
    if (isfinite(check->worst_ratio))
        fprintf(out, "; the worst error is %s times its tolerance",
                format_figure(check->worst_ratio).text);
    fputs(".\n", out);
    for (size_t i = 0; i < smaller(check->wrong, CHECK_EXAMPLES); i++) {
        size_t index = check->examples[i].index;
        if (check->cols == 1) fprintf(out, "  [%zu]", index);
        else fprintf(out, "  [%zu][%zu]", index / check->cols, index % check->cols);
        double actual = check->examples[i].actual;
        fprintf(out, " expected %.9g, got %.9g (tolerance %.2g)\n", check->examples[i].expected,
                isnan(actual) ? NAN : actual, check->examples[i].tolerance);
    }
    if (pattern) {
        fprintf(out, "%s\n", pattern);
    } else {
        describe_values(out, check);
        describe_places(out, check);
    }
    text_close(out);
    return text;
}

lab_verdict check_end(const lab_check *check, const char *pattern) {
    lab_verdict verdict = {false, check->error, check->tolerance, NULL};
    double typical = sqrt(check->sum_of_squares / (double)check->seen);
    if (check->wrong) verdict.mismatch = describe_mismatch(check, pattern);
    else if (check->needed_rounding && check->coarsest_rounding > 0.01 * typical)
        verdict.mismatch = text_format(
            "The file has too few digits: it is rounded to %g and a typical value is %.3g, so a "
            "1%% error would not show.\nPrint with %%.9g, or write .npy.\n",
            check->coarsest_rounding, typical);
    else verdict.passed = true;
    return verdict;
}

static bool is_transposed(const lab_array *actual, const double *expected,
                          const double *tolerance) {
    size_t n = actual->rows;
    if (actual->cols != n) return false;
    for (size_t i = 0; i < n * n; i++) {
        double value = array_get(actual, i % n * n + i / n);
        if (!(fabs(value - expected[i]) <=
              tolerance[i] + rounding_allowance(value, actual->digits)))
            return false;
    }
    return true;
}

lab_verdict check_array(const lab_array *actual, const double *expected, const double *tolerance) {
    lab_check check = check_begin(actual->rows, actual->cols, actual->digits);
    for (size_t i = 0; i < array_count(actual); i++)
        check_value(&check, i, array_get(actual, i), expected[i], tolerance[i]);
    bool transposed = check.wrong && is_transposed(actual, expected, tolerance);
    return check_end(&check, transposed ? "Pattern: the result is transposed. Are rows and columns "
                                          "swapped, or x and y?"
                                        : NULL);
}

lab_verdict check_shape(lab_array *answer, size_t rows, size_t cols) {
    if ((answer->rows == 1 || answer->cols == 1) && array_count(answer) == rows * cols)
        answer->rows = rows, answer->cols = cols;
    if (answer->rows == rows && answer->cols == cols) return (lab_verdict){.passed = true};
    return verdict_failure(
        "The shape is wrong: the file has %zu rows of %zu values, and the result %zu of %zu.",
        answer->rows, answer->cols, rows, cols);
}

lab_verdict verdict_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments), *line = text_format("%s\n", message);
    va_end(arguments);
    free(message);
    return (lab_verdict){false, NAN, NAN, line};
}
