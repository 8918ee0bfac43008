/* The file formats. Matrix Market and text start with their first piece already read. */
#pragma once

#include "reader.h"

bool npy_read(reader *r);
bool pgm_read(reader *r);
bool mtx_read(reader *r);
bool text_read(reader *r);

/* Whether `file` holds what fwrite makes of the expected result, and nothing else. */
bool is_raw(const reader *r, FILE *file);
bool raw_read(reader *r);

void npy_write(FILE *out, const lab_array *array);
