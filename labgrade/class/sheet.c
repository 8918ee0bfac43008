#include "sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../check/files.h"
#include "../check/judge.h"
#include "../exercise/exercise.h"
#include "../plan.h"
#include "whole_file.h"

/* A handout has no other pages or pictures, so a link keeps only its words. */
static void put_without_links(FILE *out, const char *text, const char *end) {
    while (text < end) {
        bool is_picture = strncmp(text, "![", 2) == 0;
        const char *open = text + is_picture,
                   *close = *open == '[' ? open + strcspn(open, "]\n") : NULL;
        if (!close || strncmp(close, "](", 2) != 0) {
            fputc(*text++, out);
        } else if (is_picture) {
            /* With it goes its caption, the next paragraph. */
            for (int n = 0; n < 2 && text; n++) text = strstr(text + 1, "\n\n");
            text = text ? text + 2 : end;
        } else {
            fwrite(open + 1, 1, (size_t)(close - open - 1), out);
            text = close + strcspn(close, ")") + 1;
        }
    }
}

static void put_section(FILE *out, const char *sheet, const char *title) {
    const char *start = strstr(sheet, textf("\n## %s\n", title)),
               *end = start ? strstr(start + 1, "\n## ") : NULL;
    if (end) put_without_links(out, start, end);
}

/* A lab of an instructor's own may have no whole program. */
static void put_listing(FILE *out, const graded_lab *lab, const char *name) {
    const char *path = suite_path(textf("libexec/labgrade/%s/%s", lab->name, name));
    if (exists(path))
        fprintf(out, "\n## The whole program's %s\n\n```c\n%s```\n", name, read_source(path));
}

static void put_plain(FILE *out, const char *text) {
    for (; *text; text++)
        fprintf(out, ispunct((unsigned char)*text) && !strchr(",.-'", *text) ? "\\%c" : "%c",
                *text);
}

static void put_result_file(FILE *out, const lab_task *task) {
    fprintf(out,
            "\nYou may hand in a result file instead, as `.npy` or as text printed with `%%.9g`. "
            "It holds\n%s%s.\n\n"
            "```sh\n%smake check FILE=result.txt\n```\n",
            task->lab->result,
            *task->result_flags
                ? textf(", unless your course's flags say otherwise: `%s`", task->result_flags)
                : "",
            task->lab->has_inputs
                ? "make inputs                  # writes your own inputs into inputs/\n"
                : "");
}

static void put_method(FILE *out, const trial_plan *plan, const rubric *rules) {
    fprintf(out,
            "\n## How it is graded\n\n"
            "Right results earn %g points, and %g more if the checker finds no fault. Wrong "
            "results from kernels\nthat do the task's work can earn up to %g%% of that.%s\n\n"
            "The method counts too. It is measured from what your kernels do on the problem `%s`.\n"
            "Where a term counts *values*, it means the 4-byte numbers of that problem.\n\n"
            "- The result comes from your kernels. One that the host computes earns nothing.\n",
            rules->correct, rules->checker, rules->partial,
            rules->speed > 0 ? textf(" On a GPU, speed earns up to %g more. Without one, the other "
                                     "points are\nscaled up to the same total.",
                                     rules->speed)
                             : "",
            plan->measured);
    for (const method_term *term = plan->method; term->words; term++)
        fprintf(out, "- %s The check expects %s.\n", term->words, describe_limit(term));
    if (plan->method->words)
        fprintf(out, "\nA solution that misses any term but the first keeps %g%% of its points.\n",
                rules->wrong_method);
    if (plan->doubts->words)
        fputs("\nThe check may also raise these doubts. They take no points, and your instructor "
              "decides.\n\n",
              out);
    for (const method_term *term = plan->doubts; term->words; term++)
        fprintf(out, "- %s\n", term->words);
    if (plan->review) fprintf(out, "\n%s Your instructor reads the rest.\n", plan->review);
}

static void put_choices(FILE *out, const lab_task *task, const open_choice *choice) {
    const char *flags = "";
    for (; choice->flag; choice++)
        if (!strstr(task->source_flags, choice->flag))
            flags = textf("%s%s`%s`", flags, *flags ? " and " : "", choice->flag);
    if (*flags)
        fprintf(out,
                "\n## Your own choices\n\nIn this variant you may choose %s yourself. Write each "
                "flag with its value in a comment\nin `solution.cu`, or in a file `choices.txt` "
                "that you hand in too. You are then judged by your choice.\n",
                flags);
}

/* The instructor's own sheet without its title, and what the variant adds to it. */
static void put_exercise(FILE *out, const lab_task *task, const trial_plan *plan) {
    const char *path = exercise_file(task->lab, "README.md"),
               *sheet = exists(path) ? read_source(path) : NULL;
    if (sheet && strncmp(sheet, "# ", 2) == 0) sheet += strcspn(sheet, "\n");
    if (sheet) fprintf(out, "%s\n", sheet + strspn(sheet, "\r\n"));
    const char *const *macros = variant_macros(task->lab, task->variant);
    if (plan->about) fprintf(out, "%s\n\n", plan->about);
    for (const char *const *macro = macros; *macro; macro++)
        fprintf(out, "%s`%s`%s", macro == macros ? "The check defines these macros for you: " : "",
                *macro, macro[1] ? ", " : ".\n\n");
    fprintf(out,
            "The task's own size is `%s`, and your `solve` must be right for any other too.%s\n\n",
            required_setting(task->lab, "size")->value,
            task->lab->hands_out_reference
                ? textf(" `.task/%s/reference.c` computes the same in plain C.", task->lab->name)
                : " `make check` tries only smaller ones.");
}

