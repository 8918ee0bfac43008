#include <string.h>
#include <strings.h>

#include "result_file.h"
#include "source.h"

bool is_source(const char *name) {
    size_t length = strlen(name), ending = strlen(".cu.txt");
    return has_extension(name, ".cu") || has_extension(name, ".cpp") || has_extension(name, ".c") ||
           (length >= ending && strcasecmp(name + length - ending, ".cu.txt") == 0);
}

bool is_companion(const char *name) {
    for (const char *const *ending = WORDS(".h", ".cuh", ".hpp", ".hh", ".inc", ".inl"); *ending;
         ending++)
        if (has_extension(name, *ending)) return true;
    return is_source(name) || strcasecmp(base_name(name), "choices.txt") == 0;
}

outcome check_submission(const lab_task *task, const check_setup *setup, handed_files handed) {
    return is_source(handed.files->name) ? check_source(task, setup, handed)
                                         : check_result_file(task, handed);
}
