#include "owners.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "json.h"
#include "mentions.h"
#include "names.h"

typedef struct {
    const char *given, *text; /* TEXT=STUDENT, and TEXT alone */
    student_match match;      /* of no student, for nobody */
    bool was_used;
} match_rule;

struct owner_search {
    const course *class;
    const worksheet *sheet;
    json_t *matches;
    const char *assignment; /* what the folders of GitHub Classroom's clones begin with, or NULL */
    lookup canvas_names;    /* of those who have no ID, as in a course made from a list */
    lookup participants;    /* Moodle's numbers, from the name that they come with */
    lookup doubted; /* the fingerprints of files that an earlier run left between students */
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
    if (!match.who && !(equals && equals > given && strcmp(equals, "=nobody") == 0))
        die(EXIT_BAD_INPUT,
            "--match takes TEXT=nobody or TEXT=STUDENT, with one student's handle, ID or address, "
            "not '%s'.",
            printable(given));
    return (match_rule){given, textf("%.*s", (int)(equals - given), given), match, false};
}

/* A clone is ASSIGNMENT-USERNAME, and both may hold a -. The beginning that the most folders share
 * is the assignment, so that "lab-bo-lee" is never the work of "lee". */
static const char *find_assignment(const course *class, const entry_list *files) {
    lookup seen = {0}, starts = {0};
    const char *best = NULL;
    for (size_t i = 0; i < files->count; i++)
        for (const char *const *part = parts_of(files->entries[i].name, "/"); *part && part[1];
             part++) {
            if (lookup_find(&seen, *part).count) continue;
            lookup_add(&seen, *part, i);
            for (const char *dash = *part; (dash = strchr(dash, '-')); dash++) {
                if (!match_field(class, FIELD_GITHUB, dash + 1).who) continue;
                const char *start = textf("%.*s", (int)(dash + 1 - *part), *part);
                lookup_add(&starts, start, i);
                size_t count = lookup_find(&starts, start).count,
                       most = best ? lookup_find(&starts, best).count : 0;
                if (!best || count > most || (count == most && strlen(start) < strlen(best)))
                    best = start;
            }
        }
    return best;
}

/* FULL NAME_PARTICIPANT_assignsubmission_file[_FILE] gives the place of PARTICIPANT, or NULL. */
static const char *find_participant(const char *part) {
    const char *marker = strstr(part, "_assignsubmission_"), *number = marker;
    while (number && number > part && isdigit((unsigned char)number[-1])) number--;
    return number == marker || number == part ? NULL : number;
}

static void list_participants(lookup *into, const entry_list *files) {
    for (size_t i = 0; i < files->count; i++)
        for (const char *const *part = parts_of(files->entries[i].name, "/"); *part; part++) {
            const char *number = find_participant(*part);
            if (!number) continue;
            lookup_add(into, textf("%.*s", (int)(number - *part), *part),
                       strtoul(number, NULL, 10));
            break;
        }
}

static bool has_namesake(const owner_search *search, const char *name) {
    place_list numbers = lookup_find(&search->participants, name);
    for (size_t i = 1; i < numbers.count; i++)
        if (numbers.at[i] != numbers.at[0]) return true;
    return false;
}

owner_search *begin_owner_search(grading *run, const entry_list *files, const worksheet *sheet,
                                 const lab_flags *flags) {
    const course *class = &run->class;
    owner_search *search = arena_keep(host_alloc(1, sizeof *search));
    *search = (owner_search){
        class, sheet, run->matches, find_assignment(class, files),
        .rules = arena_keep(host_alloc((size_t)flags->count + 1, sizeof(match_rule)))};
    for (size_t i = 0; i < class->count; i++)
        if (!*class->students[i].field[FIELD_ID])
            lookup_add(&search->canvas_names,
                       arena_keep(as_canvas_writes(class->students[i].field[FIELD_NAME])), i);
    list_participants(&search->participants, files);
    EACH_STRAY(file, run)
    if (!file->is_refused && file->owners.count) lookup_add(&search->doubted, file->fingerprint, 0);
    const char *given;
    for (int n = 0; (given = flag_nth(flags, "match", n)); n++)
        search->rules[search->rule_count++] = read_rule(class, given);
    return search;
}

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* A participant may have the name of a student, and be somebody who has enrolled since. */
static bool read_moodle(const owner_search *search, const char *part, ownership *owner) {
    const char *number = find_participant(part);
    if (!number) return false;
    const char *rest = strchr(number + digits_at(number) + strlen("_assignsubmission_"), '_'),
               *name = textf("%.*s", (int)(number - part), part);
    owner->own = (owned_file){.own_path = rest ? rest + 1 : "", .is_from_platform = true};
    const worksheet *sheet = search->sheet;
    size_t row = sheet ? participant_row(sheet, textf("%.*s", (int)digits_at(number), number)) : 0;
    const student *listed = row ? sheet->owners[row] : NULL;
    owner->is_told = row != 0;
    owner->match =
        listed ? match_anything(search->class, listed->handle) : match_name(search->class, name);
    if (!listed && (row || has_namesake(search, name))) owner->match.who = NULL;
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
        if (!match.count && class->from != PLATFORM_CANVAS) return false;
        owner->match = match;
        owner->own =
            (owned_file){NULL, at + user + attachment + 3, strtoll(at + user + 2, NULL, 10),
                         is_late ? MARKED_LATE : MARKED_ON_TIME, true};
        return true;
    }
    return false;
}

static bool read_clone(const owner_search *search, const char *part, ownership *owner) {
    const char *start = search->assignment;
    if (!start || strncmp(part, start, strlen(start)) != 0) return false;
    return (owner->match = match_field(search->class, FIELD_GITHUB, part + strlen(start))).count;
}

