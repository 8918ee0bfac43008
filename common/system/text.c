#include "text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

short_text format_short(const char *format, ...) {
    short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

short_text format_bytes(double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024) return format_short("%.0f bytes", bytes);
    int unit = (int)fmin(log2(bytes) / 10, 6);
    return format_short("%.15g bytes (%s %s)", ceil(bytes),
                        format_figure(ldexp(bytes, -10 * unit)).text, units[unit - 1]);
}

short_text format_seconds(double seconds) {
    if (seconds < 120) return format_short("%.0f seconds", seconds);
    if (seconds < 7200) return format_short("%.0f minutes", seconds / 60);
    return format_short("%.0f hours", seconds / 3600);
}

short_text format_figure(double value) {
    double size = fabs(value);
    if (size == 0) return format_short("0");
    if (!(size >= 1e-4 && size < 1e9)) return format_short("%.2e", value);
    return format_short("%.*f", (int)fmax(0, 2 - floor(log10(size * 1.0005))), value);
}

short_text format_exact(double value) {
    short_text brief = format_short("%.15g", value);
    return strtod(brief.text, NULL) == value ? brief : format_short("%.17g", value);
}

/* The length of the UTF-8 character at `text`, or 0 if it is malformed. */
static int utf8_length(const char *text) {
    const unsigned char *s = (const unsigned char *)text;
    if (s[0] < 0x80) return 1;
    if (s[0] < 0xC2 || s[0] > 0xF4) return 0;
    int length = s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : 4;
    for (int i = 1; i < length; i++)
        if ((s[i] & 0xC0) != 0x80) return 0;
    bool overlong = (s[0] == 0xE0 && s[1] < 0xA0) || (s[0] == 0xF0 && s[1] < 0x90);
    bool unassignable = (s[0] == 0xED && s[1] > 0x9F) || (s[0] == 0xF4 && s[1] > 0x8F);
    return overlong || unassignable ? 0 : length;
}

short_text format_excerpt(const char *word) {
    short_text result = {{0}};
    size_t used = 0;
    while (*word && used < 40) {
        size_t length = (size_t)utf8_length(word);
        bool printable = length > 1 || (length == 1 && *word >= ' ' && *word != 0x7F);
        if (!printable) length = 1;
        memcpy(result.text + used, printable ? word : "?", length);
        used += length;
        word += length;
    }
    return *word ? format_short("%s...", result.text) : result;
}

char *text_vformat(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) die(EXIT_CANNOT, "out of memory.");
    return text;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

/* open_memstream would lose text without a word when memory runs out. */
typedef struct {
    char **text;
    size_t *size, room;
} collector;

static ssize_t collect(void *cookie, const char *bytes, size_t count) {
    collector *c = cookie;
    size_t size = *c->size + count;
    if (size >= c->room) {
        char *larger = realloc(*c->text, 2 * size);
        if (!larger) return 0;
        *c->text = larger;
        c->room = 2 * size;
    }
    memcpy(*c->text + *c->size, bytes, count);
    (*c->text)[ *c->size = size] = '\0';
    return (ssize_t)count;
}

/* For ftell. */
static int tell(void *cookie, off64_t *offset, int whence) {
    if (*offset != 0 || whence == SEEK_SET) return -1;
    *offset = (off64_t) * ((collector *)cookie)->size;
    return 0;
}

static int release(void *cookie) {
    free(cookie);
    return 0;
}

FILE *text_open(char **text, size_t *size) {
    collector *c = malloc(sizeof *c);
    *text = calloc(1, 1);
    *size = 0;
    FILE *stream = c && *text
                       ? fopencookie(c, "w", (cookie_io_functions_t){NULL, collect, tell, release})
                       : NULL;
    if (!stream) die(EXIT_CANNOT, "out of memory.");
    *c = (collector){text, size, 1};
    return stream;
}

void text_close(FILE *stream) {
    bool lost = ferror(stream);
    if (fclose(stream) != 0 || lost) die(EXIT_CANNOT, "out of memory.");
}

static void put_escaped(FILE *out, const char *text, const char *special, const char *escape) {
    while (*text) {
        int length = utf8_length(text);
        if (length == 0) fputs("\xEF\xBF\xBD", out);
        else if (length > 1) fwrite(text, 1, (size_t)length, out);
        else if (*text < ' ' || strchr(special, *text)) fprintf(out, escape, *text);
        else fputc(*text, out);
        text += length ? length : 1;
    }
}

void put_json_string(FILE *out, const char *text) {
    fputc('"', out);
    put_escaped(out, text, "\"\\", "\\u%04x");
    fputc('"', out);
}

void put_html(FILE *out, const char *text) { put_escaped(out, text, "<>&\"'", "&#%d;"); }

void put_printable(FILE *out, const char *text) {
    for (int length; *text; text += length ? length : 1) {
        length = utf8_length(text);
        const unsigned char *s = (const unsigned char *)text;
        bool is_control = length == 1 ? (s[0] < ' ' && s[0] != '\n' && s[0] != '\t') || s[0] == 0x7F
                                      : length == 2 && s[0] == 0xC2 && s[1] < 0xA0;
        /* XML has no U+FFFE and U+FFFF. */
        bool is_no_character = length == 3 && s[0] == 0xEF && s[1] == 0xBF && s[2] >= 0xBE;
        if (length == 0 || is_no_character) fputs("\xEF\xBF\xBD", out);
        else if (!is_control) fwrite(text, 1, (size_t)length, out);
    }
}

void put_shell_word(FILE *out, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+./:,";
    const char *quote = !*word || word[strspn(word, plain)] ? "'" : "";
    fputs(quote, out);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\''", out);
        else fputc(*word, out);
    }
    fputs(quote, out);
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

void put_base64(FILE *out, const unsigned char *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < count; i += 3) {
        unsigned group = 0;
        for (size_t j = 0; j < 3; j++) group = group << 8 | (i + j < count ? bytes[i + j] : 0);
        for (size_t j = 0; j < 4; j++)
            fputc(i + j <= count ? digits[group >> (18 - 6 * j) & 63] : '=', out);
    }
}
