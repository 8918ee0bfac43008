/* The files that labgrade check is given, and those beside them that they need. */
#pragma once

#include "source_text.h"

enum { MOST_HANDED_FILES = 64 };

typedef struct {
    const char *path;
    const char *name; /* the student's, from the first file's folder, such as "../src/k.cu" */
} handed_file;

/* The first file is the one that is graded. The others are headers, more sources and choices. */
typedef struct {
    const handed_file *files;
    size_t count;
} handed_files;

/* `paths` ends with NULL, and the first is the one that is graded. To them come the files that a
 * source includes, and a choices.txt in the first one's folder. Dies if one is not a file. */
handed_files gather_files(const char *const *paths);

/* The way to `path` from the folder `home`, which is absolute and has its last slash. */
const char *path_from(const char *home, const char *path);

/* Absolute, and with its last slash. */
const char *folder_of_file(const char *path);
