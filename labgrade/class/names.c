#include "names.h"

#include <ctype.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "../base.h"

enum { LONGEST_SLUG = 48, MOST_SLUGGED_BYTES = 4 * LONGEST_SLUG, MOST_LIST_DIGITS = 4 };

/* Its letters and digits in lower case, and a space for anything else. An apostrophe does not end a
 * word, as archives drop it from O'Neil. */
static char *in_lower_case(const char *text) {
    const char *end = text + strlen(text);
    /* A few letters take a byte more in lower case. */
    char *lower = host_alloc(2 * (size_t)(end - text) + MB_LEN_MAX, 1), *to = lower;
    mbstate_t reading = {0}, writing = {0};
    for (size_t length; text < end; text += length) {
        wchar_t c;
        length = mbrtowc(&c, text, (size_t)(end - text), &reading);
        if (length > MB_LEN_MAX) length = 1, c = L' ', reading = (mbstate_t){0};
        if (c == L'\'' || c == 0x2019 || (c >= 0x300 && c < 0x370)) continue;
        c = (wchar_t)towlower((wint_t)c);
        c = c == L'ё' ? L'е' : c == L'й' ? L'и' : c; /* their marks are dropped or stored apart */
        if (iswalnum((wint_t)c)) to += wcrtomb(to, c, &writing);
        else *to++ = ' ';
    }
    return lower;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef enum { AS_WRITTEN, SORTED } word_order;

/* `joint` is one character at most. */
static char *join_words(const char *text, word_order order, const char *joint) {
    char *lower = in_lower_case(text), *joined = host_alloc(strlen(lower) + 1, 1), *to = joined,
         *rest;
    word_list words = {0};
    for (char *word = strtok_r(lower, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words_add(&words, word);
    if (order == SORTED && words.count)
        qsort(words.words, words.count, sizeof *words.words, by_text);
    for (size_t i = 0; i < words.count; i++)
        to = stpcpy(stpcpy(to, i ? joint : ""), words.words[i]);
    free(words.words);
    free(lower);
    return joined;
}

/* A name with a letter that has no ASCII form stays, or all Chinese names would be equal. */
static char *without_accents(const char *name) {
    static iconv_t converter;
    if (!converter) converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    size_t left = strlen(name), room = 8 * left;
    char *from = (char *)name, *plain = host_alloc(room + 1, 1), *to = plain;
    bool is_whole =
        (intptr_t)converter != -1 && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (is_whole && !strchr(plain, '?')) return plain;
    free(plain);
    return text_format("%s", name);
}

static char *join_plain_words(const char *text, word_order order, const char *joint) {
    char *plain = without_accents(text), *joined = join_words(plain, order, joint);
    free(plain);
    return joined;
}

char *squashed(const char *text) { return join_words(text, AS_WRITTEN, ""); }
char *name_key(const char *name) { return join_words(name, SORTED, " "); }
char *plain_squashed(const char *text) { return join_plain_words(text, AS_WRITTEN, ""); }
char *plain_name_key(const char *name) { return join_plain_words(name, SORTED, " "); }

/* The C library has no Latin form for Cyrillic. */
static char *start_in_latin(const char *name) {
    static const char *const letters[] = {"a", "b", "v", "g",  "d",  "e",  "zh", "z",    "i",
                                          "y", "k", "l", "m",  "n",  "o",  "p",  "r",    "s",
                                          "t", "u", "f", "kh", "ts", "ch", "sh", "shch", "",
                                          "y", "",  "e", "yu", "ya", "e",  "e"};
    char *latin;
    size_t size;
    FILE *out = text_open(&latin, &size);
    mbstate_t reading = {0};
    for (size_t length, used = 0; name[used] && used < MOST_SLUGGED_BYTES; used += length) {
        wchar_t c;
        if ((length = mbrtowc(&c, name + used, strnlen(name + used, MOST_SLUGGED_BYTES - used),
                              &reading)) > MB_LEN_MAX)
            break;
        size_t place = towlower((wint_t)c) - 0x430;
        if (place < sizeof letters / sizeof *letters) fputs(letters[place], out);
        else fwrite(name + used, 1, length, out);
    }
    text_close(out);
    return latin;
}

char *slug(const char *name) {
    char *latin = start_in_latin(name), *plain = without_accents(latin);
    for (char *c = plain; *c; c++)
        if ((unsigned char)*c >= 0x80) *c = ' ';
    char *joined = join_words(plain, AS_WRITTEN, "-");
    joined[strnlen(joined, LONGEST_SLUG)] = '\0';
    free(plain);
    free(latin);
    return joined;
}

char *identity_key(const char *text) {
    while (text[0] == '0' && text[1]) text++;
    char *key = text_format("%s", text);
    for (char *c = key; *c; c++) *c = (char)tolower((unsigned char)*c);
    return key;
}

const char *without_list_number(const char *line) {
    const char *number = line + (*line == '#' || *line == '(') + 3 * (strncmp(line, "№", 3) == 0);
    number += *number == ' ';
    size_t digits = strspn(number, "0123456789");
    const char *rest = digits > 0 && digits <= MOST_LIST_DIGITS ? number + digits : line;
    if (rest > line && *rest && !strchr(" .):,", *rest)) return line; /* as in "3rd" */
    if (rest > line) rest += strspn(rest, " .):,");
    for (const char *const *bullet = WORDS("- ", "* ", "• ", "– ", "— "); *bullet; bullet++)
        if (strncmp(rest, *bullet, strlen(*bullet)) == 0) return rest + strlen(*bullet);
    return rest;
}

bool is_patronymic(const char *word) {
    const char *lower = textf("%s ", (char *)arena_keep(squashed(word)));
    for (const char *const *ending = WORDS("ич ", "вна ", "чна ", "vich ", "vych ", "vna ");
         *ending; ending++)
        if (strstr(lower, *ending)) return true;
    return false;
}
