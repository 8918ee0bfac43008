/* Which rows of a new roster are students whom the course knows.
 *
 * Taking one student for another would hand over a task and its grades. So an address or a login
 * decides first, then a number together with the name, then the name. A number alone comes last, as
 * lists get renumbered, and what could be read two ways stops the run. */
#include <string.h>

#include "course.h"
#include "names.h"

typedef enum { NO_NAME, EXACT_NAME, PLAIN_NAME, SHORT_NAME } name_form;

/* What must be equal: a field, where FIELDS is none, and a form of the name. */
typedef struct {
    field which;
    name_form form;
} mark;

static const struct way {
    mark known, listed;
} ways[] = {
#define BOTH(which, form)                                                                          \
    {                                                                                              \
        {which, form}, { which, form }                                                             \
    }
    BOTH(FIELD_EMAIL, NO_NAME),
    BOTH(FIELD_SIS_LOGIN, NO_NAME),
    BOTH(FIELD_CLASSROOM, NO_NAME),
    {{FIELD_SIS_LOGIN, NO_NAME}, {FIELD_EMAIL, NO_NAME}},
    {{FIELD_SIS_LOGIN, NO_NAME}, {FIELD_CLASSROOM, NO_NAME}},
    {{FIELD_SIS_USER, NO_NAME}, {FIELD_CLASSROOM, NO_NAME}},
    {{FIELD_ID_NUMBER, NO_NAME}, {FIELD_CLASSROOM, NO_NAME}},
    BOTH(FIELD_ID, PLAIN_NAME),
    BOTH(FIELD_ID_NUMBER, PLAIN_NAME),
    BOTH(FIELDS, EXACT_NAME),
    BOTH(FIELDS, PLAIN_NAME),
    {{FIELDS, PLAIN_NAME}, {FIELDS, SHORT_NAME}},
    {{FIELDS, SHORT_NAME}, {FIELDS, PLAIN_NAME}},
    BOTH(FIELD_ID, NO_NAME),
    BOTH(FIELD_ID_NUMBER, NO_NAME)};

typedef struct {
    course *known, *roster;
    bool is_renumbered[FIELDS + 1];
    bool *is_found; /* for each known student */
} comparison;

static bool is_number(field which) { return which == FIELD_ID || which == FIELD_ID_NUMBER; }

/* Empty if the student lacks a part of it. */
static const char *key_of(const student *who, mark by) {
    const char *value = by.which == FIELDS ? "any" : arena_keep(identity_key(who->field[by.which]));
    const char *names[] = {"any", without_list_number(who->field[FIELD_NAME]), who->plain_key,
                           who->short_key};
    return *value && *names[by.form] ? textf("%s\n%s", value, names[by.form]) : "";
}

/* Whether a number has passed to another name, while one of the two names is in both lists. */
static bool is_renumbered(const comparison *both, field which) {
    for (size_t i = 0; i < both->roster->count; i++) {
        const student *listed = &both->roster->students[i],
                      *holder = match_field(both->known, which, listed->field[which]).who;
        if (!holder || strcmp(holder->plain_key, listed->plain_key) == 0) continue;
        const student *moved = match_name(both->roster, holder->plain_key).who,
                      *other = match_name(both->known, listed->plain_key).who;
        if ((moved && moved != listed) || (other && other != holder)) return true;
    }
    return false;
}

static bool differ_in(const comparison *both, const student *a, const student *b, field which) {
    const char *x = key_of(a, (mark){which, NO_NAME}), *y = key_of(b, (mark){which, NO_NAME});
    return !both->is_renumbered[which] && *x && *y && strcmp(x, y) != 0;
}

/* Nothing outweighs another ID. An address can change, so it counts only against a bare name. */
static bool could_be_one(const comparison *both, const struct way *how, const student *a,
                         const student *b) {
    for (const field *f = (const field[]){FIELD_EMAIL, FIELD_ID_NUMBER, FIELD_SIS_LOGIN,
                                          FIELD_CLASSROOM, FIELDS};
         *f != FIELDS && how->known.which == FIELDS; f++)
        if (differ_in(both, a, b, *f)) return false;
    return !differ_in(both, a, b, FIELD_ID);
}

