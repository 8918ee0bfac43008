/* Tells the user's source from the system's headers, the emulator's and the labs' library. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool is_users_file(const char *file) {
    return !strstr(file, "/include/cuemu/") && !strstr(file, "/include/c++/") &&
           strncmp(file, "/usr/include/", 13) != 0 && !strstr(file, "/sysdeps/") &&
           !strstr(file, "nptl/") && !strstr(file, "/cuemu/include/") && !strstr(file, "/cccl/") &&
           !strstr(file, "/include/thrust/") && !strstr(file, "common/basics/");
}
