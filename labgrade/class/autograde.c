/* What runs inside Gradescope. A fault of the machine writes no results.json, so that Gradescope
 * reports a failed autograder and gives no score. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../check/files.h"
#include "../command.h"
#include "../scratch.h"
#include "attempts.h"
#include "json.h"
#include "outfile.h"

/* In a group, the first member that the course knows decides the task. NULL if it knows none. */
static const student *find_submitter(const course *class, const json_t *metadata) {
    const json_t *users = json_object_get(metadata, "users");
    for (size_t i = 0; i < json_array_size(users); i++)
        for (const char *const *key = WORDS("email", "sid", "name"); *key; key++) {
            const char *value = text_of(json_array_get(users, i), *key);
            if (value && match_anything(class, value).who) return match_anything(class, value).who;
        }
    return NULL;
}

/* A handout's solution.cu names its variant in its first line. */
static int variant_named_in(const submission *work) {
    const graded_lab *lab = work->task.lab;
    const char *text = work->attempt_count ? read_source(work->attempts->handed.files->path) : NULL,
               *word = text ? strcasestr(text, "variant ") : NULL;
    long named = word ? strtol(word + strlen("variant "), NULL, 10) : 0;
    return named >= lab->first_variant && named <= lab->last_variant ? (int)named
                                                                     : lab->first_variant;
}

static void append_test(json_t *tests, const char *name, double points, double most,
                        bool has_passed, const char *output) {
    append_json(tests, pack_json("{ss so* so* ss ss ss ss}", "name", name, "score",
                                 isnan(points) ? NULL : points_json(points), "max_score",
                                 isnan(points) ? NULL : points_json(most), "status",
                                 has_passed ? "passed" : "failed", "visibility", "visible",
                                 "output_format", "text", "output", output));
}

static json_t *tests_json(const attempt *tried, bool has_score) {
    json_t *tests = pack_json("[]");
    for (int i = 0; tried && i < STAGE_SPEED; i++) {
        const stage *part = &tried->result.stages[i];
        if (!part->summary && !(tried->stage_most[i] > 0)) continue;
        const char *reason = tried->stage_reasons[i];
        append_test(tests, stage_names[i],
                    !has_score || isnan(tried->points) ? NAN : tried->stage_points[i],
                    tried->stage_most[i], part->state == PASSED,
                    textf("%s\n%s%s", part->summary ? part->summary : "not run",
                          reason ? textf("Points: %s.\n", reason) : "",
                          part->detail ? part->detail : ""));
    }
    return tests;
}

static const char *describe_work(const grading *run, const submission *work) {
    const attempt *tried = work->counted;
    if (!tried) return "Hand in solution.cu, or a result file. Neither was found.";
    const char *text =
        textf("Checked %s. Your task is %s.", tried->name, describe_task(&work->task));
    if (tried->late.penalty > 0)
        text = textf("%s\nIt earns %s points, and is %s, so %g%% is taken off.", text,
                     format_points(tried->earned), tried->late.words, tried->late.penalty);
    if (work->is_pending)
        text = textf("%s\nIt is left for the instructor: %s.", text, work->summary);
    return textf("%s\n%s %s", text, describe_grade(run, work), work->by_hand.comment);
}

static const char stranger_words[] =
    "You are not on the course's roster, so this is a test. It takes the variant that your file "
    "names, as in \"variant 7\", or else the first. That may not be your task, so a score is "
    "recorded only if it passes. If you are a student, tell your instructor.\n";

/* Who handed in no work sees that at once, and can hand in again. A refused file may be work. */
static json_t *results_json(const grading *run, const submission *work, bool is_stranger) {
    double points = !work->counted && work->is_pending && !run->stray_count ? 0 : work->points;
    if (is_stranger && work->status != STATUS_PASSED) points = NAN;
    const char *said = is_stranger ? stranger_words : "";
    EACH_STRAY(file, run)
    said = textf("%s%s was refused, because %s.\n", said, file->name, file->reason);
    return pack_json("{so* ss ss ss so}", "score", isnan(points) ? NULL : points_json(points),
                     "visibility", "visible", "output_format", "text", "output",
                     textf("%s%s", said, describe_work(run, work)), "tests",
                     tests_json(work->counted, !isnan(points)));
}

static void check_files(grading *run, submission *work, const char *root, bool is_stranger) {
    entry_list files = {.scratch = run->setup.scratch, .apart = &run->setup.box.hidden};
    list_entries(textf("%s/submission", root), &files);
    owned_files owned = {0};
    for (size_t i = 0; i < files.count; i++) {
        const entry *file = &files.entries[i];
        if (file->refusal) add_stray(run, (stray){file->name, file->refusal, .is_refused = true});
        else add_owned_file(&owned, (owned_file){file, file->name, .is_from_platform = true});
    }
    take_files(run, work, owned);
    if (is_stranger) work->task.variant = variant_named_in(work);
    EACH_ATTEMPT(tried, work)
    tried->result = check_submission(&work->task, &run->setup,
                                     (handed_files){tried->handed.files, tried->handed.count});
    order_attempts(work);
}

static int run_autograde(const command_line *line) {
    static grading run;
    const char *root = full_path(line->operands[1], EXIT_BAD_INPUT),
               *source = textf("%s/source", root);
    const json_t *metadata = read_json(textf("%s/submission_metadata.json", root));
    submission work = {&(student){.handle = "submitter"}, read_task(line),
                       .by_hand = {NAN, .comment = ""}, .platform_points = NAN};
    run.lab = work.task.lab, run.rules = read_rubric(source, run.lab);
    work.task.source_flags = run.rules.source_flags,
    work.task.result_flags = run.rules.result_flags;
    bool is_stranger = false;
    if (is_course(source)) {
        course class = load_course(source);
        run = begin_grading(&class, run.lab, NULL, &line->flags);
        const student *who = find_submitter(&class, metadata);
        if (who) work = run.submissions[who - class.students];
        is_stranger = !who;
    }
    if (geteuid() != 0)
        die(EXIT_CANNOT, "the autograder must start as root, to run a submission as another user.");
    run.rules.counts_best = false; /* Gradescope chooses among submissions */
    run.setup = (check_setup){.box.user = "nobody",
                              .seconds = run.rules.seconds,
                              .memory_mib = run.rules.memory,
                              .scratch = make_scratch(NULL)};
    run.output = run.setup.scratch;
    check_files(&run, &work, root, is_stranger);

    moment created = {0};
    if (text_of(metadata, "created_at") && !is_stranger &&
        !read_moment(text_of(metadata, "created_at"), NULL, &created))
        EACH_ATTEMPT(tried, &work) tried->submitted = created.seconds;
    give_grade(&run, &work);
    write_json(textf("%s/results/results.json", root), results_json(&run, &work, is_stranger));
    outfile_commit();
    return EXIT_AGREES;
}

const command autograde_command = {"autograde",
                                   "LAB ROOT",
                                   "grade one submission inside Gradescope",
                                   2,
                                   2,
                                   false,
                                   {task_flags},
                                   "  (run_autograder runs this)\n",
                                   run_autograde};
