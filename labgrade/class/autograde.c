/* What runs inside Gradescope. A fault of the machine writes no results.json, so that Gradescope
 * reports a failed autograder and gives no score. */
#include <jansson.h>
#include <math.h>
#include <unistd.h>

#include "../command.h"
#include "../scratch.h"
#include "grading.h"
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

static void put_results(FILE *out, const submission *work) {
    fprintf(out, "{\"score\": %s, \"visibility\": \"visible\", \"output_format\": \"text\"",
            format_points(work->file && !isnan(work->points) ? work->points : 0));
    put_json_member(
        out, "output",
        work->file
            ? textf("Checked %s. Your task is %s.", work->file->name, describe_task(&work->task))
            : "Hand in solution.cu, or a result file. There is neither among your files.");
    fputs(", \"tests\": [", out);
    for (int i = 0, written = 0; i < STAGE_SPEED; i++) {
        const stage *part = &work->result.stages[i];
        if (!part->summary && !(work->stage_most[i] > 0)) continue;
        fprintf(out,
                "%s\n{\"name\": \"%s\", \"score\": %s, \"max_score\": %s, \"status\": \"%s\", "
                "\"visibility\": \"visible\", \"output_format\": \"text\"",
                written++ ? "," : "", stage_names[i], format_points(work->stage_points[i]),
                format_points(work->stage_most[i]),
                part->state == PASSED && work->stage_points[i] == work->stage_most[i] ? "passed"
                                                                                      : "failed");
        put_json_member(out, "output",
                        textf("%s\n%s", part->summary ? part->summary : "not run",
                              part->detail ? part->detail : ""));
        fputc('}', out);
    }
    fputs("]}\n", out);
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
    FILE *out = outfile_open(textf("%s/results/results.json", root));
    put_results(out, &work);
    outfile_close(out);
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
