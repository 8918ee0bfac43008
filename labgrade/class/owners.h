/* Whose a file is, by its name and by the instructor's --match rules. */
#pragma once

#include "worksheet.h"

typedef struct {
    student_match match;
    const char *own_name; /* the file's, without what the platform put before it */
    bool is_late;
    long long attachment; /* Canvas numbers them in order */
} ownership;

typedef struct owner_search owner_search;

/* `sheet` may be NULL. Dies on a bad --match. */
owner_search *begin_owner_search(const course *class, const worksheet *sheet,
                                 const lab_flags *flags);

ownership find_owner(owner_search *search, const char *name);

/* Gives a notice for each --match that has fitted no file. */
void report_unused_rules(const owner_search *search);
