#include "starter.h"

#include <string.h>

#include "../check/files.h"
#include "../check/source_text.h"
#include "../exercise/exercise.h"

/* What follows the mark in a comment, as in "// BEGIN SOLUTION: add them up"; or NULL. */
static const char *after_mark(const char *comment, const char *mark) {
    if (strncasecmp(comment, mark, strlen(mark)) != 0) return NULL;
    const char *rest = comment + strlen(mark);
    if (*rest && *rest != ':') return NULL;
    return trimmed(rest + !!*rest, strlen(rest + !!*rest));
}

static const char *placeholder(const char *line, const char *hint) {
    return textf("%.*s// %s\n", (int)strspn(line, " \t"), line,
                 *hint ? hint : "Your code goes here.");
}

cut_source cut_solution(const char *path) {
    const char *text = read_source(path);
    if (!text) die(EXIT_BAD_INPUT, "%s is over 1 MiB.", path);
    const char *comments = only_comments(text), *hint;
    cut_source made = {"", ""};
    int number = 0, opened = 0;
    for (size_t at = 0, length; text[at]; at += length + (text[at + length] == '\n')) {
        length = strcspn(text + at, "\n");
        const char *line = textf("%.*s\n", (int)length, text + at),
                   *comment = trimmed(comments + at, length);
        number++;
        if ((hint = after_mark(comment, "BEGIN SOLUTION"))) {
            if (opened) break;
            opened = number;
            made.kept = textf("%s%s", made.kept, placeholder(line, hint));
        } else if (after_mark(comment, "END SOLUTION")) {
            if (!opened)
                die(EXIT_BAD_INPUT, "%s:%d: this END SOLUTION has no BEGIN SOLUTION.", path,
                    number);
            opened = 0;
        } else if (opened) {
            made.cut = textf("%s%s", made.cut, line);
        } else if (strncmp(comment, "SOLUTION", 8) == 0 &&
                   (hint = after_mark(comment, "SOLUTION"))) {
            made.cut = textf("%s%s", made.cut, line);
            made.kept = textf("%s%s", made.kept, placeholder(line, hint));
        } else if (strstr(comment, "SOLUTION")) {
            die(EXIT_BAD_INPUT,
                "%s:%d: a mark is a comment that holds just BEGIN SOLUTION, END SOLUTION or "
                "SOLUTION, and perhaps a colon and a hint.",
                path, number);
        } else {
            made.kept = textf("%s%s", made.kept, line);
        }
    }
    if (opened)
        die(EXIT_BAD_INPUT, "%s:%d: this BEGIN SOLUTION has no END SOLUTION.", path, opened);
    return made;
}

const char *model_path(const graded_lab *lab) {
    const char *path = exercise_file(lab, "solution.cu");
    if (!exists(path)) die(EXIT_BAD_INPUT, "%s is missing. It holds the model solution.", path);
    return path;
}
