#include "solve.h"

#include <limits.h>
#include <stdlib.h>

lab_record *mat_solve(lab_session *lab, mat_problem *problem) {
    lab_error error;
    if (!mat_fits(lab, problem, &error)) die_of(&error);
    ladder_warn_if_slow(lab, mat_work(problem) * (lab->last_variant - problem->variant + 1),
                        problem->tile ? INT_MAX : 1);
    lab_record *record = mat_new_record(lab, problem);
    array_shape square = {.rows = problem->width, .cols = problem->width};
    lab_array answer =
        lab->verifying ? lab_read_shaped_answer(lab, record, square) : (lab_array){0};

    mat_make_inputs(lab, problem);
    mat_reference reference = {0};
    if (!lab->sampling) {
        if (!mat_reference_compute(problem, lab->seed, &reference, &error)) die_of(&error);
        mat_reference_describe(&reference, record);
    }
    mat_save_inputs(lab, problem);

    if (lab->verifying) {
        lab_run *run = lab_add_verify_run(lab, record);
        run->verdict = check_shape(&answer, problem->width, problem->width);
        if (run->verdict.passed) {
            run->verdict = mat_reference_check(&reference, &answer);
            lab_save_result(lab, record, "The file's D", &answer);
        }
        free(answer.data);
    } else {
        if (problem->tile) fact_whole(&record->problem, "tile", "tile", problem->tile);
        mat_job job = mat_job_open(lab, problem, &reference);
        lab_job steps = mat_job_for_ladder(&job);
        ladder_run(lab, &steps, record);
        lab_array result = mat_as_array(job.result, problem->width);
        if (job.last_rung) lab_save_result(lab, record, "D", &result);
        mat_job_close(&job);
    }
    mat_reference_free(&reference);
    mat_free_inputs(problem);
    return record;
}
