/* A student's files, copied into a folder that holds nothing else. */
#pragma once

#include "check.h"

typedef struct {
    const char *name; /* the student's */
    const char *path; /* in the folder. That of a source is safe in a command */
    const char *text;
    bool is_compiled; /* a source that no other file includes */
} placed_file;

typedef struct {
    const char *folder;
    placed_file files[MOST_HANDED_FILES];
    size_t count;
    word_list include_flags;
    bool uses_basics; /* the library of the labs' whole programs */
    uint64_t hash;    /* of the texts */
} placed_files;

/* The first file must be readable by read_source. Others that are not are left out. */
placed_files place_files(const check_setup *setup, handed_files handed);

/* The student's name for a path that the compiler or the checker gave, or NULL. */
const char *student_s_name(const placed_files *placed, const char *path);
