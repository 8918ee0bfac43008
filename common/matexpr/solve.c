#include "solve.h"

#include <stdlib.h>

/* The numbers of D one to a line, or all on one, are D too. */
static lab_verdict check_answer(const mat_reference *reference, lab_array answer) {
    size_t width = reference->width;
    if ((answer.rows == 1 || answer.cols == 1) && array_count(&answer) == width * width)
        answer.rows = answer.cols = width;
    if (answer.rows != width || answer.cols != width)
        return verdict_failure(
            "The shape is wrong: the file holds %zux%zu values, and D is %zux%zu.", answer.rows,
            answer.cols, width, width);
    return mat_reference_check(reference, &answer);
}

lab_record *mat_solve(lab_session *lab, mat_problem *problem, int tile, int blocks) {
    lab_error error;
    mat_prepare_for_rungs(lab, problem);
    if (!mat_fits(lab, problem, &error)) die(error.status, "%s", error.message);
    ladder_warn_if_slow(lab, mat_work(problem) * (lab->last_variant - problem->variant + 1),
                        blocks);
    lab_array answer = {0};
    if (lab->verifying) answer = lab_read_answer(lab, problem->variant, WANT_SQUARE);

    lab_record *record = mat_new_record(lab, problem);
    mat_make_inputs(lab, problem);
    mat_reference reference;
    if (!mat_reference_compute(problem, lab->seed, &reference, &error))
        die(error.status, "%s", error.message);
    mat_reference_describe(&reference, record);
    mat_save_inputs(lab, problem);

    if (lab->verifying) {
        record_add_run(record, "verify", flag_text(&lab->flags, "verify"))->verdict =
            check_answer(&reference, answer);
        lab_save_result(lab, record, "The file's D", &answer);
        free(answer.data);
    } else {
        mat_job job = mat_job_open(lab, problem, &reference, tile);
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
