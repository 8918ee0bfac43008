#include "verdict.h"

#include <math.h>
#include <stdlib.h>

#include "host.h"
#include "reference.h"
#include "residual.h"
#include "text.h"

enum { RESIDUAL_LIMIT = 30, ROW_LIMIT = 10, LARGEST_FULL_CHECK = 2048 };
enum { ROWS, COLUMNS };

typedef struct {
    double *length[2]; /* the 2-norm of each row and of each column */
    double longest[2], one_norm, peak;
} matrix_sizes;

/* Squares are summed in long double, whose range holds the square of any double. */
static matrix_sizes measure_matrix(const double *m, size_t n) {
    matrix_sizes s = {.length = {host_alloc(n, sizeof(double)), host_alloc(n, sizeof(double))}};
    long double *down = host_alloc(n, sizeof *down);
    double *sums = host_alloc(n, sizeof *sums);
    for (size_t i = 0; i < n; i++) {
        long double across = 0;
        for (size_t j = 0; j < n; j++) {
            double size = fabs(m[i * n + j]);
            across += (long double)size * size;
            down[j] += (long double)size * size;
            sums[j] += size;
            s.peak = size > s.peak ? size : s.peak;
        }
        s.length[ROWS][i] = (double)sqrtl(across);
    }
    for (size_t j = 0; j < n; j++) {
        s.length[COLUMNS][j] = (double)sqrtl(down[j]);
        s.one_norm = fmax(s.one_norm, sums[j]);
        for (int way = ROWS; way <= COLUMNS; way++)
            s.longest[way] = fmax(s.longest[way], s.length[way][j]);
    }
    free(down);
    free(sums);
    return s;
}

static void free_sizes(matrix_sizes *s) {
    free(s->length[ROWS]);
    free(s->length[COLUMNS]);
}

/* What the rules need of XA - I and AX - I. */
typedef struct {
    size_t n;
    double u, left_norm, right_norm;
    double *peaks[2]; /* of each row of XA - I, and of each column of AX - I */
    matrix_sizes a, x;
} evidence;

static double measure_residual(residual e, const double *weights, bool probed, double *peaks) {
    double *sums = host_alloc(e.n, sizeof *sums), norm = 0;
    if (probed) measure_worst_columns(e, weights, sums, peaks);
    else measure_every_column(e, sums, peaks);
    for (size_t j = 0; j < e.n; j++) norm = fmax(norm, sums[j]);
    free(sums);
    return norm;
}

static evidence gather(const inverse_problem *problem, const double *x, bool probed) {
    size_t n = problem->n;
    const double *a = problem->a_wide;
    evidence e = {n,
                  unit_roundoff(problem->f64),
                  0,
                  0,
                  {host_alloc(n, sizeof(double)), host_alloc(n, sizeof(double))},
                  measure_matrix(a, n),
                  measure_matrix(x, n)};
    e.left_norm =
        measure_residual((residual){x, a, n, false}, e.a.length[COLUMNS], probed, e.peaks[ROWS]);
    measure_residual((residual){a, x, n, true}, e.x.length[ROWS], probed, e.peaks[ROWS]);
    e.right_norm =
        measure_residual((residual){a, x, n, false}, e.x.length[COLUMNS], probed, e.peaks[COLUMNS]);
    return e;
}

static double ratio(double size, long double scale) {
    return size == 0 ? 0 : isfinite(size) ? (double)(size / scale) : INFINITY;
}

/* `slack` holds the sizes of a text file's rounding, or is NULL. The most that this rounding can
 * add to a residual is taken off it. */
static double row_score(const evidence *e, int way, size_t i, const matrix_sizes *slack) {
    double a_length = e->a.longest[way == ROWS ? COLUMNS : ROWS];
    double peak = fmax(0, e->peaks[way][i] - (slack ? slack->length[way][i] * a_length : 0));
    return ratio(peak, sqrtl(e->n) * e->u * e->x.length[way][i] * a_length);
}

static size_t worst_line(const evidence *e, int way, const matrix_sizes *slack) {
    size_t worst = 0;
    for (size_t i = 1; i < e->n; i++)
        if (row_score(e, way, i, slack) > row_score(e, way, worst, slack)) worst = i;
    return worst;
}

static inverse_scores score(const evidence *e, const matrix_sizes *slack) {
    long double scale = (long double)e->n * e->u * e->a.one_norm * e->x.one_norm;
    double excused = slack ? slack->one_norm * e->a.one_norm : 0;
    return (inverse_scores){.right = ratio(fmax(0, e->right_norm - excused), scale),
                            .left = ratio(fmax(0, e->left_norm - excused), scale),
                            .row_test =
                                fmin(row_score(e, ROWS, worst_line(e, ROWS, slack), slack),
                                     row_score(e, COLUMNS, worst_line(e, COLUMNS, slack), slack))};
}

/* The error is that of the rule which comes nearest to its limit. */
static lab_verdict verdict_of(inverse_scores s) {
    double smaller = fmin(s.right, s.left);
    bool by_rows = s.row_test / ROW_LIMIT >= smaller / RESIDUAL_LIMIT;
    return (lab_verdict){smaller < RESIDUAL_LIMIT && s.row_test < ROW_LIMIT,
                         by_rows ? s.row_test : smaller, by_rows ? ROW_LIMIT : RESIDUAL_LIMIT,
                         NULL};
}

