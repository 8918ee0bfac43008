#include "owners.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "names.h"

enum { LONGEST_GUESSED = 200 };

typedef struct {
    const char *given, *text; /* TEXT=STUDENT, and TEXT alone */
    student_match match;
    bool was_used;
} match_rule;

struct owner_search {
    const course *class;
    const worksheet *sheet;
    lookup canvas_names; /* of those who have no ID, as in a course made from a list */
    match_rule *rules;
    size_t rule_count;
};

/* Canvas writes "Jane Doe" as "doejane". */
static char *as_canvas_writes(const char *name) {
    const char *last = strrchr(name, ' ');
    return plain_squashed(
        last && !strchr(name, ',') ? textf("%s%.*s", last, (int)(last - name), name) : name);
}

static match_rule read_rule(const course *class, const char *given) {
    const char *equals = strrchr(given, '=');
    student_match match =
        equals && equals > given ? match_anything(class, equals + 1) : (student_match){0};
    if (!match.who)
        die(EXIT_BAD_INPUT,
            "--match takes TEXT=STUDENT, with one student's handle, ID or address, not '%s'.",
            printable(given));
    return (match_rule){given, textf("%.*s", (int)(equals - given), given), match, false};
}

owner_search *begin_owner_search(const course *class, const worksheet *sheet,
                                 const lab_flags *flags) {
    owner_search *search = arena_keep(host_alloc(1, sizeof *search));
    *search = (owner_search){
        class, sheet, .rules = arena_keep(host_alloc((size_t)flags->count, sizeof(match_rule)))};
    for (size_t i = 0; i < class->count; i++)
        if (!*class->students[i].field[FIELD_ID])
            lookup_add(&search->canvas_names,
                       arena_keep(as_canvas_writes(class->students[i].field[FIELD_NAME])), i);
    const char *given;
    for (int n = 0; (given = flag_nth(flags, "match", n)); n++)
        search->rules[search->rule_count++] = read_rule(class, given);
    return search;
}

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* FULL NAME_PARTICIPANT_assignsubmission_file[_FILE] */
static bool read_moodle(const owner_search *search, const char *part, ownership *owner) {
    const char *marker = strstr(part, "_assignsubmission_"), *number = marker;
    while (number && number > part && isdigit((unsigned char)number[-1])) number--;
    if (number == marker || number == part) return false;
    const char *rest = strchr(marker + strlen("_assignsubmission_"), '_');
    owner->own_name = rest ? rest + 1 : "";
    const worksheet *sheet = search->sheet;
    size_t row = sheet ? participant_row(sheet, textf("%.*s", (int)(marker - number), number)) : 0;
    owner->match = row && sheet->owners[row]
                       ? match_anything(search->class, sheet->owners[row]->handle)
                       : match_name(search->class, textf("%.*s", (int)(number - part), part));
    owner->is_late = row && is_row_late(sheet, row);
    return true;
}

/* NAME[_LATE]_USER_ATTACHMENT_FILE */
static bool read_canvas(const owner_search *search, const char *part, ownership *owner) {
    const course *class = search->class;
    for (const char *at = part; (at = strchr(at, '_')); at++) {
        size_t user = digits_at(at + 1),
               attachment = user && at[user + 1] == '_' ? digits_at(at + user + 2) : 0;
        if (!attachment || at[user + attachment + 2] != '_') continue;
        bool is_late = at - part >= 5 && strncasecmp(at - 5, "_late", 5) == 0;
        student_match match = match_field(class, FIELD_ID, textf("%.*s", (int)user, at + 1));
        if (!match.count) {
            const char *name = textf("%.*s", (int)(at - part) - 5 * is_late, part);
            match = match_places(
                class, lookup_find(&search->canvas_names, arena_keep(plain_squashed(name))));
        }
        *owner = (ownership){match, at + user + attachment + 3, is_late,
                             strtoll(at + user + 2, NULL, 10)};
        return match.count || class->from == PLATFORM_CANVAS;
    }
    return false;
}

/* Some of the words of "lab4_ann-li (1).cu", the more the better. A number in there is no ID. */
static student_match match_words(const course *class, const char *part) {
    static const char joints[] = "._- ()";
    size_t length = strlen(part);
    for (size_t count = length; count > 0; count--) {
        for (size_t from = 0; from + count <= length; from++) {
            if ((from && !strchr(joints, part[from - 1])) || !strchr(joints, part[from + count]) ||
                strchr(joints, part[from]) || strchr(joints, part[from + count - 1]))
                continue;
            char *words = text_format("%.*s", (int)count, part + from);
            student_match match = match_name(class, words);
            free(words);
            if (match.count) return match;
        }
    }
    return (student_match){0};
}

/* A folder or a file named for the student, perhaps with more after a dot or a _. */
static bool read_plain(const owner_search *search, const char *part, ownership *owner) {
    for (char *text = textf("%s", part), *end = text + strlen(text); end > text; end--) {
        if (*end && *end != '.' && *end != '_') continue;
        *end = '\0';
        if ((owner->match = match_anything(search->class, text)).count) return true;
    }
    return false;
}

/* The outermost name decides. What a student chose comes later in the path, and cannot claim to be
 * somebody else's. */
static ownership read_name(const owner_search *search, const char *name) {
    ownership owner = {0};
    bool is_decided = false, is_canvas = search->class->from == PLATFORM_CANVAS;
    for (const char *at = name; *at && !is_decided; at += *at == '/') {
        int length = (int)strcspn(at, "/");
        const char *part = textf("%.*s", length, at);
        owner = (ownership){0};
        is_decided = (is_canvas && read_canvas(search, part, &owner)) ||
                     read_moodle(search, part, &owner) || read_canvas(search, part, &owner) ||
                     read_plain(search, part, &owner);
        at += length;
        if (*at || !owner.own_name) owner.own_name = base_name(name);
    }
    if (!is_decided && strlen(name) < LONGEST_GUESSED)
        owner.match = match_words(search->class, textf("%.*s", (int)strcspn(name, "/"), name));
    if (!owner.own_name) owner.own_name = name;
    return owner;
}

/* A file that has an owner changes hands only by its whole path. The last rule that fits wins. */
ownership find_owner(owner_search *search, const char *name) {
    ownership owner = read_name(search, name);
    bool has_owner = owner.match.who != NULL;
    for (match_rule *rule = search->rules; rule < search->rules + search->rule_count; rule++) {
        if (has_owner ? strcmp(name, rule->text) != 0 : !strstr(name, rule->text)) continue;
        owner.match = rule->match;
        rule->was_used = true;
    }
    return owner;
}

void report_unused_rules(const owner_search *search) {
    for (const match_rule *rule = search->rules; rule < search->rules + search->rule_count; rule++)
        if (!rule->was_used) notice("--match '%s' fits no unmatched file.", printable(rule->given));
}
