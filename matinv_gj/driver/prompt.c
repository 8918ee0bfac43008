#include "prompt.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "outfile.h"
#include "text.h"

bool input_has_ended(void) { return feof(stdin) || ferror(stdin); }

char *ask(const char *question, ...) {
    if (input_has_ended()) return NULL;
    va_list arguments;
    va_start(arguments, question);
    vprintf(question, arguments);
    va_end(arguments);
    flush_stdout();
    char *line = NULL, *answer = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) > 0) {
        const char *start = line;
        while (isspace((unsigned char)*start)) start++;
        size_t length = strlen(start);
        while (length > 0 && isspace((unsigned char)start[length - 1])) length--;
        if (length > 0) answer = text_format("%.*s", (int)length, start);
    }
    free(line);
    if (input_has_ended() || !isatty(STDIN_FILENO)) putchar('\n'); /* no Enter was echoed */
    return answer;
}

bool ask_size(size_t most, size_t *n) {
    for (char *text; (text = ask("Size n (Enter goes back): "));) {
        uint64_t value = 0;
        const char *end = parse_whole(text, &value);
        bool good = end && !*end && value >= 1 && value <= most;
        if (!good)
            printf("'%s' is not a whole number from 1 to %zu.\n", format_excerpt(text).text, most);
        free(text);
        *n = value;
        if (good) return true;
    }
    return false;
}

/* With `decimal_commas` a comma is part of a number, and otherwise a separator. */
static bool parse_row(const char *text, bool decimal_commas, lab_array *matrix, size_t row,
                      lab_error *error) {
    char *copy = text_format("%s", text), *rest;
    const char *separators = decimal_commas ? " \t;[]" : " \t;[],";
    size_t count = 0;
    bool good = true;
    for (char *word = strtok_r(copy, separators, &rest); word && good;
         word = strtok_r(NULL, separators, &rest), count++) {
        char *comma = strchr(word, ','), *end;
        if (comma) *comma = '.';
        double value = strtod(word, &end);
        if (*end || !isfinite(matrix->type == ARRAY_F32 ? (float)value : value))
            good = fail(error, EXIT_BAD_INPUT, "'%s' is not a finite number.",
                        format_excerpt(word).text);
        else if (count < matrix->cols) array_set(matrix, row * matrix->cols + count, value);
    }
    free(copy);
    return good && (count == matrix->cols ||
                    fail(error, EXIT_BAD_INPUT, "A row has %zu numbers, and that has %zu.",
                         matrix->cols, count));
}

/* Commas are decimal if something else separates the numbers, as in "1,5 2" but not "1, 2". */
static bool has_decimal_commas(const char *text, size_t n) {
    return (n == 1 || strpbrk(text, " \t;")) && !strstr(text, ", ") && !strstr(text, " ,");
}

bool ask_rows(lab_array *matrix) {
    for (size_t row = 0; row < matrix->rows;) {
        char *text = ask("Row %zu: ", row + 1);
        if (!text) return false;
        lab_error error;
        if (parse_row(text, has_decimal_commas(text, matrix->cols), matrix, row, &error)) row++;
        else printf("%s Type it again.\n", error.message);
        free(text);
    }
    return true;
}

bool may_write(const char *path) {
    lab_error error;
    if (!outfile_can_write(path, &error)) {
        printf("Sorry: %s\n", error.message);
        return false;
    }
    if (access(path, F_OK) != 0) return true;
    char *answer = ask("%s exists. Replace it? (y/n): ", path);
    bool agreed = answer && tolower((unsigned char)*answer) == 'y';
    free(answer);
    return agreed;
}
