/* From a student's attempts to a grade: by hand, or else from the platform, or else by the rubric.
 */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "grading.h"

const char *format_points(double points) {
    return isnan(points) ? "" : textf("%.10g", round(100 * points) / 100);
}

const char *first_line(const char *text) { return textf("%.*s", (int)strcspn(text, "\n"), text); }

const char *describe_grade(const grading *run, const submission *work) {
    if (work->status == STATUS_EXCUSED) return "Excused.";
    if (isnan(work->points))
        return work->is_pending ? "There is no grade yet." : "There is no grade.";
    return textf(
        "%s of %s points%s.", format_points(work->points), format_points(full_points(&run->rules)),
        is_set_by_hand(work) || !isnan(work->platform_points) ? ", set by the instructor" : "");
}

/* Above 0 if `a` is known to have been handed in after `b`, and 0 if nothing is known. A file's own
 * time does not tell: it may be that of the download. */
static long long known_order(const attempt *a, const attempt *b) {
    if ((a->mark == DECLARED_LATE) != (b->mark == DECLARED_LATE))
        return a->mark == DECLARED_LATE ? 1 : -1;
    if (a->attachment && b->attachment && a->attachment != b->attachment)
        return a->attachment - b->attachment;
    return a->submitted && b->submitted ? a->submitted - b->submitted : 0;
}

/* Which kind of file a student means to be graded. Whether its values are right never counts. */
enum { OTHER_NUMBERS, PROGRAM, RESULT, SOLUTION };
static int standing(const attempt *tried) {
    if (is_source(tried->name))
        return tried->has_solve || outcome_passed(&tried->result) ? SOLUTION : PROGRAM;
    bool fits = tried->result.has_shape || outcome_passed(&tried->result);
    return fits || !has_outcome(tried) ? RESULT : OTHER_NUMBERS;
}

/* Notes or a helper that come later are no new version of the work. A result may be one, of a
 * source that has failed. */
static bool replaces(const attempt *newer, const attempt *older) {
    return standing(newer) >= standing(older) || strcmp(newer->name, older->name) == 0 ||
           (standing(newer) == RESULT && !outcome_passed(&older->result));
}

static bool supersedes(const attempt *a, const attempt *b) {
    long long order = known_order(a, b);
    if (a->is_kept != b->is_kept)
        return (order ? order > 0 : b->is_kept) ? replaces(a, b) : !replaces(b, a);
    if (a->is_kept) return false; /* they were kept in order */
    if (standing(a) != standing(b)) return standing(a) > standing(b);
    if (order) return order > 0;
    return a->file_time != b->file_time ? a->file_time > b->file_time : a->batch > b->batch;
}

void order_attempts(submission *work) {
    for (size_t i = 1; i < work->attempt_count; i++)
        for (attempt *at = &work->attempts[i]; at > work->attempts && supersedes(at, at - 1);
             at--) {
            attempt moved = *at;
            *at = at[-1], at[-1] = moved;
        }
    const attempt *first = work->attempts;
    EACH_ATTEMPT(tried, work) {
        if (first->is_kept && !tried->is_kept && !replaces(tried, first))
            words_add(&work->unused, tried->name);
    }
}

static void give_speed_points(const rubric *rules, attempt *tried) {
    const outcome *result = &tried->result;
    tried->stage_most[STAGE_SPEED] = rules->speed;
    if (result->stages[STAGE_SPEED].state != PASSED || rules->speed == 0) return;
    const char *names = "";
    for (const rung_time *rung = result->rungs; rung < result->rungs + result->rung_count; rung++) {
        names = textf("%s %s", names, rung->name);
        if (strcmp(rung->name, rules->speed_rung) != 0) continue;
        double allowed = rules->speed_slack * rung->ms;
        tried->stage_points[STAGE_SPEED] = rules->speed * fmin(1, allowed / result->ms);
        tried->stage_reasons[STAGE_SPEED] =
            textf("it took %s ms, and full points are for up to %s ms",
                  format_figure(result->ms).text, format_figure(allowed).text);
        return;
    }
    die(EXIT_BAD_INPUT, "the rubric's speed_rung is '%s', but the rungs that were timed are:%s.",
        format_excerpt(rules->speed_rung).text, names);
}

