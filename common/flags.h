/* Command-line flags. Parsing keeps the text; the getters check it and die with exit code 2. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "random.h"

/* Tables of these end with a zeroed row. */
typedef struct {
    const char *name;
    const char *value; /* how --help shows the value, or NULL for a switch */
    const char *help;
} flag_spec;

typedef struct {
    int count;
    struct {
        const char *name, *value;
    } * given;
} lab_flags;

/* `tables` ends with NULL. The result points into them and into argv. */
lab_flags flags_parse(const flag_spec *const *tables, int argc, char **argv);
void flags_free(lab_flags *flags);
void flags_print_help(FILE *out, const flag_spec *table);

/* The last value given, "" for a switch, or NULL. */
const char *flag_text(const lab_flags *flags, const char *name);
/* For a flag that may be repeated: its value number `n`, from 0, or NULL. */
const char *flag_nth(const lab_flags *flags, const char *name, int n);

/* Accepts N and 2^k. */
uint64_t flag_whole(const lab_flags *flags, const char *name, uint64_t otherwise, uint64_t least,
                    uint64_t most);
double flag_positive(const lab_flags *flags, const char *name, double otherwise);
lab_range flag_range(const lab_flags *flags, const char *name, lab_range otherwise);
/* The position in `choices`, which ends with NULL. */
int flag_choice(const lab_flags *flags, const char *name, const char *const *choices,
                int otherwise);

/* Dies if `name` is given along with any of `others`, which are separated by spaces. */
void flags_exclude(const lab_flags *flags, const char *name, const char *others);

/* Reads N or 2^k and returns where it ends, or NULL if there is none that fits 64 bits. */
const char *parse_whole(const char *text, uint64_t *value);
