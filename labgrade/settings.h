/* The lines of a lab's settings file. labs.c and plan.c give them their meaning. */
#pragma once

#include "task.h"

typedef struct setting_line {
    const char *key, *value;
    uint32_t variants; /* bit i: it stands under a heading that names variant i */
    const char *path;
    int number;
} setting_line;

/* Fills in the lab's lines. Dies on one that is no setting. */
void read_settings(graded_lab *lab, const char *path);

/* One that the file leaves out, as if it stood at `place`. Earlier pointers to lines go stale. */
void add_setting(graded_lab *lab, setting_line place, const char *key, const char *value);

/* The lines with this key that hold for a variant, in order, and NULL after them. Those under a
 * heading that names the variant replace the others, or in the second, follow them. */
const setting_line *const *settings_for(const graded_lab *lab, int variant, const char *key);
const setting_line *const *settings_added(const graded_lab *lab, int variant, const char *key);

/* Dies if there is none. */
const setting_line *required_setting(const graded_lab *lab, const char *key);

/* Dies unless `text`, which is a part of the line's value, is such a number. */
double setting_number(const setting_line *line, const char *text, double least, double most);

/* Whether its value is the flags of a problem. */
bool is_trial_key(const char *key);

/* From "1-3 7". It is 0 if the text is no such list. */
uint32_t parse_variants(const char *text);

_Noreturn void refuse_setting(const setting_line *line, const char *reason);
