/* The flags that cuemu builds into a program. */
#pragma once

/* cuemu/compile.c writes the definition. A lab has none, and then all are 0. */
struct cuemu_program_settings {
    int sanitize, profile, json;
    long timeout_ms;
};
extern "C" const cuemu_program_settings cuemu_settings __attribute__((weak));

inline cuemu_program_settings program_settings() {
    return &cuemu_settings ? cuemu_settings : cuemu_program_settings{};
}
