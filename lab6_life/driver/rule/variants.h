/* The course's variants, and the parameters with which --param changes them. */
#pragma once

#include <stdio.h>

#include "notation.h"

enum { LIFE_VARIANTS = 25 };

typedef struct {
    const char *title;
    life_family family;
    bool bounded;
    const char *rule;
    const char *params; /* with their defaults */
} life_variant;

extern const life_variant life_variants[LIFE_VARIANTS + 1];

life_rule rule_of_variant(int variant);

/* `params` is NAME=VALUE, or several with spaces between. */
bool params_set(life_rule *rule, int variant, const char *params, lab_error *error);

/* In the form that params_set reads. The caller frees it. */
char *params_text(const life_rule *rule, int variant);

/* False if the parameters and the rule string contradict each other. */
bool rule_is_sound(const life_rule *rule, int variant, lab_error *error);

void list_life_variants(FILE *out);
