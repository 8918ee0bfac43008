/* What labgrade's pages share. They hold no script and load nothing. */
#pragma once

#include "grading.h"

/* Like fprintf with only %s, each of which is escaped. */
void put_markup(FILE *out, const char *markup, ...);

/* The file is in place after outfile_commit. */
FILE *open_page(const char *path, const char *title);
void close_page(FILE *out);

/* A row of a table of the class "facts". */
void put_fact(FILE *out, const char *label, const char *text);

/* A link to the student's feedback. `way` leads to the folder of the lab's grades. */
void put_student(FILE *out, const char *way, const student *who);

/* A source's lines in UTF-8, with empty ones. There are none if it is too long to be graded. */
word_list source_lines(const char *path);

/* A row of a table of the class "source". */
void put_source_line(FILE *out, const char *anchor, size_t number, const char *text,
                     const char *class);
