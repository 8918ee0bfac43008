/* A drawing shows each cell as one sign. patterns.md has the grammar. */
#pragma once

#include <stdbool.h>

#define EMPTY_SIGNS ".-_"
#define PLAINTEXT_SIGNS "Oo*" /* these may be mixed, as they are in published files */
#define LIVE_SIGNS PLAINTEXT_SIGNS "#Xx@"

typedef struct {
    char live[sizeof PLAINTEXT_SIGNS];
    bool spaces_are_cells;     /* because it has no other sign for an empty one */
    bool has_zeros_and_hashes; /* in one row, which an array would take for a comment */
    long rows, lines_of_words, other_lines;
} life_drawing;

typedef enum { LINE_BLANK, LINE_COMMENT, LINE_WORDS, LINE_ROW, LINE_OTHER } drawing_line;

/* Finds the signs of any text, and counts its lines of each kind. */
life_drawing survey_drawing(const char *text);

drawing_line classify_line(const life_drawing *drawing, const char *line);