/* One who was on the last roster comes before one who had left. */
static student *only_candidate(const comparison *both, const struct way *how, place_list places,
                               const student *listed) {
    student *found = NULL;
    for (int has_left = 0; has_left < 2 && !found; has_left++)
        for (size_t i = 0; i < places.count; i++) {
            student *who = &both->known->students[places.at[i]];
            if (both->is_found[places.at[i]] || who->has_left != has_left ||
                !could_be_one(both, how, who, listed))
                continue;
            if (found)
                die(EXIT_BAD_INPUT,
                    "%s:%ld: this could be %s or %s of course.json. Give the row that student's "
                    "address.",
                    both->roster->source.path, listed->row->line, found->handle, who->handle);
            found = who;
        }
    return found;
}

static bool share_a_word(const student *a, const student *b) {
    const char *words = textf(" %s ", a->plain_key);
    for (const char *const *word = parts_of(b->plain_key, " "); *word; word++)
        if (strstr(words, textf(" %s ", *word))) return true;
    return false;
}

static void require_certainty(const comparison *both, const struct way *how, const student *who,
                              const student *listed, place_list rivals) {
    const char *path = both->roster->source.path;
    for (size_t i = 0; i < rivals.count; i++) {
        const student *rival = &both->roster->students[rivals.at[i]];
        if (rival != listed && !rival->handle && could_be_one(both, how, who, rival))
            die(EXIT_BAD_INPUT,
                "%s: line %ld or line %ld could be %s. Put that student's address or ID, and whole "
                "name, into course.json.",
                path, listed->row->line, rival->row->line, who->handle);
    }
    if (is_number(how->listed.which) && !share_a_word(who, listed))
        die(EXIT_BAD_INPUT,
            "%s:%ld: the ID %s was that of %s, and is now that of %s.\nIf they are one person, "
            "correct the name in course.json. If not, remove the ID there.",
            path, listed->row->line, listed->field[how->listed.which], who->field[FIELD_NAME],
            listed->field[FIELD_NAME]);
}

static void find_by(const comparison *both, const struct way *how) {
    lookup known = {0}, rows = {0};
    for (size_t i = 0; i < both->known->count; i++)
        if (!both->is_found[i])
            lookup_add(&known, key_of(&both->known->students[i], how->known), i);
    for (size_t i = 0; i < both->roster->count && known.used; i++)
        lookup_add(&rows, key_of(&both->roster->students[i], how->listed), i);
    for (size_t i = 0; i < both->roster->count && known.used; i++) {
        student *listed = &both->roster->students[i];
        const char *key = key_of(listed, how->listed);
        student *who =
            listed->handle ? NULL : only_candidate(both, how, lookup_find(&known, key), listed);
        if (!who) continue;
        require_certainty(both, how, who, listed, lookup_find(&rows, key));
        both->is_found[who - both->known->students] = true;
        listed->handle = who->handle;
    }
}

static void renew(student *who, const student *listed, platform from) {
    /* GitHub Classroom's roster has poorer names than any other. */
    bool keeps_name =
        from == PLATFORM_GITHUB && strcmp(who->field[FIELD_NAME], who->field[FIELD_CLASSROOM]) != 0;
    if (!keeps_name && strcmp(who->plain_key, listed->plain_key) != 0)
        printf("renamed: %s is now %s\n", who->field[FIELD_NAME], listed->field[FIELD_NAME]);
    for (int i = keeps_name ? FIELD_NAME + 1 : FIELD_NAME; i < STUDENT_FIELDS; i++)
        if (*listed->field[i]) who->field[i] = listed->field[i];
}

void recognise(course *known, course *roster) {
    drop_row_numbers(known);
    index_course(known);
    comparison both = {known, roster,
                       .is_found = arena_keep(host_alloc(known->count + 1, sizeof(bool)))};
    for (field which = 0; which < STUDENT_FIELDS; which++)
        if (is_number(which) && (both.is_renumbered[which] = is_renumbered(&both, which)))
            notice("%s: IDs have passed from one student to another, so names and addresses decide "
                   "who is who.",
                   roster->source.path);
    for (const struct way *how = ways; how < ways + sizeof ways / sizeof *ways; how++)
        if (!both.is_renumbered[how->listed.which]) find_by(&both, how);

    for (size_t i = 0; i < known->count; i++) {
        student *who = &known->students[i];
        who->has_left = !both.is_found[i];
        /* A file under that number or username is now its new holder's. */
        for (const field *f = (const field[]){FIELD_ID, FIELD_ID_NUMBER, FIELD_GITHUB, FIELDS};
             *f != FIELDS; f++)
            if (match_field(roster, *f, who->field[*f]).count) who->field[*f] = "";
    }
    for (const student *listed = roster->students; listed < roster->students + roster->count;
         listed++)
        if (listed->handle)
            renew(&known->students[match_anything(known, listed->handle).at[0]], listed,
                  roster->from);
}
