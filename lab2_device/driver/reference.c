#include "reference.h"

#include <math.h>

#include "host.h"

double add_on_cpu(addition *a) {
    a->expected = host_alloc(a->count, sizeof(double));
    double start = 0;
    for (int run = 0; run < 2; run++) { /* the first run also maps pages */
        start = host_clock_ms();
        for (size_t i = 0; i < a->count; i++) a->expected[i] = (double)a->x[i] + a->y[i];
    }
    return host_clock_ms() - start;
}

/* One addition rounds once, by at most 2^-24 of its result. */
lab_verdict check_sums(const addition *a, const lab_array *z) {
    if (array_count(z) != a->count || (z->rows > 1 && z->cols > 1))
        return verdict_failure("The shape is wrong: the file holds %zux%zu values, and z has %zu.",
                               z->rows, z->cols, a->count);
    lab_check check = check_begin(a->count, 1, z->digits);
    for (size_t i = 0; i < a->count; i++)
        check_value(&check, i, array_get(z, i), a->expected[i], 0x1p-24 * fabs(a->expected[i]));
    return check_end(&check, NULL);
}
