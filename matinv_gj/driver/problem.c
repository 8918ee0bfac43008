#include "problem.h"

#include <stdlib.h>

#include "host.h"
#include "text.h"

lab_array new_matrix(size_t n, bool f64) {
    array_type type = f64 ? ARRAY_F64 : ARRAY_F32;
    return array_matrix(type, host_alloc(n * n, array_item_size(type)), n, n);
}

double *widen(const lab_array *matrix) {
    if (matrix->type == ARRAY_F64) return matrix->data;
    size_t count = array_count(matrix);
    double *wide = host_alloc(count, sizeof *wide);
#pragma omp parallel for if (count > 1 << 22)
    for (size_t i = 0; i < count; i++) wide[i] = array_get(matrix, i);
    return wide;
}

void release_wide(double *wide, const lab_array *matrix) {
    if (wide != matrix->data) free(wide);
}

bool require_square(const lab_array *a, const char *source, lab_error *error) {
    return a->rows == a->cols ||
           fail(error, EXIT_BAD_INPUT, "%s is %zux%zu, and only a square matrix has an inverse.",
                source, a->rows, a->cols);
}

inverse_problem problem_from(lab_array a, const char *source) {
    return (inverse_problem){a.rows, a.type == ARRAY_F64, source ? text_format("%s", source) : NULL,
                             a, widen(&a)};
}

inverse_problem problem_generate(size_t n, bool f64, uint64_t seed) {
    lab_array a = new_matrix(n, false);
    random_fill(a.data, n * n, seed, 0, (lab_range){-1, 1});
    if (f64) {
        double *wide = widen(&a);
        free(a.data);
        a.data = wide;
        a.type = ARRAY_F64;
    }
    return problem_from(a, NULL);
}

void problem_free(inverse_problem *problem) {
    release_wide(problem->a_wide, &problem->a);
    free(problem->a.data);
    free(problem->source);
    *problem = (inverse_problem){0};
}
