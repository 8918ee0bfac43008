#include "mentions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 12 }; /* of a name in the middle, which keeps the search linear */

bool is_among(student_match match, size_t place) {
    for (size_t i = 0; i < match.count; i++)
        if (match.at[i] == place) return true;
    return false;
}

student_match either_match(const course *class, student_match a, student_match b) {
    if (!b.count || (a.who && is_among(b, a.at[0]))) return a;
    if (!a.count || (b.who && is_among(a, b.at[0]))) return b;
    place_list both = {arena_keep(host_alloc(a.count + b.count, sizeof(size_t))), a.count};
    memcpy(both.at, a.at, a.count * sizeof(size_t));
    for (size_t i = 0; i < b.count; i++)
        if (!is_among(a, b.at[i])) both.at[both.count++] = b.at[i];
    return match_places(class, both);
}

static bool is_in_word(char c) {
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c) || c == '\'';
}

static bool ends_a_field(char c) { return !c || c == '.' || c == '_'; }

/* A number or a single word in the middle is no ID or login, as "lab_4_final" shows. */
static student_match match_words(const course *class, const char *name, size_t from, size_t to) {
    char *words = text_format("%.*s", (int)(to - from), name + from);
    bool is_field = ends_a_field(name[to]) && (!from || ends_a_field(name[from - 1]));
    student_match match =
        is_field && !from ? match_anything(class, words) : match_name(class, words);
    if (!match.count && is_field && strpbrk(words, "-@")) match = match_anything(class, words);
    free(words);
    return match;
}

/* "Ann Lee Smith" does not mention Ann Lee, but "ann-lee_bob-ray" mentions two students. */
mention find_mention(const course *class, const char *name) {
    mention found = {0};
    for (size_t from = 0, covered = 0, length = strlen(name); from < length; from++) {
        if (!is_in_word(name[from]) || (from && is_in_word(name[from - 1]))) continue;
        student_match longest = {0};
        for (size_t to = from + 1, words = 0; to <= length && (!from || words < MOST_WORDS); to++) {
            if (is_in_word(name[to]) || !(is_in_word(name[to - 1]) || ends_a_field(name[to])))
                continue;
            words++;
            if (to <= covered) continue;
            student_match match = match_words(class, name, from, to);
            if (!match.count) continue;
            longest = match, covered = to;
            found.is_named_for |= !from && ends_a_field(name[to]);
        }
        found.match = either_match(class, found.match, longest);
    }
    return found;
}
