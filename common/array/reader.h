/* What the three file formats share. */
#pragma once

#include <locale.h>

#include "array.h"

enum { PIECE_BYTES = 1 << 16, RAW_BYTES = 1 << 16 };

typedef struct {
    const char *path;
    FILE *file;
    double file_bytes; /* infinite for a pipe */
    array_request request;
    lab_array *array;
    lab_error *error; /* status stays 0 until something fails */

    unsigned char raw[RAW_BYTES];
    size_t raw_begin, raw_end;
    enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

    /* A line, or a piece of a very long one, as UTF-8 without its comment. Pieces keep memory
     * bounded when a whole array stands on one line. */
    char piece[2 * PIECE_BYTES];
    long line;
    bool starts_line, ends_line;
} reader;

/* Bytes: source.c. */
size_t reader_peek(reader *r, size_t wanted); /* makes bytes available at raw + raw_begin */
bool reader_detect_encoding(reader *r);
bool reader_next_piece(reader *r); /* false at the end and on an error */

/* Errors and numbers: number.c. */
bool reader_fail(reader *r, const char *format, ...) PRINTF_LIKE(2); /* names the line, if any */
locale_t enter_c_locale(void); /* returns the one to go back to */
void leave_c_locale(locale_t previous);
bool is_number(const char *word);
bool is_whole(const char *word, double *value); /* digits only */
bool reader_number(reader *r, const char *word, double *value);
const char *reader_objection(const reader *r, double value); /* NULL if it can be stored */

/* Formats. The text ones start with their first piece already read. */
bool reader_allocate(reader *r, double rows, double cols);
bool npy_read(reader *r);
bool mtx_read(reader *r);
bool text_read(reader *r);
void npy_write(FILE *out, const lab_array *array);
