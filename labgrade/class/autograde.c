/* What runs inside Gradescope. A fault of the machine writes no results.json, so that Gradescope
 * reports a failed autograder and gives no score. */
#include <math.h>
#include <unistd.h>

#include "../command.h"
#include "../scratch.h"
#include "grading.h"
#include "json.h"
#include "outfile.h"
#include "ranking.h"

enum { MOST_MEMORY_MIB = 512 }; /* of the container's 768 */

/* In a group, the first member that the course knows decides the task. */
static const student *find_submitter(const course *class, const char *root) {
    const char *path = textf("%s/submission_metadata.json", root), *name = "nobody";
    json_error_t error;
    json_t *metadata = json_load_file(path, 0, &error), *user;
    if (!metadata) die(EXIT_CANNOT, "%s: %s.", path, error.text);
    const student *who = NULL;
    size_t i;
    json_array_foreach(json_object_get(metadata, "users"), i, user) {
        for (const char *const *key = WORDS("email", "sid", "name"); *key && !who; key++) {
            const char *value = json_string_value(json_object_get(user, *key));
            if (value) who = match_anything(class, name = printable(value)).who;
        }
    }
    json_decref(metadata);
    if (!who)
        die(EXIT_BAD_INPUT,
            "%s is not one student of the course. Run labgrade assign and labgrade gradescope "
            "again.",
            name);
    return who;
}

static const entry *choose_file(const graded_lab *lab, const entry_list *files) {
    const entry *best = NULL;
    int highest = 0;
    for (const entry *file = files->entries; file < files->entries + files->count; file++) {
        int rank = file->path ? rank_file(lab, file, base_name(file->name)) : 0;
        if (rank > highest) best = file, highest = rank;
    }
    return best;
}

static json_t *results_json(const submission *work) {
    json_t *tests = pack_json("[]");
    for (int i = 0; i < STAGE_SPEED; i++) {
        const stage *part = &work->result.stages[i];
        if (!part->summary && !(work->stage_most[i] > 0)) continue;
        bool has_passed = part->state == PASSED && work->stage_points[i] == work->stage_most[i];
        append_json(tests, pack_json("{ss so so ss ss ss ss}", "name", stage_names[i], "score",
                                     points_json(work->stage_points[i]), "max_score",
                                     points_json(work->stage_most[i]), "status",
                                     has_passed ? "passed" : "failed", "visibility", "visible",
                                     "output_format", "text", "output",
                                     textf("%s\n%s", part->summary ? part->summary : "not run",
                                           part->detail ? part->detail : "")));
    }
    return pack_json(
        "{so ss ss ss so}", "score",
        points_json(work->file && !isnan(work->points) ? work->points : 0), "visibility", "visible",
        "output_format", "text", "output",
        work->file
            ? textf("Checked %s. Your task is %s.", work->file->name, describe_task(&work->task))
            : "Hand in solution.cu, or a result file. There is neither among your files.",
        "tests", tests);
}

static int run_autograde(const command_line *line) {
    const char *root = full_path(line->operands[1], EXIT_BAD_INPUT),
               *source = textf("%s/source", root);
    submission work = {.task = read_task(line)};
    rubric rules = read_rubric(source, work.task.lab);
    work.task.source_flags = rules.source_flags, work.task.result_flags = rules.result_flags;
    if (is_course(source)) {
        course class = load_course(source);
        work.task = task_of(find_submitter(&class, root), work.task.lab, &rules);
    }
    if (geteuid() != 0)
        die(EXIT_CANNOT, "the autograder must start as root, to run a submission as another user.");
    check_setup setup = {.box.user = "nobody",
                         .seconds = rules.seconds,
                         .memory_mib = fmin(rules.memory, MOST_MEMORY_MIB),
                         .scratch = make_scratch(NULL)};

    entry_list files = {.scratch = setup.scratch, .apart = &setup.box.hidden};
    list_entries(textf("%s/submission", root), &files);
    if ((work.file = choose_file(work.task.lab, &files))) {
        const char *name = base_name(work.file->name);
        work.result = check_submission(&work.task, &setup,
                                       (handed_files){&(handed_file){work.file->path, name}, 1});
        work.result.needs_gpu = false; /* the student sees why, and can hand in again */
    }
    give_points(&rules, &work);
    write_json(textf("%s/results/results.json", root), results_json(&work));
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
