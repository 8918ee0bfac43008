/* Telling the text formats apart by their contents. */
#include <ctype.h>
#include <string.h>

#include "drawing.h"
#include "formats.h"
#include "words.h"

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + strspn(text, BLANK "\n");
}

/* Rows such as 0110, with nothing between the cells. A column of numbers has no leading zeros, and
 * no state has over three digits. */
static bool is_grid_of_digits(const char *text) {
    size_t width = strspn(text, DIGITS);
    bool is_no_column = width > 3;
    for (; *text; text = next_line(text)) {
        if (strspn(text, DIGITS) != width || !line_has_only(text, DIGITS)) return false;
        is_no_column |= *text == '0';
    }
    return width > 1 && is_no_column;
}

/* A title above an array must not be taken for this. */
static bool is_headless_rle(const char *text, const char *path) {
    size_t word = strcspn(text, BLANK "\n");
    if (strspn(text, DIGITS ".,;") >= word) return false;
    bool has_marks = strcspn(text, DIGITS "$!") < word,
         is_plain = strspn(text, DIGITS "bo.A!") >= word;
    return memchr(text, '$', word) || (is_plain && !*next_line(text)) ||
           (has_marks && (is_plain || has_extension(path, ".rle")));
}

text_format_kind recognise_text(const char *text, const char *path) {
    life_drawing drawing = survey_drawing(text);
    text += strspn(text, BLANK "\n");
    if (starts_with(text, "[M2]") || starts_with(text, "#MCell") || starts_with(text, "3D version"))
        return TEXT_FOREIGN;
    bool has_blocks = false;
    for (; *text == '#'; text = next_line(text)) {
        if (starts_with(text, "#Life 1.05")) return TEXT_LIFE_105;
        if (starts_with(text, "#Life 1.06")) return TEXT_LIFE_106;
        has_blocks |= strncmp(text, "#P", 2) == 0 || strncmp(text, "#R ", 3) == 0;
    }
    const char *width = after_key(text, "x");
    if (width && !strchr("[\n", width[strspn(width, BLANK)]))
        return TEXT_RLE; /* not MATLAB's x = */
    if (*text == '!') return TEXT_DRAWING;
    if (*text && !strchr(text, '$') &&
        (line_has_only(text, ".O*") || (line_has_only(text, ".o") && !strpbrk(text, "b" DIGITS))))
        return has_blocks ? TEXT_LIFE_105 : TEXT_DRAWING;
    if (is_headless_rle(text, path)) return TEXT_RLE;
    if (drawing.has_zeros_and_hashes ||
        (drawing.rows > drawing.lines_of_words && !drawing.other_lines))
        return TEXT_DRAWING;
    if (*text && has_extension(path, ".cells") && !isdigit((unsigned char)*text))
        return TEXT_DRAWING;
    return is_grid_of_digits(text) ? TEXT_DIGITS : TEXT_ARRAY;
}
