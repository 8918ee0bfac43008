/* labgrade key: the right result files, with their inputs. */
#include "key.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../command.h"
#include "../scratch.h"
#include "enrol.h"
#include "outfile.h"
#include "pool.h"
#include "rubric.h"

const char *compute_answer(const lab_task *task, const char *const *flags) {
    process_plan plan = judge_plan(task, task->seed);
    words_split(&plan.command, task->lab->quick_verify);
    words_split(&plan.command, task->result_flags);
    words_add_all(&plan.command, WORDS("--kernel", task->lab->key_rung));
    words_add_all(&plan.command, flags);
    lab_answer answer = judge_run(plan);
    require_verdict(answer);
    if (answer.status != EXIT_AGREES)
        die(EXIT_CANNOT, "the lab's own kernel is wrong: %s", answer.message);
    return answer.json;
}

typedef struct {
    lab_task task;
    const char *folder;
} key_job;

typedef struct {
    key_job *jobs;
    size_t count;
    bool with_inputs;
} key_list;

static void write_key(size_t number, void *context) {
    const key_list *list = context;
    const key_job *job = &list->jobs[number];
    make_folders(job->folder);
    const char *json =
        compute_answer(&job->task, WORDS("--output", textf("%s/answer.npy", job->folder),
                                         "--output", textf("%s/answer.txt", job->folder),
                                         list->with_inputs ? "--save-input" : NULL,
                                         textf("%s/inputs", job->folder)));
    FILE *out = outfile_open(textf("%s/key.json", job->folder));
    fprintf(out, "%s\n", json);
    outfile_close(out);
    outfile_commit();
}

static key_list list_keys(const command_line *line, const char *output) {
    const graded_lab *lab = find_lab(line->operands[0]);
    const char *variant = flag_text(&line->flags, "variant");
    key_list list = {.with_inputs = flag_text(&line->flags, "inputs") && lab->has_inputs};
    if (flag_text(&line->flags, "course")) {
        flags_exclude(&line->flags, "course", "variant seed");
        if (line->lab_flags)
            notice("the flags after -- are not used: a course takes them from its rubric.");
        course class = load_course_with(course_folder(&line->flags), lab);
        rubric rules = read_rubric(class.folder, lab);
        list.jobs = arena_keep(host_alloc(class.count + 1, sizeof *list.jobs));
        for (const student *who = class.students; who < class.students + class.count; who++)
            if (!who->has_left)
                list.jobs[list.count++] =
                    (key_job){task_of(who, lab, &rules), textf("%s/%s", output, who->handle)};
        return list;
    }
    bool wants_all = variant && strcmp(variant, "all") == 0 && lab->first_variant != NO_VARIANT;
    command_line one = *line;
    for (int i = 0; wants_all && i < one.flags.count; i++)
        if (strcmp(one.flags.given[i].name, "variant") == 0)
            one.flags.given[i].value = textf("%d", lab->first_variant ? lab->first_variant : 1);
    list.jobs = arena_keep(host_alloc(COURSE_VARIANTS + 1, sizeof *list.jobs));
    for (lab_task task = read_task(&one);
         wants_all ? task.variant <= lab->last_variant : !list.count; task.variant++)
        list.jobs[list.count++] =
            (key_job){task, wants_all ? textf("%s/variant%d", output, task.variant) : output};
    return list;
}

static int run_key(const command_line *line) {
    const char *output = flag_text(&line->flags, "output");
    if (!output) output = "key";
    key_list list = list_keys(line, output);
    const char *logs = make_scratch(NULL);
    if (list.count) check_task_flags(&list.jobs[0].task, logs);
    run_pool(&(job_pool){"writing keys", list.count, count_cores(), logs, write_key, &list}, 0, 1);
    for (size_t i = 0; i < list.count; i++)
        if (job_complaint(logs, i) || !exists(textf("%s/key.json", list.jobs[i].folder)))
            die(EXIT_CANNOT, "%s: %s", list.jobs[i].folder,
                job_complaint(logs, i) ? job_complaint(logs, i) : "it was not written.");
    printf("Wrote %zu key%s under %s: answer.npy, answer.txt and key.json.\n", list.count,
           list.count == 1 ? "" : "s", output);
    return EXIT_AGREES;
}

static const flag_spec key_flags[] = {
    {"course", "DIR", "Write a key for each student of this course"},
    {"inputs", NULL, "Write the inputs too"},
    {"output", "DIR", "Where to write (default key)"},
    {0}};

const command key_command = {"key",
                             "LAB",
                             "write the answer key of a variant, of all, or of a course",
                             1,
                             1,
                             true,
                             {task_flags, key_flags},
                             "  labgrade key lab3_matmul --variant 7 --seed 123456789 --inputs\n"
                             "  labgrade key lab3_matmul --variant all\n"
                             "  labgrade key lab3_matmul --course course\n",
                             run_key};
