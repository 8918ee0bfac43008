#include "drawing.h"

#include <ctype.h>

#include "words.h"

static const char *after_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* Three letters in a row, none of which is a sign. */
static bool has_word(const char *line) {
    int letters = 0;
    for (; *line && *line != '\n' && letters < 3; line++)
        letters = isalpha((unsigned char)*line) && !strchr(LIVE_SIGNS, *line) ? letters + 1 : 0;
    return letters == 3;
}

drawing_line classify_line(const life_drawing *drawing, const char *line) {
    line += strspn(line, BLANK);
    if (line_has_only(line, "")) return LINE_BLANK;
    if (*line == '!') return LINE_COMMENT;
    /* Among other live signs, #.. is let through as a row, to be refused there. */
    if (*line == '#')
        return line_has_only(line, *drawing->live == '#' ? "#" EMPTY_SIGNS BLANK : "#.O")
                   ? LINE_ROW
                   : LINE_COMMENT;
    if (line_has_only(line, LIVE_SIGNS EMPTY_SIGNS BLANK)) return LINE_ROW;
    return has_word(line) ? LINE_WORDS : LINE_OTHER;
}

life_drawing survey_drawing(const char *text) {
    life_drawing drawing = {.live = "#", .spaces_are_cells = true};
    for (const char *line = text; *line; line = after_line(line)) {
        char sign = line[strspn(line, EMPTY_SIGNS BLANK)];
        if (line[strspn(line, BLANK)] == '#' || !sign || !strchr(LIVE_SIGNS, sign) ||
            classify_line(&drawing, line) != LINE_ROW)
            continue;
        *drawing.live = sign;
        if (strchr(PLAINTEXT_SIGNS, sign))
            memcpy(drawing.live, PLAINTEXT_SIGNS, sizeof drawing.live);
        break;
    }
    for (const char *line = text; *line; line = after_line(line)) {
        drawing_line kind = classify_line(&drawing, line);
        drawing.rows += kind == LINE_ROW;
        drawing.lines_of_words += kind == LINE_WORDS;
        drawing.other_lines += kind == LINE_OTHER;
        drawing.has_zeros_and_hashes |=
            *line == '0' && line_has_only(line, "0#" BLANK) && !line_has_only(line, "0" BLANK);
        if (kind == LINE_ROW && !line_has_only(line, LIVE_SIGNS BLANK))
            drawing.spaces_are_cells = false;
    }
    return drawing;
}
