/* The lines of a lab's settings file. labs.c and plan.c give them their meaning. */
#pragma once

#include "labs.h"

typedef struct setting_line {
    const char *key, *value;
    uint32_t variants; /* bit i: it stands under a heading that names variant i */
    const char *path;
    int number;
} setting_line;

/* Dies on a line that is no setting. */
const setting_line *read_settings(const char *path, size_t *count);

/* The lines with this key that hold for a variant, in order, and NULL after them. Those under a
 * heading that names the variant replace the others. */
const setting_line *const *settings_for(const graded_lab *lab, int variant, const char *key);

/* From "1-3 7". It is 0 if the text is no such list. */
uint32_t parse_variants(const char *text);

_Noreturn void refuse_setting(const setting_line *line, const char *reason);
