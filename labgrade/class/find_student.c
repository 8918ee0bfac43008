/* Finding a course's students by what a file's name or a table calls them. */
#include <stdlib.h>
#include <string.h>

#include "course.h"
#include "names.h"

enum { MOST_LISTED = 8 };

/* The fields that tell students apart, in the order in which match_anything tries them. */
static const field identifiers[] = {FIELD_EMAIL,     FIELD_SIS_LOGIN, FIELD_ID,     FIELD_SIS_USER,
                                    FIELD_ID_NUMBER, FIELD_CLASSROOM, FIELD_GITHUB, FIELDS};

struct student_index {
    lookup handles, fields[STUDENT_FIELDS];
    lookup names[2], plain_names[2]; /* by has_left */
};

/* Of three words, the patronymic is the last or the middle one. */
static const char *short_name(const student *who) {
    if (*who->field[FIELD_FIRST] && *who->field[FIELD_LAST])
        return textf("%s %s", who->field[FIELD_FIRST], who->field[FIELD_LAST]);
    const char *const *words = parts_of(without_list_number(who->field[FIELD_NAME]), " ,");
    if (!words[0] || !words[1] || !words[2] || words[3]) return "";
    if (is_patronymic(words[2])) return textf("%s %s", words[0], words[1]);
    return is_patronymic(words[1]) ? textf("%s %s", words[0], words[2]) : "";
}

static void make_keys(student *who) {
    const char *name = without_list_number(who->field[FIELD_NAME]);
    if (!*name) name = who->field[FIELD_NAME];
    who->key = arena_keep(name_key(name));
    who->plain_key = arena_keep(plain_name_key(name));
    who->short_key = arena_keep(plain_name_key(short_name(who)));
    if (strcmp(who->short_key, who->plain_key) == 0) who->short_key = "";
}

void index_course(course *which) {
    struct student_index *made = arena_keep(host_alloc(1, sizeof *made));
    for (size_t i = 0; i < which->count; i++) {
        student *who = &which->students[i];
        make_keys(who);
        if (who->handle) lookup_add(&made->handles, who->handle, i);
        for (const field *f = identifiers; *f != FIELDS; f++)
            if (*who->field[*f])
                lookup_add(&made->fields[*f], arena_keep(identity_key(who->field[*f])), i);
        lookup_add(&made->names[who->has_left], who->key, i);
        lookup_add(&made->plain_names[who->has_left], who->plain_key, i);
        lookup_add(&made->names[who->has_left], who->short_key, i);
        lookup_add(&made->plain_names[who->has_left], who->short_key, i);
    }
    which->index = made;
}

student_match match_places(const course *in, place_list places) {
    return (student_match){places.count == 1 ? &in->students[places.at[0]] : NULL, places.count,
                           places.at};
}

const student *match_handle(const course *in, const char *handle) {
    return match_places(in, lookup_find(&in->index->handles, handle)).who;
}

student_match match_field(const course *in, field which, const char *value) {
    char *key = identity_key(value);
    place_list found = lookup_find(&in->index->fields[which], key);
    free(key);
    return match_places(in, found);
}

/* One who has left counts only if nobody else fits. */
student_match match_name(const course *in, const char *name) {
    char *key = name_key(name), *plain_key = plain_name_key(name);
    place_list found = {0};
    for (int has_left = 0; has_left < 2 && !found.count; has_left++) {
        found = lookup_find(&in->index->names[has_left], key);
        if (!found.count) found = lookup_find(&in->index->plain_names[has_left], plain_key);
    }
    free(key);
    free(plain_key);
    return match_places(in, found);
}

student_match match_anything(const course *in, const char *text) {
    student_match match = match_places(in, lookup_find(&in->index->handles, text));
    for (const field *f = identifiers; !match.count && *f != FIELDS; f++)
        match = match_field(in, *f, text);
    return match.count ? match : match_name(in, text);
}

const student *match_row_name(const course *in, const char *name, const table_columns *columns,
                              const table_row *row) {
    const student *who = match_name(in, name).who;
    for (const field *f = (const field[]){FIELD_EMAIL, FIELD_ID_NUMBER, FIELDS};
         who && *f != FIELDS; f++) {
        const char *cell = cell_at(row, columns->of[*f]);
        if (*cell && *who->field[*f] && !is_rounded(cell) && match_field(in, *f, cell).who != who)
            return NULL;
    }
    return who;
}

const char *list_handles(const course *in, student_match match) {
    const char *list = "";
    for (size_t i = 0; i < match.count; i++) {
        if (i == MOST_LISTED) return textf("%s and %zu more", list, match.count - i);
        list = textf("%s%s%s", list, i ? ", " : "", in->students[match.at[i]].handle);
    }
    return list;
}
