#include "rubric.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "text_file.h"

const char usual_rubric[] =
    "# Edit this, and run labgrade grade again. New points need no new run of the submissions.\n"
    "format = 1\n"
    "\n"
    "[all]\n"
    "correct = 60            # every trial is right. The next two count only with this\n"
    "checker = 20            # no race and no bad access\n"
    "speed = 20              # without a GPU, the first two are scaled up to the same total\n"
    "speed_rung = textbook   # full points for a time within\n"
    "speed_slack = 2         # this many times that rung's, and fewer in proportion\n"
    "result_file = 60        # for a right result file in place of source\n"
    "late_penalty = 0        # percent of the points earned\n"
    "missing = 0             # or the word blank, for an empty cell\n"
    "seconds = 10            # for each trial\n"
    "memory = 512            # MiB on the host\n"
    "\n"
    "# A lab's section overrides [all]. It may also set:\n"
    "#   column = Lab 4 (12345)          its title in the gradebook\n"
    "#   source_flags = --boundary dead  flags for the lab when it tries a solution,\n"
    "#   result_flags = --size 100       and when it judges a result file\n"
    "#   variant_21 = --param old=11     flags for both, in that variant alone\n"
    "\n"
    "[lab3_matmul]           # one block is too little work to time\n"
    "correct = 80\n"
    "speed = 0\n"
    "result_file = 80\n"
    "\n"
    "[point_packing]\n"
    "result_flags = --points 16 --target 0.33\n";

#define NUMBER(key, least, most)                                                                   \
    { #key, offsetof(rubric, key), least, most }
#define TEXT(key)                                                                                  \
    { #key, offsetof(rubric, key), 0, 0 }

static const struct setting {
    const char *key;
    size_t offset;
    double least, most; /* both 0 for text */
} settings[] = {NUMBER(correct, 0.01, 1e6),
                NUMBER(checker, 0, 1e6),
                NUMBER(speed, 0, 1e6),
                NUMBER(result_file, 0, 1e6),
                NUMBER(speed_slack, 0.01, 1e6),
                NUMBER(late_penalty, 0, 100),
                NUMBER(missing, 0, 1e6),
                NUMBER(seconds, 0.1, 3600),
                NUMBER(memory, 256, 1e6),
                TEXT(speed_rung),
                TEXT(column),
                TEXT(source_flags),
                TEXT(result_flags),
                {0}};

static void apply(const char *place, const char *key, char *value, rubric *rules) {
    for (int variant = 1; variant <= COURSE_VARIANTS; variant++) {
        if (strcmp(key, textf("variant_%d", variant)) != 0) continue;
        rules->variant_flags[variant] = value;
        return;
    }
    const struct setting *setting = settings;
    while (setting->key && strcmp(setting->key, key) != 0) setting++;
    if (!setting->key)
        die(EXIT_BAD_INPUT, "%s: there is no setting '%s'.", place, format_excerpt(key).text);
    void *to = (char *)rules + setting->offset;
    if (setting->most == 0) {
        *(const char **)to = value;
        return;
    }
    char *comma = strchr(value, ','), *end;
    if (comma) *comma = '.';
    double number = strtod(value, &end);
    bool is_blank = to == &rules->missing && strcmp(value, "blank") == 0;
    if (!is_blank &&
        (end == value || *end || !(number >= setting->least && number <= setting->most)))
        die(EXIT_BAD_INPUT, "%s: %s must be a number from %g to %g%s, not '%s'.", place, key,
            setting->least, setting->most, to == &rules->missing ? ", or the word blank" : "",
            format_excerpt(value).text);
    *(double *)to = is_blank ? NAN : number;
}

/* A # after a space begins a comment, but not that of "Lab #4". */
static bool starts_comment(const char *line, size_t at) {
    if (line[at] != '#') return false;
    return at == 0 || at == strspn(line, " \t") ||
           (strchr(" \t", line[at - 1]) && !isdigit((unsigned char)line[at + 1]));
}

/* Applies one section, and checks every line. */
static void read_section(const char *path, const char *text, const char *wanted, rubric *rules) {
    const char *section = "all";
    rubric ignored;
    for (long number = 1; *text; number++) {
        size_t length = strcspn(text, "\n"), used = 0;
        while (used < length && !starts_comment(text, used)) used++;
        const char *line = trimmed(text, used), *place = textf("%s:%ld", path, number),
                   *equals = strchr(line, '=');
        text += length + (text[length] == '\n');
        if (*line == '[' && line[strlen(line) - 1] == ']') {
            section = trimmed(line + 1, strlen(line) - 2);
            bool is_known = strcmp(section, "all") == 0;
            for (int i = 0; i < graded_lab_count; i++)
                is_known |= strcmp(section, graded_labs[i].name) == 0;
            if (!is_known)
                die(EXIT_BAD_INPUT, "%s: [%s] is neither [all] nor a lab that is graded.", place,
                    format_excerpt(section).text);
        } else if (equals) {
            char *key = trimmed(line, (size_t)(equals - line)),
                 *value = trimmed(equals + 1, strlen(equals + 1));
            if (strcmp(key, "format") != 0)
                apply(place, key, value, strcmp(section, wanted) == 0 ? rules : &ignored);
            else if (strcmp(value, "1") != 0)
                die(EXIT_BAD_INPUT, "%s: this labgrade reads only format 1.", place);
        } else if (*line) {
            die(EXIT_BAD_INPUT, "%s: expected KEY = VALUE or [LAB], not '%s'.", place,
                format_excerpt(line).text);
        }
    }
}

const char *rubric_text(const char *folder) {
    if (!folder) return usual_rubric;
    const char *path = textf("%s/rubric.txt", folder);
    if (!exists(path))
        die(EXIT_BAD_INPUT, "%s is missing. labgrade assign writes a new one.", path);
    return printable(read_text_file(path, NULL));
}

rubric read_rubric(const char *folder, const graded_lab *lab) {
    rubric rules = {.column = lab->name,
                    .source_flags = "",
                    .result_flags = lab->result_flags ? lab->result_flags : ""};
    read_section("the usual rubric", usual_rubric, "all", &rules);
    const char *path = folder ? textf("%s/rubric.txt", folder) : "the usual rubric",
               *text = rubric_text(folder);
    read_section(path, text, "all", &rules);
    read_section(path, text, lab->name, &rules);
    double most = fmax(rules.result_file, rules.missing);
    if (most > full_points(&rules))
        die(EXIT_BAD_INPUT,
            "%s: for %s, %s is %g, but correct, checker and speed add up to only %g.", path,
            lab->name, most == rules.missing ? "missing" : "result_file", most,
            full_points(&rules));
    return rules;
}

static const char *joined(const char *flags, const char *more) {
    return more ? textf("%s%s%s", flags, *flags ? " " : "", more) : flags;
}

lab_task task_of(const student *who, const graded_lab *lab, const rubric *rules) {
    size_t i = (size_t)(lab - graded_labs);
    if (!who->seed[i])
        die(EXIT_BAD_INPUT, "%s has no task for %s. Run labgrade assign again.", who->handle,
            lab->name);
    const char *own = who->variant[i] > 0 ? rules->variant_flags[who->variant[i]] : NULL;
    return (lab_task){lab, who->variant[i], who->seed[i], joined(rules->source_flags, own),
                      joined(rules->result_flags, own)};
}
