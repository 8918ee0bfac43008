#include "solve.h"

#include <limits.h>
#include <stdlib.h>

#include "host.h"
#include "job.h"
#include "ladder.h"
#include "text.h"

static addition make_inputs(const lab_session *lab, size_t count, lab_record *record) {
    addition a = {.count = count};
    a.x = lab_read_vector(lab, -1, &a.count, record);
    double bytes = (double)a.count * sizeof(float);
    lab_require_room(lab, 6 * bytes, 3 * bytes, format_short("N = %zu", a.count).text);
    lab_range range = {-1, 1};
    if (!a.x) random_fill(a.x = host_alloc(a.count, sizeof(float)), a.count, lab->seed, 0, range);
    random_fill(a.y = host_alloc(a.count, sizeof(float)), a.count, lab->seed, 1, range);
    lab_array x = array_vector(ARRAY_F32, a.x, a.count), y = array_vector(ARRAY_F32, a.y, a.count);
    lab_save_input(lab, -1, "x", &x);
    lab_save_input(lab, -1, "y", &y);
    return a;
}

void sample_addition(lab_session *lab, size_t count, lab_record *record) {
    addition a = make_inputs(lab, count, record);
    snprintf(record->summary, sizeof record->summary, "%zu additions", a.count);
    fact_show_as(fact_whole(&record->problem, "size", "addition", (int64_t)a.count), "%zu floats",
                 a.count);
    record->rate_unit = "GB/s";
    record->rate_key = "gb_per_s";

    record->cpu_ms = add_on_cpu(&a);
    record->baseline = "one plain C thread";

    if (lab->verifying) {
        lab_array answer =
            lab_read_shaped_answer(lab, record, (array_shape){.rows = a.count, .cols = 1});
        lab_add_verify_run(lab, record)->verdict = check_sums(&a, &answer);
        free(answer.data);
    } else {
        ladder_warn_if_slow(lab, (double)a.count, INT_MAX);
        run_additions(lab, &a, record);
    }
    free(a.x);
    free(a.y);
    free(a.expected);
}