void put_task_sheet(FILE *out, const lab_task *task, const char *name, const rubric *rules) {
    const graded_lab *lab = task->lab;
    trial_plan plan = plan_for(lab, task->variant);
    fprintf(out, "# %s\n\n", lab->title);
    if (name) fputs("For ", out), put_plain(out, name), fputs(". ", out);
    fprintf(out, "Your task is %s.\n\n", describe_task(task));
    if (lab->folder) put_exercise(out, task, &plan);
    else if (*variant_row(task)) fprintf(out, "```\n%s\n```\n\n", variant_row(task));
    fprintf(
        out,
        "## What to do\n\n%s%s"
        "Fill in `solution.cu`, and run `make check` until it passes.%s\n"
        "Then write your answers under the questions in `answers.md`, run `make submit`, and hand "
        "in the one file "
        "that it names.\n\n"
        "| Command | Does |\n|---|---|\n"
        "| `make check` | Tries `solve` on random data at awkward sizes, and under a checker that "
        "names races and bad accesses by line. A failed trial prints the command that replays it. "
        "|\n"
        "| `make run` | Runs one small problem, and shows its result and what your `printf` "
        "prints. Add %s`SANITIZE=1` for the checker. |\n"
        "| `make debug` | Stops in your kernel, under `gdb`. Type `next` to run a line, "
        "`print threadIdx` to see a value, `next-thread` to go to another thread, and `quit` to "
        "leave. |\n"
        "| `make profile` | Counts each line's memory traffic and estimates the time, or measures "
        "it on a GPU. |\n%s%s"
        "| `make report` | Writes `report.html`, with your results, times, answers and listing. |\n"
        "| `make submit` | Packs your sources and that report, and checks the pack. |\n\n"
        "These use a GPU if there is one, with `nvcc` on the `PATH`, and otherwise a CPU emulator. "
        "They need Linux or WSL2 with:\n\n"
        "```sh\nsudo apt install make g++ gdb libpng-dev libopenblas-dev%s\n```\n",
        lab->duty, *lab->duty ? "\n\n" : "",
        *task->source_flags ? textf(" Your course adds `%s`.", task->source_flags) : "",
        *plan.plotted ? textf("a size, as in `SIZE=%s`, or ", *plan.plotted) : "",
        plan.pictured
            ? "| `make picture` | Draws your result into `picture.png`, right or wrong. |\n"
            : "",
        lab->window_package ? "| `make window` | Shows your kernel live. |\n" : "",
        lab->window_package ? textf(" pkg-config %s", lab->window_package) : "");
    if (rules->result_file > 0) put_result_file(out, task);
    put_method(out, &plan, rules);
    put_choices(out, task, plan.choices);
    if (lab->folder) return;
    fprintf(
        out,
        "\nThe rest is from the lab's sheet, and ends with the two files of its worked example.\n"
        "Its commands and its other files belong to the whole suite, and here `SANITIZE=1`\n"
        "does what `--sanitize` does there. You need that suite only for the questions about "
        "the lab's own kernels:\n"
        "its page `%s/README.md` says how to answer them with no GPU.\n",
        lab->name);

    size_t size;
    char *sheet = read_whole(suite_file(textf("libexec/labgrade/%s.md", lab->name)), &size);
    for (const char *const *title = plan.sheet; *title; title++) put_section(out, sheet, *title);
    free(sheet);
    put_listing(out, lab, "host.c");
    put_listing(out, lab, "kernel.cu");
}

void put_questions(FILE *out, const graded_lab *lab) {
    const char *path = lab->folder ? exercise_file(lab, "README.md")
                                   : suite_file(textf("libexec/labgrade/%s.md", lab->name)),
               *sheet = exists(path) ? read_source(path) : NULL,
               *start = sheet ? strstr(sheet, "\n## Questions") : NULL;
    char *text;
    size_t size;
    FILE *plain = text_open(&text, &size);
    if (start && (start = strchr(start + 1, '\n'))) {
        /* In a lab's own sheet, what follows the list is advice on running the lab. */
        const char *end = lab->folder ? strstr(start, "\n## ") : strstr(start + 1, "\n\n");
        put_without_links(plain, start, end ? end : start + strlen(start));
    }
    text_close(plain);
    fputs("> How does your solution work?\n", out);
    for (const char *const *line = parts_of(arena_keep(text), "\r\n"); *line; line++)
        fprintf(out, "%s> %s\n", isdigit((unsigned char)**line) || **line == '-' ? "\n\n" : "",
                *line + strspn(*line, " "));
    fputs("\n", out);
}
