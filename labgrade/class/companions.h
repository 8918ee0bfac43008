/* The headers, further sources and choices that go with a graded file. */
#pragma once

#include "grading.h"

typedef struct {
    const entry *file;
    const char *own_path; /* its name without what the platform put before it */
    long long attachment;
    time_mark mark;
    bool is_from_platform;
} owned_file;

typedef struct {
    owned_file *files;
    size_t count;
} owned_files;

/* `graded` first, and then those of `others` that it includes or that came with it. */
file_list with_companions(const owned_file *graded, owned_files others);