/* The rules cannot say which elements are at fault, so this sets X beside LAPACK's inverse. */
static char *compare_with_lapack(const inverse_problem *problem, const lab_array *x) {
    size_t n = problem->n;
    inverse_problem wide = {.n = n, .f64 = true, .a = {.type = ARRAY_F64, .data = problem->a_wide}};
    lab_array expected = new_matrix(n, true);
    invert_with_lapack(&wide, &expected);
    matrix_sizes a = measure_matrix(problem->a_wide, n), inverse = measure_matrix(expected.data, n);
    double share =
        fmin(0.005, ROW_LIMIT * unit_roundoff(problem->f64) * a.one_norm * inverse.one_norm);
    double *tolerance = host_alloc(n * n, sizeof *tolerance);
    for (size_t i = 0; i < n * n; i++)
        tolerance[i] = share * inverse.length[ROWS][i / n] / sqrt((double)n);
    char *text =
        is_all_finite(&expected) ? check_array(x, expected.data, tolerance).mismatch : NULL;
    free(tolerance);
    free(expected.data);
    free_sizes(&a);
    free_sizes(&inverse);
    return text;
}

static lab_verdict allow_for_digits(const inverse_problem *problem, const evidence *e,
                                    const lab_array *x, inverse_scores *scores) {
    size_t n = e->n;
    double *steps = host_alloc(n * n, sizeof *steps);
    for (size_t i = 0; i < n * n; i++) steps[i] = rounding_allowance(array_get(x, i), x->digits);
    matrix_sizes slack = measure_matrix(steps, n);
    free(steps);
    inverse_scores lenient = score(e, &slack);
    lab_verdict verdict = verdict_of(lenient);
    /* A row that is 1% too large adds 0.01 to a residual, and one element that is off by 1% of a
     * typical one adds this much. If rounding could hide either, only the elements can tell. */
    double one_element = 0.01 * e->x.longest[ROWS] / sqrt((double)n) * e->a.peak;
    if (verdict.passed && slack.longest[ROWS] * e->a.longest[COLUMNS] > fmin(0.01, one_element)) {
        char *elements = compare_with_lapack(problem, x);
        if (elements)
            verdict = (lab_verdict){
                false, NAN, NAN,
                text_format(
                    "So few digits cannot be judged by residuals. Beside LAPACK's inverse:\n%s",
                    elements)};
        free(elements);
    }
    if (verdict.passed) *scores = lenient;
    free_sizes(&slack);
    return verdict;
}

static char *explain(const inverse_problem *problem, const lab_array *x, const evidence *e,
                     inverse_scores s) {
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    if (!e) {
        fputs("X has values that are not finite.\n", out);
    } else {
        fprintf(out,
                "The smaller residual is %s (limit %d), and the row test gives %s (limit %d).\nRow "
                "%zu and column %zu of X fit worst.\n",
                format_figure(fmin(s.left, s.right)).text, RESIDUAL_LIMIT,
                format_figure(s.row_test).text, ROW_LIMIT, worst_line(e, ROWS, NULL),
                worst_line(e, COLUMNS, NULL));
        evidence single = *e;
        single.u = unit_roundoff(false);
        if (problem->f64 && verdict_of(score(&single, NULL)).passed)
            fputs("It is as good as float32 allows. Should this be --precision f32?\n", out);
    }
    lab_array shown = *x;
    if (shown.digits.significant == 1) shown.digits = (array_digits){0};
    char *elements = problem->n <= LARGEST_FULL_CHECK ? compare_with_lapack(problem, &shown) : NULL;
    if (elements) fprintf(out, "Beside LAPACK's inverse: %s", elements);
    free(elements);
    text_close(out);
    return text;
}

lab_verdict judge_inverse(const inverse_problem *problem, const lab_array *x, check_method method,
                          inverse_scores *scores) {
    *scores = (inverse_scores){NAN, NAN, NAN, false};
    if (!is_all_finite(x))
        return (lab_verdict){false, NAN, NAN, explain(problem, x, NULL, *scores)};
    bool probed = method == CHECK_AUTO ? problem->n > LARGEST_FULL_CHECK : method == CHECK_PROBES;
    double *wide = widen(x);
    evidence e = gather(problem, wide, probed);
    release_wide(wide, x);

    *scores = score(&e, NULL);
    lab_verdict verdict = verdict_of(*scores);
    /* Single digits are a program's zeros and ones, not rounding. */
    if (!verdict.passed && x->digits.significant > 1)
        verdict = allow_for_digits(problem, &e, x, scores);
    if (!verdict.passed && !verdict.mismatch) verdict.mismatch = explain(problem, x, &e, *scores);
    scores->probed = probed;
    free(e.peaks[ROWS]);
    free(e.peaks[COLUMNS]);
    free_sizes(&e.a);
    free_sizes(&e.x);
    return verdict;
}

void describe_scores(const inverse_scores *s, fact *result) {
    fact_number(result, "residual_ax", NULL, s->right);
    fact_number(result, "residual_xa", NULL, s->left);
    fact_number(result, "row_test", NULL, s->row_test);
    fact_text(result, "check", NULL, s->probed ? "probes" : "full");
    if (isnan(s->row_test)) return;
    fact_text(result, NULL, "residuals", "%s for AX - I and %s for XA - I; one must be under %d",
              format_figure(s->right).text, format_figure(s->left).text, RESIDUAL_LIMIT);
    fact_text(result, NULL, "row test", "%s; it must be under %d", format_figure(s->row_test).text,
              ROW_LIMIT);
    if (s->probed)
        fact_text(result, NULL, "check",
                  "of the worst rows and columns that random probes of every element found");
}
