#include "text_file.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <uchardet/uchardet.h>

#include "../base.h"
#include "encoding.h"

enum { MOST_TEXT_BYTES = 16 << 20 };

char *to_utf8(const char *bytes, size_t size, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        die(EXIT_BAD_INPUT,
            "this machine has no encoding '%s'. iconv -l lists those for --encoding.",
            format_excerpt(encoding).text);
    size_t room = 4 * size;
    char *text = arena_keep(host_alloc(room + 1, 1)), *to = text;
    bool is_whole = iconv(converter, (char **)&bytes, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return is_whole && strlen(text) == (size_t)(to - text) ? text : NULL;
}

const char *guess_encoding(const char *bytes, size_t size, const char *usual) {
    uchardet_t detector = uchardet_new();
    if (uchardet_handle_data(detector, bytes, size) != 0) die(EXIT_CANNOT, "out of memory.");
    uchardet_data_end(detector);
    const char *name = textf("%s", uchardet_get_charset(detector));
    uchardet_delete(detector);
    /* These are what it makes of a few Western names, and no spreadsheet writes them. */
    if (!*name || strstr("MAC-CENTRALEUROPE IBM852 IBM865 ISO-8859-3", name)) return usual;
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) return usual;
    iconv_close(converter);
    return name;
}

void tell_of_guess(const char *what, const char *encoding, const char *text) {
    const char *line = text;
    for (; *text && (unsigned char)*text < 0x80; text++)
        if (*text == '\n') line = text + 1;
    notice("%s: the encoding is guessed to be %s, which gives '%s'.\nIf that is garbled, name "
           "the right one, as in --encoding WINDOWS-1250.",
           what, encoding,
           printable(textf("%.*s", (int)strcspn(textf("%.200s", line), "\r\n"), line)));
}

/* A pipe has no size to ask for, so the bytes are counted as they come. */
static char *read_bounded(const char *path, const char *shown, size_t *size) {
    struct stat about;
    if (stat(path, &about) != 0) die(EXIT_BAD_INPUT, "cannot read %s: %s.", shown, strerror(errno));
    if (S_ISDIR(about.st_mode))
        die(EXIT_BAD_INPUT, "%s is a folder, and not a file of text.", shown);
    char *bytes = host_alloc(MOST_TEXT_BYTES + 1, 1);
    FILE *file = fopen(path, "rb"), *in = file ? utf8_stream(file) : NULL;
    *size = in ? fread(bytes, 1, MOST_TEXT_BYTES + 1, in) : 0;
    if (!in || ferror(in))
        die(errno == EILSEQ ? EXIT_BAD_INPUT : EXIT_CANNOT, "cannot read %s: %s.", shown,
            strerror(errno));
    fclose(in), fclose(file);
    if (*size > MOST_TEXT_BYTES)
        die(EXIT_BAD_INPUT, "%s is over %d MiB, the limit for a table or a rubric.", shown,
            MOST_TEXT_BYTES >> 20);
    return arena_keep(host_resize(bytes, *size + 1, 1));
}

char *read_text_file(const char *path, const char *encoding) {
    const char *shown = printable(path);
    size_t size;
    char *bytes = read_bounded(path, shown, &size), *text = to_utf8(bytes, size, "UTF-8");
    if (strncmp(bytes, "PK\3\4", 4) == 0 || strncmp(bytes, "\xD0\xCF\x11\xE0", 4) == 0)
        die(EXIT_BAD_INPUT, "%s is a workbook or an archive. Export it as CSV.", shown);
    const char *guess =
        text || encoding ? NULL : (encoding = guess_encoding(bytes, size, "WINDOWS-1252"));
    if (!text) text = to_utf8(bytes, size, encoding);
    if (!text)
        die(EXIT_BAD_INPUT, "%s is not text in %s. Save it as UTF-8, or give --encoding.", shown,
            printable(encoding));
    if (guess) tell_of_guess(shown, guess, text);
    while (strncmp(text, "\uFEFF", 3) == 0) text += 3; /* a byte-order mark */
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from == '\r' && from[strspn(from, "\r")] == '\n') continue;
        if (*from != 0x1A) *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    *to = '\0';
    return text;
}
