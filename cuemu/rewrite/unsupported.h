/* The parts of CUDA that the emulator refuses. Each function returns a feature's name, or NULL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

const char *unsupported_word(const char *word, size_t length);

/* For the path of a header, or the name of a library. */
const char *unsupported_header(const char *path, size_t length);
