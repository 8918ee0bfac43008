/* What the libFuzzer targets share. Each defines `try_input`; scripts/fuzz runs them. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

/* `text` has a zero after its `size` bytes. A call of die() counts as a clean refusal. */
void try_input(char *text, size_t size);

/* From here to the end of the input, a refusal is a finding too. */
void expect_no_refusal(void);

/* A file with these bytes in the fuzzer's own folder, which is the current one. */
const char *as_file(const char *name, const char *bytes, size_t size);

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) __builtin_trap();                                                        \
    } while (0)
