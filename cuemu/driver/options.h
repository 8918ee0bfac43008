/* cuemu's command line, which is nvcc's with a few flags more. */
#pragma once

#include <stdbool.h>

#include "../rewrite/rules.h"
#include "words.h"

/* What is made, unless it is objects. */
typedef enum { PROGRAM, ARCHIVE, SHARED_LIBRARY, DEVICE_LINK, PREPROCESSED, DEPENDENCIES } goal;

typedef struct {
    const char *card, *report;
    bool sanitize, profile, estimate, sample, json, compile_only, run, verbose;
    bool debug, device_debug, gdb; /* -g, -G and --gdb; each implies those before it */
    bool all_is_cuda;              /* -x cu */
    bool never_runs;               /* like nvcc, it then writes a.out */
    goal goal;
    dialect dialect;
    double timeout; /* 0 for none */
    const char *output, *compiler;
    word_list sources, macros; /* a macro is NAME or NAME=VALUE */
    word_list preprocessor, dependencies, compiler_flags, linker, arguments;
} cuemu_options;

/* Answers --help and --version by itself, and dies on a bad flag or a missing file. */
cuemu_options read_options(int argc, char **argv);

static inline bool is_checked(const cuemu_options *options) {
    return options->sanitize || options->profile || options->estimate;
}
