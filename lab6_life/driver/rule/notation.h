/* Rule strings. patterns.md lists the notations. */
#pragma once

#include "../../rungs/rule.h"
#include "error.h"

/* Reads a list such as "1,3..5" or "3-5", which may be empty. Returns where it ends, or NULL. */
const char *counts_parse(const char *text, life_counts *counts);

/* With `joint` between the ends of a range. The caller frees it. */
char *counts_text(const life_counts *counts, const char *joint);

/* Reads up to the colon, if there is one. The family and the parameters stay as they are. */
bool rule_parse(const char *text, life_rule *rule, lab_error *error);

/* In a notation that Golly knows, if any is. The caller frees it. */
char *rule_text(const life_rule *rule);

/* What a suffix such as :T100,80 asks for. The width is 0 without one. */
typedef struct {
    bool torus;
    int width, height;
} life_grid;

bool grid_parse(const char *rule, life_grid *grid, lab_error *error);
