/* Turns preprocessed CUDA into C++ for the emulator. Working after the preprocessor covers macros
 * and included files, and no newline is added or removed, so line numbers hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    bool is_unsupported; /* it failed on a part of CUDA that the emulator lacks */
    bool uses_volatile;  /* outside the system's headers */
    bool may_misalign;   /* it casts pointers in device code, or has pointers to vectors */
} rewrite_result;

/* `checked` adds the calls that the checker and the profile need. False if `messages` has got an
 * error. */
bool rewrite_cuda(const char *source, bool checked, FILE *out, FILE *messages,
                  rewrite_result *result);
