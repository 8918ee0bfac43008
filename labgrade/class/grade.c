/* labgrade grade: from a folder or an archive of submissions to a gradebook. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "../command.h"
#include "../scratch.h"
#include "collect.h"
#include "enrol.h"
#include "gradebook.h"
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
static const char *choose_output(const grading *run) {
    const char *output = run->output;
    for (const char *const *name =
             WORDS("index.html", "gradebook.csv", "worksheet.csv", "results.json", "junit.xml",
                   "feedback", "review.html", "similar", ".work");
         *name; name++)
        if (exists(textf("%s/%s", output, *name)) && !exists(textf("%s/.lock", output)))
            die(EXIT_BAD_INPUT,
                "%s/%s is not from labgrade, and would be replaced. Use another --output.", output,
                *name);
    make_folders(output);
    return output;
}

static void set_up_machine(grading *run, const command_line *line) {
    bool has_source = false;
    EACH_SUBMISSION(work, run)
    EACH_ATTEMPT(tried, work) has_source |= !tried->is_kept && is_source(tried->name);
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
static size_t run_attempts(grading *run, const lab_flags *flags) {
    size_t room = 1, count = 0;
    EACH_SUBMISSION(work, run) room += work->attempt_count;
    batch all = {run, arena_keep(host_alloc(room, sizeof *all.jobs))};
    attempt **waiting = arena_keep(host_alloc(room, sizeof(attempt *)));
    EACH_SUBMISSION(work, run) EACH_ATTEMPT(tried, work) {
        if (tried->is_kept) continue;
        stop_if_interrupted();
        tried->store = place_in_store(run, work, tried);
        if (!flag_text(flags, "regrade") && load_from_store(tried)) continue;
        remove(tried->store);
        all.jobs[count] = (grading_job){work->task, tried->handed, tried->store};
        waiting[count++] = tried;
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
            waiting[i]->fault = job_complaint(logs, i) ? job_complaint(logs, i) : silence;
    return count;
}

static void print_line(size_t count, const char *one, const char *many) {
    if (count) printf("  %zu %s\n", count, count == 1 ? one : many);
}

/* Returns how many files could not be graded, through a fault of the machine. */
static size_t print_summary(const grading *run, const char *output, size_t fresh, bool has_sheet) {
    class_counts counts = count_submissions(run);
    size_t files = 0, faults = 0, left_out = 0;
    EACH_SUBMISSION(work, run) {
        left_out += !work->who->has_left && !exported_grade(run, work, PLATFORM_PLAIN, 1);
        EACH_ATTEMPT(tried, work) {
            files += !tried->is_kept;
            if (!tried->is_kept && tried->fault && !faults++)
                notice("%s could not be graded: %s", work->who->handle, tried->fault);
        }
    }
    printf("%s: %zu passed, %zu failed, %zu missing, %zu ungraded. Checked %zu file%s; %zu had not "
           "changed.\n",
           run->lab->name, counts.with[STATUS_PASSED], counts.with[STATUS_FAILED],
           counts.with[STATUS_MISSING], counts.with[STATUS_UNGRADED], fresh, fresh == 1 ? "" : "s",
           files - fresh);
    print_line(counts.with[STATUS_GRADED], "is graded by hand", "are graded by hand");
    print_line(counts.with[STATUS_EXCUSED], "is excused", "are excused");
    print_line(counts.kept, "keeps the work of an earlier run", "keep the work of an earlier run");
    print_line(counts.unmatched, "file matches no one student", "files match no one student");
    print_line(counts.refused, "file was refused", "files were refused");
    print_line(counts.flagged, "student is flagged", "students are flagged");
    print_line(counts.duplicate, "student has several files", "students have several files");
    print_line(counts.late, "is late", "are late");
    print_line(left_out, "is left out of the import, so that the platform keeps what it has",
               "are left out of the import, so that the platform keeps what it has");
    for (size_t i = 0; i < run->notes.count; i++) notice("%s", run->notes.words[i]);
    if (!has_sheet && exists(textf("%s/worksheet.csv", output)))
        notice("%s/worksheet.csv is from an earlier run. Give --worksheet to renew it.", output);
    size_t matters = counts.to_review + run->stray_count;
    if (matters) printf("%s/review.html has %zu for you to look at.\n", output, matters);
    printf("Read %s/index.html, then import %s/%s.csv.\n", output, output,
           has_sheet ? "worksheet" : "gradebook");
    return faults;
}

/* Calls `use` on each folder, archive or file that the command names. */
static void each_source(const command_line *line, void (*use)(const char *, bool, void *),
                        void *context) {
    const char *late;
    for (size_t i = 1; line->operands[i]; i++) use(line->operands[i], false, context);
    for (int n = 0; (late = flag_nth(&line->flags, "late", n)); n++) use(late, true, context);
}

static void hide_source(const char *path, bool is_late, void *hidden) {
    (void)is_late;
    words_add(hidden, full_path(path, EXIT_BAD_INPUT));
}

static void list_source(const char *path, bool is_late, void *context) {
    entry_list *files = context;
    size_t before = files->count;
    list_entries(path, files);
    for (size_t i = before; i < files->count; i++) files->entries[i].is_late = is_late;
}

