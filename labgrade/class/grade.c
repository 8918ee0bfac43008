/* labgrade grade: from a folder or an archive of submissions to a gradebook. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "../command.h"
#include "../scratch.h"
#include "outfile.h"
#include "pool.h"
#include "slurm.h"
#include "store.h"
#include "whole_file.h"

/* Also clears away what a killed run left. The lock is this process's alone, so it ends with it. */
static const char *claim_output(const char *output) {
    const char *work = textf("%s/.work", output), *path = textf("%s/.lock", output);
    int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(errno));
    if (fcntl(lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
        (errno == EACCES || errno == EAGAIN))
        die(EXIT_CANNOT, "another labgrade is grading into %s.", output);
    remove_tree(work);
    make_folders(work);
    make_folders(textf("%s/.outcomes", output));
    return make_scratch(work);
}

/* The files of an earlier run are replaced, so the folder must not be somebody's own. */
static const char *choose_output(const grading *run, const lab_flags *flags) {
    const char *output = flag_text(flags, "output");
    if (!output) output = textf("%s/grades/%s", run->class.folder, run->lab->name);
    for (const char *const *name = WORDS("index.html", "gradebook.csv", "worksheet.csv",
                                         "results.json", "junit.xml", "feedback", ".work");
         *name; name++)
        if (exists(textf("%s/%s", output, *name)) && !exists(textf("%s/.lock", output)))
            die(EXIT_BAD_INPUT,
                "%s/%s is not from labgrade, and would be replaced. Use another --output.", output,
                *name);
    make_folders(output);
    return output;
}

static bool has_identity(const course *class, field which) {
    for (size_t i = 0; i < class->count; i++)
        if (*class->students[i].field[which]) return true;
    return false;
}

static void set_up(grading *run, const command_line *line) {
    const lab_flags *flags = &line->flags;
    run->lab = find_lab(line->operands[0]);
    run->class = load_course(course_folder(flags));
    run->rules = read_rubric(run->class.folder, run->lab);
    run->format = flag_choice(flags, "format", platform_names, (int)run->class.from);
    if (run->format == PLATFORM_CANVAS && !has_identity(&run->class, FIELD_ID))
        die(EXIT_BAD_INPUT,
            "Canvas needs each student's ID. Run labgrade assign on its gradebook export first.");
    run->jobs = (int)flag_whole(flags, "jobs", (uint64_t)count_cores(), 1, 1000);
    if (flag_text(flags, "worksheet"))
        run->sheet = read_worksheet(flag_text(flags, "worksheet"), &run->class, flags);
    if (flag_text(flags, "sbatch") && !flag_text(flags, "slurm"))
        die(EXIT_BAD_INPUT, "--sbatch needs --slurm.");
}

static void set_up_machine(grading *run, const command_line *line, bool has_source) {
    bool is_local = !flag_text(&line->flags, "slurm");
    const char *backend = flag_text(&line->flags, "backend");
    check_setup setup = read_setup(line, has_source && is_local);
    run->wants_gpu = is_local ? setup.card.is_there : backend && strcmp(backend, "gpu") == 0;
    setup.seconds = run->rules.seconds;
    setup.memory_mib = run->rules.memory;
    setup.scratch = run->setup.scratch;
    setup.box.hidden = run->setup.box.hidden;
    setup.box.uses_bubblewrap &= has_source;
    run->setup = setup;
    const char *obstacle = is_local && setup.box.uses_bubblewrap ? sandbox_obstacle() : NULL;
    if (obstacle)
        die(EXIT_CANNOT,
            "there is no sandbox: %s.\nWithout one, submissions could read and change your files. "
            "--no-sandbox runs them all the same.",
            obstacle);
}

typedef struct {
    const grading *run;
    grading_job *jobs;
} batch;

static void run_job(size_t job, void *context) {
    const batch *all = context;
    grade_into_store(&all->jobs[job], all->run->setup);
}

/* Returns how many had to be run. */
static size_t grade_submissions(grading *run, const lab_flags *flags) {
    batch all = {run, arena_keep(host_alloc(run->class.count + 1, sizeof *all.jobs))};
    submission **waiting = arena_keep(host_alloc(run->class.count + 1, sizeof(submission *)));
    size_t count = 0;
    EACH_SUBMISSION(work, run) {
        work->was_graded_before = was_ever_graded(run, work->who);
        if (!work->file) continue;
        stop_if_interrupted();
        place_in_store(run, work);
        if (!flag_text(flags, "regrade") && load_from_store(work)) continue;
        remove(work->store);
        all.jobs[count] = (grading_job){work->task, is_source(work->file->name), work->file->path,
                                        work->own_name, work->store};
        waiting[count++] = work;
    }
    if (count == 0) return 0;
    check_task_flags(&all.jobs[0].task, run->setup.scratch);
    const char *logs = textf("%s/logs", run->setup.scratch), *silence = "its grading was cut short";
    make_folders(logs);
    if (flag_text(flags, "slurm")) {
        const char *said = grade_on_slurm(run, all.jobs, count, logs, flags);
        silence =
            textf("Slurm's job ended without grading it%s%s", said ? ": " : "", said ? said : "");
    } else {
        run_pool(&(job_pool){"grading", count, run->jobs, logs, run_job, &all}, 0, 1);
    }
    for (size_t i = 0; i < count; i++)
        if (!load_from_store(waiting[i]))
            waiting[i]->why_ungraded = job_complaint(logs, i) ? job_complaint(logs, i) : silence;
    return count;
}

