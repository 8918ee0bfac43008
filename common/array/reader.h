/* A file being read: its bytes, its lines, and its errors. */
#pragma once

#include "array.h"

enum { PIECE_BYTES = 1 << 16, RAW_BYTES = 1 << 16 };

typedef struct {
    const char *path;
    FILE *file;        /* text is UTF-8 by now */
    double file_bytes; /* infinite for a pipe */
    array_request request;
    array_shape shape;
    lab_array *array;
    lab_error *error; /* status stays 0 until something fails */

    unsigned char raw[RAW_BYTES];
    size_t raw_begin, raw_end;

    /* A line, or a piece of a very long one, without its comment. Pieces keep memory bounded when a
     * whole array stands on one line. */
    char piece[2 * PIECE_BYTES];
    long line;
    bool starts_line, ends_line;
} reader;

size_t reader_peek(reader *r, size_t wanted); /* makes bytes available at raw + raw_begin */
bool reader_comes_next(reader *r, const char *text);
bool reader_next_piece(reader *r); /* false at the end and on an error */

bool reader_allocate(reader *r, double rows, double cols);

/* Both name the file, and the line if it is not 0. */
bool reader_fail(reader *r, const char *format, ...) PRINTF_LIKE(2);
void reader_notice(const reader *r, long line, const char *format, ...) PRINTF_LIKE(3);
