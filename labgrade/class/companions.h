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

/* Canvas makes "tile-1.h" of a second "tile.h", and a browser "tile (1).h". On Windows, "Tile.h" is
 * that file too. An instructor gives it a prefix, as in "ann-lee_tile.h". */
typedef enum { OTHER_NAME, PREFIXED_NAME, SAME_NAME } name_fit;
name_fit fit_of_name(const char *name, const char *wanted);

/* `graded` first, and then those of `others` that it includes or that came with it. */
file_list with_companions(const owned_file *graded, owned_files others);
