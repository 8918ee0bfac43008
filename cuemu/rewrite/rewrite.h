/* Turns preprocessed CUDA into C++ for the emulator. Working after the preprocessor covers macros
 * and included files, and no newline is added or removed, so line numbers hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    char message[1024]; /* on failure, "file:line: error: cause" */
    bool uses_volatile; /* outside the system's headers */
    bool may_misalign;  /* it casts pointers in device code, or has pointers to vectors */
} rewrite_result;

/* `checked` adds the calls that the checker and the profile need. */
bool rewrite_cuda(const char *source, bool checked, FILE *out, rewrite_result *result);
