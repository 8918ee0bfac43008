/* A forgotten --variant or --seed must not judge another problem in silence. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "files.h"
#include "gather.h"

enum { SEARCH_MS = 10000 };

/* The value of a line NAME := VALUE, or "". */
static const char *make_variable(const char *text, const char *name) {
    const char *start = textf("\n%s :=", name), *line = text ? strstr(text, start) : NULL;
    return line ? trimmed(line + strlen(start), strcspn(line + strlen(start), "\n")) : "";
}

/* The flags of the task, if the file lies in a handout of this lab; or else "". */
static const char *handout_task(const command_line *line, const graded_lab *lab) {
    if (!exists(line->operands[1])) return "";
    const char *path = textf("%sMakefile", folder_of_file(line->operands[1])),
               *text = exists(path) ? read_source(path) : NULL;
    return strcmp(base_name(make_variable(text, "LAB")), lab->name) == 0
               ? make_variable(text, "TASK")
               : "";
}

bool is_in_handout(const command_line *line, const graded_lab *lab) {
    return *handout_task(line, lab) && strcmp(line->operands[1], "solution.cu") == 0;
}

lab_task read_remembered_task(const command_line *line) {
    lab_task task = read_task(line);
    const graded_lab *lab = task.lab;
    bool lacks_variant = task.variant != NO_VARIANT && !flag_text(&line->flags, "variant"),
         is_taken = false;
    for (const char *const *word = parts_of(handout_task(line, lab), " "); word[0] && word[1];
         word += 2) {
        uint64_t value;
        if (!parse_whole(word[1], &value)) continue;
        if (strcmp(*word, "--seed") == 0 && !flag_text(&line->flags, "seed"))
            task.seed = value, is_taken = true;
        if (strcmp(*word, "--variant") == 0 && lacks_variant &&
            value >= (uint64_t)lab->first_variant && value <= (uint64_t)lab->last_variant)
            task.variant = (int)value, lacks_variant = false, is_taken = true;
    }
    if (is_taken)
        notice("using %s, with the help of the handout's Makefile.", describe_task(&task));
    if (lacks_variant && lab->first_variant < lab->last_variant)
        notice("there is no --variant, so this is variant %d.", task.variant);
    return task;
}

const char *find_other_task(const lab_task *task, const char *path) {
    double start = host_clock_ms();
    lab_task other = *task;
    other.seed = 1;
    if (task->seed != 1 && task->lab->has_seeded_result && result_fits(&other, path))
        return describe_task(&other);
    other.seed = task->seed;
    for (other.variant = task->lab->first_variant;
         other.variant <= task->lab->last_variant && host_clock_ms() - start < SEARCH_MS;
         other.variant++)
        if (other.variant != task->variant && result_fits(&other, path))
            return describe_task(&other);
    return NULL;
}
