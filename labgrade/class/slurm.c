#include "slurm.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../command.h"
#include "../scratch.h"
#include "outfile.h"
#include "pool.h"
#include "whole_file.h"

enum {
    USUAL_PARTS = 20,
    LOOK_US = 200000,
    FIRST_ASKING_MS = 2000,
    LAST_ASKING_MS = 30000,
    MOST_REFUSALS = 10
};

/* The plan that the nodes read, as Jansson packs and unpacks it. */
#define PLAN_LAYOUT "[sbbiffssoo]"
#define JOB_LAYOUT "[iIssos]"

static void write_plan(const char *path, const grading *run, const grading_job *jobs, size_t count,
                       const char *logs) {
    const check_setup *setup = &run->setup;
    json_t *list = pack_json("[]");
    for (const grading_job *job = jobs; job < jobs + count; job++) {
        json_t *files = pack_json("[]");
        for (size_t i = 0; i < job->handed.count; i++)
            append_json(files,
                        pack_json("[ss]", job->handed.files[i].path, job->handed.files[i].name));
        append_json(list,
                    pack_json(JOB_LAYOUT, job->task.variant, (json_int_t)job->task.seed,
                              job->task.source_flags, job->task.result_flags, files, job->store));
    }
    write_json(path, pack_json(PLAN_LAYOUT, lab_address(run->lab), run->wants_gpu,
                               setup->box.uses_bubblewrap, setup->device, setup->seconds,
                               setup->memory_mib, setup->scratch, logs,
                               words_json(&setup->box.hidden), list));
    outfile_commit();
}

typedef struct {
    check_setup setup;
    grading_job *jobs;
} part;

static void run_job(size_t job, void *context) {
    const part *own = context;
    grade_into_store(&own->jobs[job], own->setup);
}

static grading_job read_job(const graded_lab *lab, json_t *packed) {
    grading_job job = {.task.lab = lab};
    json_int_t seed = 0;
    json_t *files = NULL;
    json_unpack(packed, JOB_LAYOUT, &job.task.variant, &seed, &job.task.source_flags,
                &job.task.result_flags, &files, &job.store);
    handed_file file;
    while (json_unpack(json_array_get(files, job.handed.count), "[ss]", &file.path, &file.name) ==
           0)
        add_file_to(&job.handed, file);
    if (!job.store || !job.handed.count)
        die(EXIT_CANNOT, "the plan is damaged, or is from another labgrade.");
    job.task.seed = (uint64_t)seed;
    return job;
}

static int run_part(const command_line *line) {
    json_t *plan = json_load_file(line->operands[0], 0, NULL), *hidden, *list;
    const char *lab, *logs;
    part own = {0};
    check_setup *setup = &own.setup;
    int wants_gpu, is_sandboxed;
    if (!plan || json_unpack(plan, PLAN_LAYOUT, &lab, &wants_gpu, &is_sandboxed, &setup->device,
                             &setup->seconds, &setup->memory_mib, &setup->scratch, &logs, &hidden,
                             &list) != 0)
        die(EXIT_CANNOT,
            "cannot read %s. The nodes must see the same files as the machine that sent the job.",
            line->operands[0]);
    size_t count = json_array_size(list);
    own.jobs = arena_keep(host_alloc(count + 1, sizeof *own.jobs));
    for (size_t i = 0; i < count; i++)
        own.jobs[i] = read_job(find_lab(lab), json_array_get(list, i));
    for (size_t i = 0; i < json_array_size(hidden); i++)
        words_add(&setup->box.hidden, json_string_value(json_array_get(hidden, i)));
    arena_keep(setup->box.hidden.words);

    setup->scratch = make_scratch(setup->scratch);
    const char *obstacle = (setup->box.uses_bubblewrap = is_sandboxed) ? sandbox_obstacle() : NULL;
    if (obstacle)
        die(EXIT_CANNOT, "on this node, %s. --no-sandbox would run the submissions without it.",
            obstacle);
    if (wants_gpu && !(setup->card = find_gpu(setup->device)).is_there)
        die(EXIT_CANNOT, "on this node, %s.", setup->card.why_not);
    run_pool(&(job_pool){"grading", count, 1, logs, run_job, &own},
             flag_whole(&line->flags, "first", 0, 0, count),
             flag_whole(&line->flags, "step", 1, 1, count + 1));
    json_decref(plan);
    return EXIT_AGREES;
}

static const flag_spec part_flags[] = {
    {"first", "I", "The first job"}, {"step", "N", "From each job to the next"}, {0}};
