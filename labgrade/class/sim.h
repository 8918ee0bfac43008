/* Comparing programs with SIM, which sees through names, comments and layout. */
#pragma once

#include "grading.h"

/* SIM reports lines, so it is given each statement on a line of its own. */
typedef struct {
    const char *text; /* without comments and white space */
    size_t file, line, last_line;
    int tokens;
} statement;

typedef struct {
    const char *path; /* of what SIM reads */
    file_list files;
    statement *statements;
    size_t count;
} listing;

/* Of the sources among these files. It is written into `folder`, under its number. */
listing make_listing(file_list files, const char *folder, size_t number);

/* A stretch that two listings share, as their first and last statements. */
typedef struct {
    size_t other; /* its number */
    size_t first, last, other_first, other_last;
} shared_run;

typedef struct {
    shared_run *runs; /* the caller frees them. Those with one listing stand together */
    size_t count;
    const char *failure; /* why SIM did not work, or NULL */
} shared_runs;

/* What all[own] shares with each of all[from] to all[to - 1]. */
shared_runs find_runs(const listing *all, size_t own, size_t from, size_t to, int least_tokens);
