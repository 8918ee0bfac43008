#include "ranking.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "../check/check.h"
#include "whole_file.h"

enum { NO_SUBMISSION, OTHER_SOURCE, RESULT, HAS_SOLVE, NAMED_SOLUTION };

const char *starter_body(const graded_lab *lab) {
    static const char *bodies[MOST_LABS];
    const char **body = &bodies[lab - graded_labs];
    if (*body) return *body;
    size_t size;
    const char *text =
        arena_keep(read_whole(suite_file(textf("libexec/labgrade/%s.cu", lab->name)), &size));
    const char *end = strstr(text, "*/\n");
    return *body = end ? end + 3 : text;
}

/* A whole program of the student's own, or an untouched starter, gives way to a result file. */
static int rank_source(const graded_lab *lab, const entry *file, const char *own_name) {
    struct stat about;
    if (stat(file->path, &about) != 0 || about.st_size > MOST_SOURCE_BYTES) return OTHER_SOURCE;
    size_t size;
    char *text = read_whole(file->path, &size);
    bool is_solution = strstr(text, "solve") && !strstr(text, starter_body(lab));
    free(text);
    if (!is_solution) return OTHER_SOURCE;
    /* A file of its own, named for the student, is meant as the solution too. */
    bool stands_alone = !strchr(file->name, '/') && strcmp(own_name, file->name) == 0;
    return stands_alone || strncasecmp(own_name, "solution", 8) == 0 ? NAMED_SOLUTION : HAS_SOLVE;
}

int rank_file(const graded_lab *lab, const entry *file, const char *own_name) {
    if (is_source(file->name)) {
        int rank = rank_source(lab, file, own_name);
        return rank == OTHER_SOURCE && !has_extension(file->name, ".cu") ? NO_SUBMISSION : rank;
    }
    const char *stem = textf(" %.*s ", (int)strcspn(own_name, "."), own_name);
    bool is_input = strstr(textf("/%s", file->name), "/inputs/") ||
                    strcasestr(" a b activity readme report cmakelists ", stem);
    return is_input ? NO_SUBMISSION : RESULT;
}