static void weigh(const rubric *rules, attempt *tried) {
    const outcome *result = &tried->result;
    score total = score_outcome(result, rubric_weights(rules));
    tried->earned = NAN;
    if (!has_outcome(tried) || isnan(total.share)) return;
    double most = !result->is_source   ? rules->result_file
                  : result->was_on_gpu ? rules->correct + rules->checker
                                       : full_points(rules);
    for (int i = 0; i < STAGES; i++) {
        tried->stage_points[i] = most * total.parts[i].earned;
        tried->stage_most[i] = most * total.parts[i].most;
        tried->stage_reasons[i] = total.parts[i].reason;
    }
    if (result->is_source && result->was_on_gpu) give_speed_points(rules, tried);
    tried->earned = most * total.share + tried->stage_points[STAGE_SPEED];
}

/* The best is not known while the machine has failed on one of them. */
static attempt *choose_attempt(const rubric *rules, submission *work) {
    attempt *chosen = work->attempt_count ? work->attempts : NULL;
    EACH_ATTEMPT(tried, work) {
        const override *by_hand = &work->by_hand;
        bool is_dated_by_hand = by_hand->submitted && tried == work->attempts;
        weigh(rules, tried);
        tried->late = is_dated_by_hand
                          ? judge_lateness(rules, by_hand, by_hand->submitted, UNMARKED)
                          : judge_lateness(rules, by_hand, tried->submitted, tried->mark);
        tried->points = tried->earned * (1 - tried->late.penalty / 100);
        if (rules->counts_best && (!has_outcome(tried) || tried->points > chosen->points))
            chosen = tried;
    }
    return chosen;
}

static void grade_by_attempt(submission *work) {
    const attempt *tried = work->counted;
    const stage *stages = tried->result.stages, *deciding = deciding_stage(&tried->result);
    work->points = tried->points;
    work->is_pending = isnan(tried->points);
    work->status = work->is_pending                 ? STATUS_UNGRADED
                   : outcome_passed(&tried->result) ? STATUS_PASSED
                                                    : STATUS_FAILED;
    work->summary = !has_outcome(tried) ? tried->fault
                    : deciding > &stages[STAGE_RESULTS]
                        ? textf("%s: %s", stage_names[deciding - stages], deciding->summary)
                        : deciding->summary;
}

/* The rubric's points for missing work are given only where it is certain that nothing came. */
static void grade_without_attempt(const grading *run, submission *work) {
    const char *doubt = NULL;
    int64_t due = due_time(&run->rules, &work->by_hand);
    EACH_STRAY(file, run) {
        if (!file->owners.count)
            doubt = "nothing was found, but a file of unknown owner could be theirs";
    }
    if (due && (double)(time(NULL) - due) < MINUTE * (run->rules.grace + 1))
        doubt = textf("nothing yet, and it is due at %s", format_moment(due, run->rules.due.zone));
    if (work->was_graded_before) doubt = "nothing now, though an earlier run had a file";
    if (work->others.count) doubt = "no .cu or result file for this lab among the files";
    bool is_unseen = run->only_recalls && !work->is_recalled;
    if (is_unseen) doubt = "the lab has not been graded for this student";
    work->status = is_unseen ? STATUS_UNGRADED : STATUS_MISSING;
    EACH_STRAY(file, run) {
        if (!could_own(work, file)) continue;
        work->status = STATUS_UNGRADED;
        doubt = file->is_refused         ? textf("a file was refused, because %s", file->reason)
                : file->owners.count > 1 ? "a file could be theirs or another student's"
                                         : textf("a file was not graded, because %s", file->reason);
    }
    work->is_pending = doubt != NULL;
    work->points = doubt ? NAN : run->rules.missing;
    work->summary = doubt ? doubt : "nothing was handed in";
}

static void grade_by_a_person(submission *work, double points, bool is_excused) {
    if (isnan(points) && !is_excused) return;
    work->points = points;
    work->is_pending = false;
    if (is_excused) work->status = STATUS_EXCUSED;
    else if (work->status > STATUS_FAILED) work->status = STATUS_GRADED;
}

void give_grade(const grading *run, submission *work) {
    work->counted = choose_attempt(&run->rules, work);
    if (work->counted) grade_by_attempt(work);
    else grade_without_attempt(run, work);
    if (is_set_by_hand(work))
        grade_by_a_person(work, work->by_hand.points, work->by_hand.is_excused);
    else if (work->on_platform)
        grade_by_a_person(work, work->platform_points, strcasecmp(work->on_platform, "EX") == 0);
    else if (work->by_hand.is_accepted && work->status == STATUS_MISSING)
        work->points = run->rules.missing, work->is_pending = false;
}