static void print_line(size_t count, const char *one, const char *many) {
    if (count) printf("  %zu %s\n", count, count == 1 ? one : many);
}

/* Returns how many have no grade through a fault of the machine. */
static size_t print_summary(const grading *run, const char *output, size_t fresh) {
    class_counts counts = count_submissions(run);
    size_t files = 0, faults = 0;
    EACH_SUBMISSION(work, run) {
        files += work->file != NULL;
        if (work->file && !has_outcome(work) && !faults++)
            notice("%s has no grade: %s", work->who->handle, work->why_ungraded);
    }
    printf("%s: %zu passed, %zu failed, %zu missing, %zu ungraded. Checked %zu file%s; %zu had not "
           "changed.\n",
           run->lab->name, counts.with[STATUS_PASSED], counts.with[STATUS_FAILED],
           counts.with[STATUS_MISSING], counts.with[STATUS_UNGRADED], fresh, fresh == 1 ? "" : "s",
           files - fresh);
    print_line(run->unmatched_count, "file matches no one student", "files match no one student");
    print_line(run->refused_count, "file was refused", "files were refused");
    print_line(counts.flagged, "student is flagged", "students are flagged");
    print_line(counts.duplicate, "student has several files", "students have several files");
    print_line(counts.late, "is late", "are late");
    if (!run->sheet && exists(textf("%s/worksheet.csv", output)))
        notice("%s/worksheet.csv is from an earlier run. Give --worksheet to renew it.", output);
    printf("Read %s/index.html, then import %s/%s.csv.\n", output, output,
           run->sheet ? "worksheet" : "gradebook");
    return faults;
}

static int run_grade(const command_line *line) {
    static grading run;
    set_up(&run, line);
    word_list *hidden = &run.setup.box.hidden;
    words_add(hidden, full_path(run.class.folder, EXIT_BAD_INPUT));
    for (size_t i = 1; line->operands[i]; i++)
        words_add(hidden, full_path(line->operands[i], EXIT_BAD_INPUT));
    const char *late;
    for (int n = 0; (late = flag_nth(&line->flags, "late", n)); n++)
        words_add(hidden, full_path(late, EXIT_BAD_INPUT));
    const char *output = choose_output(&run, &line->flags);
    words_add(hidden, run.output = full_path(output, EXIT_CANNOT));
    run.setup.scratch = claim_output(run.output);
    run.suite = hash_suite(run.lab);

    entry_list files = {.scratch = run.setup.scratch, .apart = hidden};
    for (size_t i = 1; line->operands[i]; i++) list_entries(line->operands[i], &files);
    size_t on_time = files.count;
    for (int n = 0; (late = flag_nth(&line->flags, "late", n)); n++) list_entries(late, &files);
    for (size_t i = on_time; i < files.count; i++) files.entries[i].is_late = true;
    if (files.count == 0)
        die(EXIT_BAD_INPUT, "there is no file in %s.", printable(line->operands[1]));
    collect_submissions(&run, &files, &line->flags);
    bool has_source = false;
    EACH_SUBMISSION(work, &run) has_source |= work->file && is_source(work->file->name);
    set_up_machine(&run, line, has_source);

    size_t fresh = grade_submissions(&run, &line->flags);
    find_copies(&run);
    EACH_SUBMISSION(work, &run) {
        for (int i = 0; i < work->result.flag_count; i++)
            words_add(&work->flags, work->result.flags[i].text);
        give_points(&run.rules, work);
    }
    write_gradebook(&run);
    write_pages(&run);
    write_records(&run);
    outfile_commit();
    return print_summary(&run, output, fresh) ? EXIT_CANNOT : EXIT_AGREES;
}

static const flag_spec grade_flags[] = {
    {"course", "DIR", "The course folder (default course)"},
    {"output", "DIR", "Where the grades go (default COURSE/grades/LAB)"},
    {"format", "canvas|moodle|github|plain", "Of the gradebook (default: that of the roster)"},
    {"worksheet", "FILE",
     "Moodle's offline grading worksheet, to fill in. It also tells namesakes apart, and who was "
     "late"},
    {"late", "PATH", "More submissions, which count as late and as the newest. May be repeated"},
    {"match", "TEXT=STUDENT",
     "Give unmatched files whose path holds TEXT, or the file whose path is TEXT, to this handle, "
     "ID or address. May be repeated"},
    {"jobs", "N", "How many at once (default: one a core; under --slurm, 20 parts)"},
    {"regrade", NULL, "Also check the files that have not changed"},
    {"slurm", NULL, "Grade as a Slurm job array, on the emulator unless --backend is gpu"},
    {"sbatch", "OPTION", "One for sbatch, as in --sbatch=--partition=gpu. May be repeated"},
    {0}};

const command grade_command = {
    "grade",
    "LAB SUBMISSIONS...",
    "grade a folder of submissions, or a platform's zip",
    2,
    MOST_OPERANDS,
    false,
    {grade_flags, machine_flags, table_flags},
    "  labgrade grade lab4_tiled submissions.zip\n"
    "  labgrade grade lab4_tiled moodle.zip --worksheet Grades.csv\n"
    "  labgrade grade lab4_tiled submissions.zip --late mailed/ --match 'my lab.cu=doe-jane'\n"
    "  labgrade grade lab4_tiled submissions.zip --slurm --backend gpu --sbatch=--time=30\n",
    run_grade};