static void gather(grading *run, const command_line *line, const worksheet *sheet) {
    const lab_flags *flags = &line->flags;
    if (!flag_text(flags, "forget")) recall_grading(run);
    entry_list files = {.scratch = run->setup.scratch,
                        .apart = &run->setup.box.hidden,
                        .encoding = flag_text(flags, "encoding")};
    each_source(line, list_source, &files);
    if (files.count == 0 && line->operands[1])
        die(EXIT_BAD_INPUT, "there is no file in %s.", printable(line->operands[1]));
    if (flag_text(flags, "forget")) EACH_SUBMISSION(work, run) forget_outcomes(run, work);
    collect_submissions(run, &files, sheet, flags);
    date_attempts(run, sheet, flags);
}

static void note_the_platform(grading *run, const exchange *with, platform format) {
    double full = full_points(&run->rules);
    if (format != PLATFORM_CANVAS) return;
    if (with->column.most != full)
        words_add(&run->notes,
                  textf("Canvas has %g Points Possible for %s, so the import is scaled from %g.",
                        with->column.most, with->column.title, full));
    else if (!with->column.is_known && strchr(run->rules.column, '('))
        words_add(&run->notes,
                  textf("The last roster has no column '%s', so its Points Possible and its "
                        "grades are not known. Run labgrade assign on a new export.",
                        run->rules.column));
}

static int run_grade(const command_line *line) {
    static grading run;
    const lab_flags *flags = &line->flags;
    const graded_lab *lab = find_lab_of(course_folder(flags), line->operands[0]);
    course class = load_course_with(course_folder(flags), lab);
    run = begin_grading(&class, lab, flag_text(flags, "output"), flags);
    platform format = read_format(&class, flags);
    run.jobs = (int)flag_whole(flags, "jobs", (uint64_t)count_cores(), 1, 1000);
    const char *sheet_path = flag_text(flags, "worksheet");
    const worksheet *sheet = sheet_path ? read_worksheet(sheet_path, &class, flags) : NULL;
    if (flag_text(flags, "sbatch") && !flag_text(flags, "slurm"))
        die(EXIT_BAD_INPUT, "--sbatch needs --slurm.");
    bool has_files = line->operands[1] || flag_text(flags, "late");
    if (!has_files &&
        (!exists(results_path(&run)) || flag_text(flags, "forget") || flag_text(flags, "regrade")))
        die(EXIT_BAD_INPUT,
            "name the submissions: a folder, an archive or files. See labgrade grade --help.");

    word_list *hidden = &run.setup.box.hidden;
    words_add(hidden, full_path(class.folder, EXIT_BAD_INPUT));
    each_source(line, hide_source, hidden);
    const char *output = choose_output(&run);
    words_add(hidden, run.output = full_path(output, EXIT_CANNOT));
    run.setup.scratch = claim_output(run.output);
    run.suite = hash_suite(lab);
    exchange with = begin_exchange(&run, sheet);
    gather(&run, line, sheet);
    set_up_machine(&run, line);
    size_t fresh = run_attempts(&run, flags);

    EACH_SUBMISSION(work, &run) order_attempts(work);
    give_grades(&run, &with, flag_text(flags, "overwrite"));
    find_copied_results(&run);
    find_copied_sources(&run);
    find_concerns(&run);
    note_the_platform(&run, &with, format);

    start_overrides(class.folder);
    write_records(&run);
    write_feedback(&run);
    write_review(&run);
    write_overview(&run);
    write_gradebook(&run, &with, format, sheet);
    end_exchange(&run, &with);
    outfile_commit();
    return print_summary(&run, output, fresh, sheet) ? EXIT_CANNOT : EXIT_AGREES;
}

static const flag_spec grade_flags[] = {
    {"course", "DIR", "The course folder (default course)"},
    {"output", "DIR", "Where the grades go (default COURSE/grades/LAB)"},
    {"format", "canvas|moodle|github|plain", "Of the gradebook (default: that of the roster)"},
    {"worksheet", "FILE",
     "Moodle's offline grading worksheet, to fill in. It also tells namesakes apart, and when each "
     "handed in"},
    {"times", "FILE", "A table of students and the times at which they handed in"},
    {"overwrite", NULL, "Replace grades on the platform that labgrade did not give"},
    {"late", "PATH", "More submissions, which count as late and as the newest. May be repeated"},
    {"match", "TEXT=STUDENT",
     "Give unmatched files whose path holds TEXT, or the file whose path is TEXT, to this handle, "
     "ID or address, or to nobody. It is remembered. May be repeated"},
    {"jobs", "N", "How many at once (default: one a core; under --slurm, 20 parts)"},
    {"regrade", NULL, "Also check the files that have not changed"},
    {"forget", NULL, "Drop the files and the matches of earlier runs"},
    {"slurm", NULL, "Grade as a Slurm job array, on the emulator unless --backend is gpu"},
    {"sbatch", "OPTION", "One for sbatch, as in --sbatch=--partition=gpu. May be repeated"},
    {0}};

const command grade_command = {
    "grade",
    "LAB [SUBMISSIONS...]",
    "grade a folder of submissions, or a platform's zip",
    1,
    MOST_OPERANDS,
    false,
    {grade_flags, machine_flags, table_flags},
    "  labgrade grade lab4_tiled submissions.zip\n"
    "  labgrade grade lab4_tiled        (again, with new points or overrides.csv)\n"
    "  labgrade grade lab4_tiled moodle.zip --worksheet Grades.csv\n"
    "  labgrade grade lab4_tiled submissions.zip --late mailed/ --match 'my lab.cu=doe-jane'\n"
    "  labgrade grade lab4_tiled submissions.zip --slurm --backend gpu --sbatch=--time=30\n",
    run_grade};
