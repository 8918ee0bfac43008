#include "rubric.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "enrol.h"
#include "text_file.h"

static const char usual_rubric[] =
    "# Edit this, and run labgrade grade again. New points need no new run of the submissions.\n"
    "format = 1\n"
    "\n"
    "[all]\n"
    "correct = 60            # every trial is right\n"
    "checker = 20            # no race and no bad access\n"
    "speed = 20              # without a GPU, the first two are scaled up to the same total\n"
    "speed_rung = textbook   # full points for a time within\n"
    "speed_slack = 2         # this many times that rung's, and fewer in proportion\n"
    "partial = 80            # percent of the first two that wrong results can earn at best\n"
    "wrong_method = 40       # percent of what it earns that a wrong method keeps\n"
    "result_file = 60        # for a right result file in place of source\n"
    "missing = 0             # or the word blank, for no grade\n"
    "similarity = 70         # percent of their own code that two students share, to be flagged\n"
    "seconds = 10            # for each trial\n"
    "memory = 512            # MiB on the host\n"
    "\n"
    "late_penalty = 0        # percent of the points earned, once,\n"
    "late_per_day = 0        # and for each day that has begun,\n"
    "late_limit = 100        # up to this in all\n"
    "grace = 0               # minutes after the due time that are not yet late\n"
    "resubmissions = last    # or best\n"
    "\n"
    "drop = 0                # how many of a student's lowest labs labgrade totals leaves out\n"
    "scale = A 90, B 80, C 70, D 60, F 0\n"
    "total_column = Labs total\n"
    "\n"
    "# A lab's section overrides [all]. It may also set:\n"
    "#   due = 2027-03-15 23:59 Europe/Berlin\n"
    "#   weight = 2                      in the total, where the usual weight is 1\n"
    "#   column = Lab 4 (12345)          its title in the gradebook\n"
    "#   source_flags = --boundary dead  flags for the lab when it tries a solution,\n"
    "#   result_flags = --size 100       and when it judges a result file\n"
    "#   variant_21 = --param old=11     flags for both, in that variant alone\n";

typedef struct setting setting;
struct setting {
    const char *key;
    size_t offset;
    /* Returns what the value must be, if it is not. */
    const char *(*read)(const setting *which, const char *value, void *into);
    double least, most;
};

static const char *read_text(const setting *which, const char *value, void *into) {
    (void)which;
    *(const char **)into = value;
    return NULL;
}

static const char *read_number(const setting *which, const char *value, void *into) {
    double number = *(double *)into = number_in(value);
    return number >= which->least && number <= which->most
               ? NULL
               : textf("a number from %g to %g", which->least, which->most);
}

static const char *read_missing(const setting *which, const char *value, void *into) {
    const char *wanted = read_number(which, value, into);
    return wanted && strcmp(value, "blank") != 0 ? textf("%s, or the word blank", wanted) : NULL;
}

static const char *read_count(const setting *which, const char *value, void *into) {
    const char *wanted = read_number(which, value, into);
    return !wanted && fmod(*(double *)into, 1) != 0 ? "a whole number" : wanted;
}

static const char *read_due(const setting *which, const char *value, void *into) {
    (void)which;
    *(moment *)into = (moment){0};
    const char *why = *value ? read_moment(value, NULL, into) : NULL;
    return why ? textf("a time like 2027-03-15 23:59 Europe/Berlin (%s)", why) : NULL;
}

static const char *read_resubmissions(const setting *which, const char *value, void *into) {
    (void)which;
    *(bool *)into = strcmp(value, "best") == 0;
    return *(bool *)into || strcmp(value, "last") == 0 ? NULL : "last or best";
}

static const char *read_scale(const setting *which, const char *value, void *into) {
    static const char wanted[] = "like A 90, B 80, F 0, with percents that fall to 0";
    (void)which;
    grade_scale *scale = into;
    double above = INFINITY;
    scale->count = 0;
    for (const char *const *part = parts_of(value, strchr(value, ';') ? ";" : ","); *part; part++) {
        const char *step = trimmed(*part, strlen(*part)), *space = strrchr(step, ' ');
        double least = space ? number_in(space + 1) : NAN;
        if (!(least < above) || scale->count == MOST_SCALE_STEPS) return wanted;
        scale->steps[scale->count].name = trimmed(step, (size_t)(space - step));
        scale->steps[scale->count++].least = above = least;
    }
    return scale->count && above != 0 ? wanted : NULL;
}

