/* The course's table for labs 3 and 4. */
#pragma once

#include <stdio.h>

#include "random.h"

enum { MAT_VARIANTS = 25 };

typedef struct {
    const char *expression;
    lab_range range;
} mat_variant;

mat_variant mat_variant_number(int variant);
void mat_list_variants(FILE *out);
