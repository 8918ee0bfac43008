#include "sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../check/judge.h"
#include "whole_file.h"

/* The heading and the variant's row of the lab's --list. */
static void put_variant(FILE *out, const lab_task *task) {
    static const char *lists[MOST_LABS];
    const char **list = &lists[task->lab - graded_labs];
    if (!*list) {
        process_plan plan = judge_plan(task, 1);
        plan.command.count = 1;
        words_add(&plan.command, "--list");
        lab_answer answer = judge_run(plan);
        if (answer.status != EXIT_AGREES) die(EXIT_CANNOT, "%s", answer.message);
        *list = answer.message;
    }
    const char *row = strstr(*list, textf("\n%7d  ", task->variant));
    if (row)
        fprintf(out, "```\n%.*s%.*s\n```\n\n", (int)strcspn(*list, "\n"), *list,
                1 + (int)strcspn(row + 1, "\n"), row);
}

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

void put_task_sheet(FILE *out, const lab_task *task, const char *name, bool takes_results) {
    const graded_lab *lab = task->lab;
    fprintf(out, "# %s\n\n", lab->title);
    if (name) fputs("For ", out), put_plain(out, name), fputs(". ", out);
    fprintf(out, "Your task is %s.\n\n", describe_task(task));
    if (task->variant != NO_VARIANT) put_variant(out, task);
    fprintf(
        out,
        "## What to do\n\n%s\n\n"
        "Fill in `solution.cu`, run `make check` until it passes, and hand in that one file.%s\n\n"
        "The check tries `solve` on random data at awkward sizes, and then under a checker that "
        "names races\n"
        "and bad accesses by line. It uses a GPU if there is one, with `nvcc` on the `PATH`, and "
        "otherwise a\n"
        "CPU emulator. The first run builds the check itself from `kit.tar.gz`. That needs Linux "
        "or WSL2 with:\n\n"
        "```sh\nsudo apt install make g++ libpng-dev libopenblas-dev\n```\n",
        lab->duty, *task->source_flags ? textf(" Your course adds `%s`.", task->source_flags) : "");
    if (takes_results) put_result_file(out, task);
    fputs("\nThe rest is from the lab's sheet. Its flags and files belong to the lab's own "
          "program, which\n"
          "you do not need.\n",
          out);

    size_t size;
    char *sheet = read_whole(suite_file(textf("libexec/labgrade/%s.md", lab->name)), &size);
    put_section(out, sheet, "Aim");
    put_section(out, sheet, "The idea");
    if (lab->reads_patterns) put_section(out, sheet, "Variants"); /* Life's need more than a row */
    free(sheet);
}
