#include "names.h"

#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "../base.h"

enum { LONGEST_SLUG = 48 };

/* An apostrophe does not end a word, as archives drop it from O'Neil. */
static word_list split_words(const char *text) {
    char *lower = lasting(host_alloc(strlen(text) * MB_LEN_MAX + 1, 1)), *to = lower;
    mbstate_t reading = {0}, writing = {0};
    for (size_t length; *text; text += length) {
        wchar_t c;
        length = mbrtowc(&c, text, strlen(text), &reading);
        if (length > MB_LEN_MAX) length = 1, c = L' ', reading = (mbstate_t){0};
        if (c == L'\'' || c == 0x2019 || (c >= 0x300 && c < 0x370)) continue;
        if (iswalnum((wint_t)c)) to += wcrtomb(to, (wchar_t)towlower((wint_t)c), &writing);
        else *to++ = ' ';
    }
    word_list words = {0};
    words_split(&words, lower);
    return words;
}

static const char *join(word_list words, const char *joint) {
    const char *text = "";
    for (size_t i = 0; i < words.count; i++)
        text = textf("%s%s%s", text, i ? joint : "", words.words[i]);
    free(words.words);
    return text;
}

const char *squashed(const char *text) { return join(split_words(text), ""); }

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *name_key(const char *name) {
    word_list words = split_words(name);
    if (words.count) qsort(words.words, words.count, sizeof *words.words, by_text);
    return join(words, " ");
}

/* A letter without an ASCII form stays, or all Chinese names would be equal. */
const char *without_accents(const char *name) {
    iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)converter == -1) return name;
    char *from = textf("%s", printable(name));
    size_t left = strlen(from), room = 8 * left;
    char *plain = lasting(host_alloc(room + 1, 1)), *to = plain;
    bool is_whole = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return is_whole && !strchr(plain, '?') ? plain : name;
}

/* The C library has no Latin form for Cyrillic. */
static const char *in_latin(const char *name) {
    static const char *const letters[] = {"a", "b", "v", "g",  "d",  "e",  "zh", "z",    "i",
                                          "y", "k", "l", "m",  "n",  "o",  "p",  "r",    "s",
                                          "t", "u", "f", "kh", "ts", "ch", "sh", "shch", "",
                                          "y", "",  "e", "yu", "ya", "e",  "e"};
    const char *latin = "";
    mbstate_t reading = {0};
    for (size_t length; *name; name += length) {
        wchar_t c;
        if ((length = mbrtowc(&c, name, strlen(name), &reading)) > MB_LEN_MAX) break;
        size_t place = towlower((wint_t)c) - 0x430;
        latin = place < sizeof letters / sizeof *letters
                    ? textf("%s%s", latin, letters[place])
                    : textf("%s%.*s", latin, (int)length, name);
    }
    return latin;
}

const char *slug(const char *name) {
    char *text = textf("%s", without_accents(in_latin(textf("%.*s", 4 * LONGEST_SLUG, name))));
    for (char *c = text; *c; c++)
        if ((unsigned char)*c >= 0x80) *c = ' ';
    return textf("%.*s", LONGEST_SLUG, join(split_words(text), "-"));
}
