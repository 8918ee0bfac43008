/* Lab 6's flags, which its window has too. */
#pragma once

#include "lab.h"
#include "problem.h"

extern const lab_info life_info;

typedef enum { CHECK_AUTO, CHECK_WHOLE, CHECK_CONES } life_check;

typedef struct {
    life_choices choices; /* of the first variant; its paths may still hold {variant} */
    life_check check;
    bool window, names_kernels, names_generations;
    const char **outputs; /* ends with NULL */
} life_options;

/* Dies on a bad flag. It opens no file. */
life_options read_options(const lab_session *lab);
void free_options(life_options *options);

life_choices choices_for(const life_options *options, int variant);
void free_choices(life_choices *choices);
