/* Those of nvcc's rules that the text alone can decide. The rest need overloads and templates
 * resolved, so each function's body gets a mark, by which driver/spaces.c knows it afterwards. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "names.h"

/* A mark is a local variable, whose name is this and then "host", "constexpr", "device", "both",
 * or "branch" for the device's body of a function that has two. In a system header, which is taken
 * on trust, it is "builtin" for the device and "either" for both. */
#define MARK_PREFIX "cuemu_mark_"

#define VARYING_ARRAY "in device code, the size of an array must be a constant"

typedef struct {
    bool extended_lambdas, relaxed_constexpr, relocatable; /* nvcc's flags */
} dialect;

/* Copies preprocessed CUDA to `out` with the marks. False if `messages` has got an error. */
bool apply_rules(const char *source, const name_table *names, dialect flags, FILE *out,
                 FILE *messages);
