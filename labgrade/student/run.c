/* labgrade run: one problem, with its result, profile, picture, window or debugger. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../check/launches.h"
#include "outfile.h"
#include "session.h"

static const char *chosen_case(const session *own, const lab_flags *flags, const char *usual) {
    const char *text = flag_text(flags, "case") ? flag_text(flags, "case") : usual,
               *size = flag_text(flags, "size");
    return size ? with_flags(text, size_flags(own->source.task.lab, size)) : text;
}

static void require_built(const char *complaint) {
    if (!complaint) return;
    fputs(complaint, stdout);
    flush_stdout();
    exit(EXIT_WRONG);
}

static void print_part(const char *title, const char *text) {
    if (text && *text) printf("\n%s%s%s", title, text, text[strlen(text) - 1] == '\n' ? "" : "\n");
}

static int print_verdict(const session *own, const trial_result *ran, build_kind kind) {
    bool is_right = ran->verdict == TRIAL_RIGHT;
    print_part("It printed:\n", ran->printed);
    print_part("", ran->checker_text);
    print_part("", ran->detail);
    if (is_right && !ran->faults) return printf("\nRIGHT, on %s\n", ran->problem), EXIT_AGREES;
    const char *what = is_right ? "the checker found a fault" : ran->what,
               *refusal =
                   is_right ? NULL : describe_refusal(&(outcome){0}, &own->source, ran, NULL);
    printf("\nWRONG: %s, on %s\n", refusal ? refusal : what, ran->problem);
    if (kind != BUILD_CHECKER)
        puts("The checker names races and bad accesses by line: add SANITIZE=1 to make, or "
             "--sanitize to labgrade run.");
    return EXIT_WRONG;
}

static int show_result(session *own, const lab_flags *flags) {
    const trial_plan *plan = &own->source.plan;
    const char *picture = flag_text(flags, "picture"),
               *made = textf("%s/result.%s", own->setup.scratch, picture ? "png" : "npy");
    if (picture && !plan->pictured)
        die(EXIT_BAD_INPUT, "%s has no picture.", own->source.task.lab->name);
    if (picture && !has_extension(picture, ".png"))
        die(EXIT_BAD_INPUT, "--picture %s: the name must end in .png.", printable(picture));
    if (picture) outfile_check(picture);
    const char *problem = chosen_case(own, flags, picture ? plan->pictured : plan->example);
    runner with = {&own->source, flag_text(flags, "sanitize") ? BUILD_CHECKER : usual_build(own),
                   .is_large = true};
    require_built(build_session(own, with.kind));
    trial_result ran = run_case(&with, problem, own->source.task.seed, made);
    if (exists(made) && !picture) fputs(corner_of(made), stdout);
    if (exists(made) && picture) {
        copy_file(made, picture);
        outfile_commit();
        printf("Your kernel's picture is in %s.\n", picture);
    }
    return print_verdict(own, &ran, with.kind);
}

static int show_profile(session *own, const lab_flags *flags) {
    const trial_plan *plan = &own->source.plan;
    const char *device;
    runner with;
    require_built(begin_timing(own, flag_text(flags, "card"), &with, &device));
    bool is_measured = with.kind == BUILD_GPU;
    const char *problem =
        chosen_case(own, flags, is_measured && plan->timed ? plan->timed : plan->measured);
    trial_result ran = time_case(&with, problem, own->source.task.seed);
    int status = print_verdict(own, &ran, with.kind);
    if (ran.verdict != TRIAL_BROKE)
        printf("Your solve %s %s ms on the %s.\n",
               is_measured ? "takes" : "would take an estimated", format_figure(ran.total_ms).text,
               device);
    if (is_measured)
        puts("For the counts by line, add BACKEND=emu to make, or --backend emu to labgrade run.");
    return status;
}

/* The lab's own window asks for each frame, as the lab would for a trial. */
static int show_window(session *own, const lab_flags *flags) {
    const lab_task *task = &own->source.task;
    const char *window = suite_path(textf("libexec/%s.window.emu", task->lab->name));
    if (!task->lab->window_package) die(EXIT_BAD_INPUT, "%s has no window.", task->lab->name);
    if (!exists(window))
        die(EXIT_CANNOT, "the window needs pkg-config and %s. Install them, and run make again.",
            task->lab->window_package);
    const char *display = getenv("DISPLAY");
    if (!display || !*display)
        die(EXIT_CANNOT,
            "there is no display. Over ssh, add -X. Without a screen, write a picture.");
    runner with = {&own->source, usual_build(own), .is_large = true};
    require_built(build_session(own, with.kind));
    process_plan plan = {.limits = {INFINITY, INFINITY, 4000}};
    words_add(&plan.command, window);
    words_split(&plan.command, textf("--backend=emu --variant=%d --seed=%llu %s %s", task->variant,
                                     (unsigned long long)task->seed, task->source_flags,
                                     chosen_case(own, flags, "")));
    words_add_all(&plan.environment, (const char *const *)environ);
    trial_result ran = serve_window(&with, judge_start_remote(plan));
    ran.problem = "a frame of the window";
    return ran.verdict == TRIAL_RIGHT ? EXIT_AGREES : print_verdict(own, &ran, with.kind);
}

static int run_run(const command_line *line) {
    const lab_flags *flags = &line->flags;
    flags_exclude(flags, "window", "picture profile debug sanitize");
    flags_exclude(flags, "profile", "picture debug");
    flags_exclude(flags, "debug", "picture");
    session *own = open_session(line, !flag_text(flags, "debug") && !flag_text(flags, "sanitize") &&
                                          !flag_text(flags, "card"));
    if (flag_text(flags, "window")) return show_window(own, flags);
    if (flag_text(flags, "profile")) return show_profile(own, flags);
    if (!flag_text(flags, "debug")) return show_result(own, flags);
    own->source.checker_flag = "-g";
    require_built(build_session(own, BUILD_CHECKER));
    return debug_case(own, chosen_case(own, flags, own->source.plan.example));
}

static const flag_spec run_flags[] = {
    {"size", "N|WxH", "Of the problem (default: a small one)"},
    {"case", "FLAGS", "The whole problem, as a failed check prints it"},
    {"sanitize", NULL, "Run under the checker"},
    {"profile", NULL, "Give the GPU's time, or else the counts by line and an estimate"},
    {"card", "NAME", "Estimate for this card: h100 (default), t4 or rtx3060"},
    {"picture", "FILE.png", "Draw the result, right or wrong"},
    {"window", NULL, "Show the solution live, in labs 5 and 6"},
    {"debug", NULL, "Stop in the first kernel, under gdb and outside the sandbox"},
    {0}};

const command run_command = {
    "run",
    "LAB FILE...",
    "run a solution on one problem, and show its result",
    2,
    1 + MOST_HANDED_FILES,
    true,
    {task_flags, run_flags, machine_flags},
    "  labgrade run lab4_tiled solution.cu --variant 7 --size 5\n"
    "  labgrade run lab5_fractal solution.cu --variant 2 --picture julia.png\n",
    run_run};
