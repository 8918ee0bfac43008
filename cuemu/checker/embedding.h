/* How a lab talks to the checker. The functions are weak: only libexec/LAB.check has them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "../profile/settings.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int faults, warnings;
    bool ended_a_launch; /* and skipped the later ones, so the results mean nothing */
    char *text, *json;   /* `json` is members of an object; the caller frees both */
    char *html;          /* sections of a page; the caller frees this too */
    const char *limit;   /* what holds the kernels back most, or NULL without estimates */
} cuemu_report;

/* From now on a fault leaves the device usable, and is reported when the lab asks. */
__attribute__((weak)) void cuemu_embed(bool sanitize, bool profile);
__attribute__((weak)) void cuemu_embed_estimates(bool sanitize, bool profile,
                                                 const cuemu_profile_settings *estimates);

/* When the card would be done with all the work so far. */
__attribute__((weak)) double cuemu_estimated_clock_ms(void);

/* What was found since the last call. */
__attribute__((weak)) cuemu_report cuemu_take_report(void);

typedef struct {
    char kernel[48];
    char place[112];  /* "file.cu:LINE" under the checker, and otherwise empty */
    const void *site; /* the instruction that made it */
    unsigned grid[3], block[3], most_threads, is_refused;
    size_t shared_bytes;
} cuemu_launch;

/* `watch` sees each launch first, and returns false to skip its kernel. The plain emulator has this
 * one too. */
__attribute__((weak)) void cuemu_watch_launches(bool (*watch)(const cuemu_launch *));

typedef struct {
    const void *address, *instruction;
    size_t bytes;
    bool is_write, is_atomic, is_shared; /* an atomic is a write too */
    const char *file;
    int line;
    unsigned block[3], thread[3];
} cuemu_access;

/* `watch` sees each access that a kernel makes to global or shared memory, before it happens. */
__attribute__((weak)) void cuemu_watch_accesses(void (*watch)(const cuemu_access *));

/* For a program that runs the checker itself after a crash. The signal handler then calls `notify`,
 * and does not advise --sanitize. Every program that cuemu links has this one. */
__attribute__((weak)) void cuemu_on_crash(void (*notify)(void));

#ifdef __cplusplus
}
#endif
