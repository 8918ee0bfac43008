/* From an outcome to points, by the rubric. */
#include <math.h>
#include <string.h>

#include "grading.h"

const char *const status_names[STATUSES] = {"passed", "failed", "missing", "ungraded"};

const char *format_points(double points) {
    return isnan(points) ? "" : textf("%.10g", round(100 * points) / 100);
}

static double speed_share(const rubric *rules, const outcome *result) {
    if (result->stages[STAGE_SPEED].state != PASSED || rules->speed == 0) return 0;
    const char *names = "";
    for (int i = 0; i < result->rung_count; i++) {
        if (strcmp(result->rungs[i].name, rules->speed_rung) == 0)
            return fmin(1, rules->speed_slack * result->rungs[i].ms / result->ms);
        names = textf("%s %s", names, result->rungs[i].name);
    }
    die(EXIT_BAD_INPUT, "the rubric's speed_rung is '%s', but the rungs that were timed are:%s.",
        format_excerpt(rules->speed_rung).text, names);
}

void give_points(const rubric *rules, submission *work) {
    const outcome *result = &work->result;
    if (work->file && !work->why_ungraded && result->needs_gpu)
        work->why_ungraded = "it uses a part of CUDA that the emulator lacks";
    if (work->why_ungraded || !work->file) {
        work->status = work->why_ungraded ? STATUS_UNGRADED : STATUS_MISSING;
        work->points = work->why_ungraded || work->was_graded_before ? NAN : rules->missing;
        return;
    }
    double *most = work->stage_most, *earned = work->stage_points;
    double scale = result->was_on_gpu ? 1 : full_points(rules) / (rules->correct + rules->checker);
    most[STAGE_RESULTS] = result->is_source ? scale * rules->correct : rules->result_file;
    most[STAGE_CHECKER] = result->is_source ? scale * rules->checker : 0;
    most[STAGE_SPEED] = result->was_on_gpu ? rules->speed : 0;
    if (result->stages[STAGE_RESULTS].state == PASSED) earned[STAGE_RESULTS] = most[STAGE_RESULTS];
    if (outcome_passed(result)) {
        earned[STAGE_CHECKER] = most[STAGE_CHECKER];
        earned[STAGE_SPEED] = most[STAGE_SPEED] * speed_share(rules, result);
    }
    work->status = outcome_passed(result) ? STATUS_PASSED : STATUS_FAILED;
    work->points = (earned[STAGE_RESULTS] + earned[STAGE_CHECKER] + earned[STAGE_SPEED]) *
                   (work->is_late ? 1 - rules->late_penalty / 100 : 1);
}

const char *verdict_line(const submission *work) {
    if (work->why_ungraded) return work->why_ungraded;
    if (work->file) {
        const stage *deciding = deciding_stage(&work->result);
        return deciding == &work->result.stages[STAGE_CHECKER]
                   ? textf("checker: %s", deciding->summary)
                   : deciding->summary;
    }
    return work->others.count        ? "no .cu or result file among the files"
           : work->was_graded_before ? "nothing now, though an earlier run had a file"
                                     : "nothing was handed in";
}

class_counts count_submissions(const grading *run) {
    class_counts counts = {0};
    EACH_SUBMISSION(work, run) {
        if (!is_shown(work)) continue;
        counts.all++;
        counts.with[work->status]++;
        counts.late += work->is_late;
        counts.duplicate += work->duplicates.count > 0;
        counts.flagged += work->flags.count > 0;
    }
    return counts;
}