#define KEY(name) #name, offsetof(rubric, name)

static const setting settings[] = {
    {KEY(correct), read_number, 0.01, 1e6},
    {KEY(checker), read_number, 0, 1e6},
    {KEY(speed), read_number, 0, 1e6},
    {KEY(speed_rung), read_text, 0, 0},
    {KEY(speed_slack), read_number, 0.01, 1e6},
    {KEY(partial), read_number, 0, 100},
    {KEY(wrong_method), read_number, 0, 100},
    {KEY(result_file), read_number, 0, 1e6},
    {KEY(missing), read_missing, 0, 1e6},
    {KEY(similarity), read_number, 1, 100},
    {KEY(seconds), read_number, 0.1, 3600},
    {KEY(memory), read_number, 256, 1e6},
    {KEY(due), read_due, 0, 0},
    {KEY(late_penalty), read_number, 0, 100},
    {KEY(late_per_day), read_number, 0, 100},
    {KEY(late_limit), read_number, 0, 100},
    {KEY(grace), read_number, 0, 1e6},
    {"resubmissions", offsetof(rubric, counts_best), read_resubmissions, 0, 0},
    {KEY(weight), read_number, 0, 1e6},
    {KEY(drop), read_count, 0, MOST_LABS},
    {KEY(scale), read_scale, 0, 0},
    {KEY(total_column), read_text, 0, 0},
    {KEY(column), read_text, 0, 0},
    {KEY(source_flags), read_text, 0, 0},
    {KEY(result_flags), read_text, 0, 0},
    {0}};

static void apply(const char *place, const char *section, const char *key, const char *value,
                  rubric *rules) {
    for (int variant = 1; variant <= COURSE_VARIANTS; variant++) {
        if (strcmp(key, textf("variant_%d", variant)) != 0) continue;
        rules->variant_flags[variant] = value;
        return;
    }
    const setting *which = settings;
    while (which->key && strcmp(which->key, key) != 0) which++;
    if (!which->key)
        die(EXIT_BAD_INPUT, "%s: there is no setting '%s'.", place, format_excerpt(key).text);
    if (which->offset >= offsetof(rubric, drop) && strcmp(section, "all") != 0)
        die(EXIT_BAD_INPUT, "%s: %s is for the whole term. Put it under [all].", place, key);
    const char *wanted = which->read(which, value, (char *)rules + which->offset);
    if (wanted)
        die(EXIT_BAD_INPUT, "%s: %s must be %s, not '%s'.", place, key, wanted,
            format_excerpt(value).text);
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
                apply(place, section, key, value, strcmp(section, wanted) == 0 ? rules : &ignored);
            else if (strcmp(value, "1") != 0)
                die(EXIT_BAD_INPUT, "%s: this labgrade reads only format 1.", place);
        } else if (*line) {
            die(EXIT_BAD_INPUT, "%s: expected KEY = VALUE or [LAB], not '%s'.", place,
                format_excerpt(line).text);
        }
    }
}

const char *rubric_text(const char *folder) {
    if (!folder) {
        const char *text = usual_rubric;
        for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
            if (!lab->folder)
                text =
                    textf("%s\n[%s]\n%s%s", text, lab->name, lab->rubric,
                          lab->result_flags ? textf("result_flags = %s\n", lab->result_flags) : "");
        return text;
    }
    const char *path = textf("%s/rubric.txt", folder);
    if (!exists(path))
        die(EXIT_BAD_INPUT, "%s is missing. labgrade assign writes a new one.", path);
    return printable(read_text_file(path, NULL));
}

rubric read_rubric(const char *folder, const graded_lab *lab) {
    rubric rules = {.column = lab->name,
                    .weight = NAN,
                    .source_flags = "",
                    .result_flags = lab->result_flags ? lab->result_flags : ""};
    read_section("the usual rubric", usual_rubric, "all", &rules);
    const char *path = folder ? textf("%s/rubric.txt", folder) : "the usual rubric",
               *text = rubric_text(folder);
    if (folder) open_exercises(folder);
    read_section(path, text, "all", &rules);
    if (lab->folder) read_section(lab->name, lab->rubric, "all", &rules);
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
