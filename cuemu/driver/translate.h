/* From preprocessed CUDA to C++: the passes of cuemu/rewrite, in their order. */
#pragma once

#include "../rewrite/rewrite.h"
#include "options.h"

typedef struct {
    rewrite_result found;
    name_table names;
    const char *messages; /* the errors and warnings, as a compiler writes them */
    bool is_accepted;
} translation;

/* Whether any of the program's own files that went into this text mentions __CUDA_ARCH__. */
bool tests_the_architecture(const char *preprocessed);

/* `device` is the text with __CUDA_ARCH__ defined, or null to take the host's alone. */
translation translate(const cuemu_options *options, const char *host, const char *device,
                      const char *output);
