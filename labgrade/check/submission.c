#include "../plan.h"
#include "result_file.h"
#include "source.h"

static const double DOUBT_OF_A_REVIEW = 0.7;

outcome check_submission(const lab_task *task, const check_setup *setup, handed_files handed) {
    outcome result = is_source(handed.files->name) ? check_source(task, setup, handed)
                                                   : check_result_file(task, setup, handed);
    const char *review = plan_for(task->lab, task->variant).review;
    if (review && outcome_passed(&result)) add_flag(&result, DOUBT_OF_A_REVIEW, review);
    if (result.needs_gpu || result.needs_person || outcome_passed(&result)) result.mistake = NULL;
    else if (!result.mistake) result.mistake = "wrong values";
    return result;
}