const command part_command = {"part", "PLAN",       "one task of grade --slurm",     1,       1,
                              false,  {part_flags}, "  (grade --slurm runs this)\n", run_part};

static process *run_tool(word_list command) {
    process_plan plan = {.command = command, .limits = {300, 0x1p32, 1 << 20}};
    words_add_all(&plan.environment, (const char *const *)environ);
    process *tool = process_start(plan);
    process_finish(tool);
    return tool;
}

static const char *job_number;
static pid_t sender;

/* Not through process_start, which would see the interruption and stop. */
static void cancel(void) {
    if (!job_number || getpid() != sender) return;
    pid_t child = fork();
    if (child == 0) execlp("scancel", "scancel", "--quiet", job_number, NULL), _exit(EXIT_CANNOT);
    if (child > 0) waitpid(child, NULL, 0);
}

static void submit(const grading *run, const char *plan, size_t parts, const char *logs,
                   const lab_flags *flags) {
    const char *script = textf("%s/part.sh", logs), *option;
    const char *text =
        textf("#!/bin/sh\nexec %s part %s --first \"$SLURM_ARRAY_TASK_ID\" --step %zu\n",
              shell_word(suite_path("bin/labgrade")), shell_word(plan), parts);
    write_whole(script, text, strlen(text));
    word_list command = {0};
    words_split(
        &command,
        textf("sbatch --parsable --job-name=labgrade --array=0-%zu --output=slurm-%%a.out%s",
              parts - 1, run->wants_gpu ? " --gres=gpu:1" : ""));
    words_add(&command, textf("--chdir=%s", logs));
    for (int n = 0; (option = flag_nth(flags, "sbatch", n)); n++) words_add(&command, option);
    words_add(&command, script);
    process *sbatch = run_tool(command);
    const char *said = process_output(sbatch), *last = said;
    for (const char *end; (end = strchr(last, '\n')) && end[1];) last = end + 1;
    int digits = (int)strspn(last, "0123456789");
    if (sbatch->status != 0 || !digits) die(EXIT_CANNOT, "sbatch did not take the job:\n%s", said);
    job_number = textf("%.*s", digits, last);
    sender = getpid();
    atexit(cancel);
    notice("sent job %s to Slurm, in %zu part%s.", job_number, parts, parts == 1 ? "" : "s");
}

/* A controller that does not answer says nothing about the job. */
static bool is_queued(void) {
    static int refusals;
    word_list command = {0};
    words_split(&command, textf("squeue --noheader --all --format=%%F --user=%u", getuid()));
    process *squeue = run_tool(command);
    refusals = squeue->status == 0 ? 0 : refusals + 1;
    if (refusals) return refusals < MOST_REFUSALS;
    return strstr(textf("\n%s", process_output(squeue)), textf("\n%s\n", job_number));
}

static const char *last_words(const char *logs) {
    for (size_t i = 0, size; exists(textf("%s/slurm-%zu.out", logs, i)); i++) {
        const char *text = arena_keep(read_whole(textf("%s/slurm-%zu.out", logs, i), &size));
        if (size)
            return printable(textf("%.*s", (int)(size > 400 ? 400 : size - 1),
                                   text + (size > 400 ? size - 401 : 0)));
    }
    return NULL;
}

const char *grade_on_slurm(const grading *run, const grading_job *jobs, size_t count,
                           const char *logs, const lab_flags *flags) {
    if (!find_program("sbatch")) die(EXIT_CANNOT, "--slurm needs sbatch on the PATH.");
    size_t parts = flag_text(flags, "jobs") ? (size_t)run->jobs : USUAL_PARTS, done = 0;
    const char *plan = textf("%s/plan.json", logs);
    write_plan(plan, run, jobs, count, logs);
    submit(run, plan, parts < count ? parts : count, logs, flags);
    bool *is_done = arena_keep(host_alloc(count, sizeof *is_done));
    for (double pause_ms = FIRST_ASKING_MS, asked_ms = host_clock_ms(); done < count;) {
        usleep(LOOK_US);
        stop_if_interrupted();
        for (size_t i = 0; i < count; i++)
            if (!is_done[i] && exists(jobs[i].store)) is_done[i] = true, done++;
        show_progress("grading on Slurm", done, count);
        if (host_clock_ms() - asked_ms < pause_ms) continue;
        if (!is_queued()) break;
        asked_ms = host_clock_ms();
        if (pause_ms < LAST_ASKING_MS) pause_ms *= 1.2;
    }
    show_progress("", count, count);
    job_number = NULL;
    return last_words(logs);
}
