/* Turns preprocessed CUDA into C++ for the emulator. Working after the preprocessor covers macros
 * and included files, and no newline is added or removed, so line numbers hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* On failure, `message` holds "file:line: error: cause". */
bool rewrite_cuda(const char *source, FILE *out, char *message, size_t message_size);
