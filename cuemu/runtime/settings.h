/* The flags that cuemu builds into a program. */
#pragma once

#include "../profile/settings.h"

typedef struct {
    int sanitize, profile, json;
    long timeout_ms;
    cuemu_profile_settings estimates;
    char page_path[1024];
} cuemu_program_settings;

#ifdef __cplusplus

/* cuemu/driver writes the definition. A lab has none, and then all are 0. */
extern "C" const cuemu_program_settings cuemu_settings __attribute__((weak));

inline cuemu_program_settings program_settings() {
    return &cuemu_settings ? cuemu_settings : cuemu_program_settings{};
}

#endif