/* A name among other words, as in "lab4_ann-li (1)", is only a guess. The outermost is kept in
 * `guess`, and counts beside a file or a folder that is named for a student. */
static bool read_plain(const owner_search *search, const char *part, student_match *guess,
                       ownership *owner) {
    mention found = find_mention(search->class, part);
    if (found.is_named_for) owner->match = either_match(search->class, *guess, found.match);
    else if (!guess->count) *guess = found.match;
    return found.is_named_for;
}

/* The outermost name decides. What a student chose comes later in the path, and cannot claim to be
 * somebody else's. */
static ownership read_name(const owner_search *search, const char *name) {
    ownership owner = {0};
    student_match guess = {0};
    bool is_decided = false, is_canvas = search->class->from == PLATFORM_CANVAS;
    for (const char *at = name; *at && !is_decided; at += *at == '/') {
        int length = (int)strcspn(at, "/");
        const char *part = textf("%.*s", length, at);
        owner = (ownership){0};
        is_decided = (is_canvas && read_canvas(search, part, &owner)) ||
                     read_moodle(search, part, &owner) || read_canvas(search, part, &owner) ||
                     read_clone(search, part, &owner) || read_plain(search, part, &guess, &owner);
        at += length;
        const char *start = owner.own.own_path ? owner.own.own_path : *at ? "" : part;
        owner.own.own_path = is_decided ? textf("%s%s", start, at + (!*start && *at)) : name;
    }
    if (!is_decided) owner.match = guess;
    if (!owner.own.own_path || !*base_name(owner.own.own_path)) owner.own.own_path = name;
    return owner;
}

/* Whether these files of one folder or archive are one student's, as those of "ann-lee.zip" are.
 * So are those of an archive in which no file has an owner. */
static bool is_one_student_s(const owner_search *search, const entry *files, size_t count) {
    student_match named = read_name(search, textf("%s/", files->holder)).match;
    if (!named.count && !is_archive(files->holder)) return false;
    const size_t *other = NULL;
    for (const entry *file = files; file < files + count; file++) {
        ownership inner = read_name(search, file->name);
        if (!named.count && (inner.match.count || inner.own.is_from_platform ||
                             text_of(search->matches, fingerprint(file->name, file->content))))
            return false;
        if (!inner.match.count || is_among(named, *inner.match.at)) continue;
        /* A class's folder or archive may have a student's number for its name by chance. */
        if (!is_archive(files->holder) || inner.own.is_from_platform ||
            (other && *other != *inner.match.at))
            return false;
        other = inner.match.at;
    }
    return true;
}

void name_by_holders(const owner_search *search, entry_list *files) {
    for (size_t from = 0, to = 0; from < files->count; from = to) {
        entry *first = &files->entries[from];
        while (to < files->count && strcmp(files->entries[to].origin, first->origin) == 0) to++;
        if (!is_one_student_s(search, first, to - from)) continue;
        for (entry *file = first; file < files->entries + to; file++)
            file->name = textf("%s/%s", file->holder, file->name);
    }
}

/* A file that has an owner changes hands only by its whole path. */
static bool rule_fits(const match_rule *rule, const char *name, bool has_owner) {
    return has_owner ? strcmp(name, rule->text) == 0 : strstr(name, rule->text) != NULL;
}

/* The last that fits wins. */
static const match_rule *find_rule(owner_search *search, const char *name, bool has_owner) {
    const match_rule *found = NULL;
    for (match_rule *rule = search->rules; rule < search->rules + search->rule_count; rule++)
        if (rule_fits(rule, name, has_owner)) rule->was_used = true, found = rule;
    return found;
}

ownership find_owner(owner_search *search, const entry *file) {
    ownership owner = read_name(search, file->name);
    const char *key = fingerprint(file->name, file->content), *told = text_of(search->matches, key);
    if (!owner.is_told && lookup_find(&search->doubted, key).count) owner.match.who = NULL;
    const match_rule *rule = find_rule(search, file->name, owner.match.who != NULL);
    if (rule) told = rule->match.who ? rule->match.who->handle : "";
    else if (!told && owner.is_told && owner.match.who) told = owner.match.who->handle;
    if (told) set_json(search->matches, key, json_string(told));
    if (told && match_handle(search->class, told))
        owner.match = match_anything(search->class, told);
    owner.is_nobody_s = told && !*told;
    owner.own.file = file;
    if (file->is_late) owner.own.mark = DECLARED_LATE;
    return owner;
}

bool is_dismissed(owner_search *search, const char *name, bool has_owner) {
    bool fits = false;
    for (match_rule *rule = search->rules; rule < search->rules + search->rule_count; rule++)
        if (!rule->match.who && rule_fits(rule, name, has_owner)) fits = rule->was_used = true;
    return fits;
}

void match_kept_stray(owner_search *search, stray *kept) {
    const match_rule *rule =
        find_rule(search, kept->name, kept->is_refused && kept->owners.count == 1);
    if (!rule || !rule->match.who) return;
    const char *handle = rule->match.who->handle;
    kept->owners = (word_list){0};
    words_add(&kept->owners, handle);
    if (*kept->fingerprint) set_json(search->matches, kept->fingerprint, json_string(handle));
    if (kept->is_refused) return;
    kept->reason = textf("it is matched to %s, and must be given again to be graded", handle);
    notice("%s: %s.", kept->name, kept->reason);
}

void report_unused_rules(const owner_search *search) {
    for (const match_rule *rule = search->rules; rule < search->rules + search->rule_count; rule++)
        if (!rule->was_used) notice("--match '%s' fits no unmatched file.", printable(rule->given));
}
