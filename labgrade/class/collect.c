/* Whose each file is, and which of a student's files is graded. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grading.h"
#include "names.h"
#include "ranking.h"

typedef struct {
    student_match match;
    const char *own_name; /* the file's, without what the platform put before it */
    bool is_late;
    long long attachment; /* Canvas numbers them in order */
} ownership;

enum { LONGEST_GUESSED = 200 };

static size_t digits_at(const char *text) { return strspn(text, "0123456789"); }

/* FULL NAME_PARTICIPANT_assignsubmission_file[_FILE] */
static bool read_moodle(const grading *run, const char *part, ownership *owner) {
    const char *marker = strstr(part, "_assignsubmission_"), *number = marker;
    while (number && number > part && isdigit((unsigned char)number[-1])) number--;
    if (number == marker || number == part) return false;
    const char *rest = strchr(marker + strlen("_assignsubmission_"), '_');
    owner->own_name = rest ? rest + 1 : "";
    size_t row =
        run->sheet ? participant_row(run->sheet, textf("%.*s", (int)(marker - number), number)) : 0;
    owner->match = match_name(&run->class, textf("%.*s", (int)(number - part), part));
    student *listed = row ? (student *)run->sheet->owners[row] : NULL;
    if (listed) owner->match = (student_match){listed, 1, {listed}};
    owner->is_late = row && is_row_late(run->sheet, row);
    return true;
}

/* For a course made from a list, which has no IDs. Canvas writes "Jane Doe" as "doejane". */
static student_match match_squashed(const course *class, const char *text) {
    student_match match = {0};
    const char *wanted = squashed(without_accents(text));
    for (student *who = class->students; *wanted && who < class->students + class->count; who++) {
        const char *name = who->field[FIELD_NAME], *last = strrchr(name, ' ');
        if (*who->field[FIELD_ID]) continue;
        if (!who->run_together)
            who->run_together = squashed(without_accents(
                last && !strchr(name, ',') ? textf("%s%.*s", last, (int)(last - name), name)
                                           : name));
        if (strcmp(who->run_together, wanted) == 0) add_match(&match, who);
    }
    return match;
}

/* NAME[_LATE]_USER_ATTACHMENT_FILE */
static bool read_canvas(const grading *run, const char *part, ownership *owner) {
    for (const char *at = part; (at = strchr(at, '_')); at++) {
        size_t user = digits_at(at + 1),
               attachment = user && at[user + 1] == '_' ? digits_at(at + user + 2) : 0;
        if (!attachment || at[user + attachment + 2] != '_') continue;
        bool is_late = at - part >= 5 && strncasecmp(at - 5, "_late", 5) == 0;
        student_match match = match_field(&run->class, FIELD_ID, textf("%.*s", (int)user, at + 1));
        if (!match.count)
            match =
                match_squashed(&run->class, textf("%.*s", (int)(at - part) - 5 * is_late, part));
        *owner = (ownership){match, at + user + attachment + 3, is_late,
                             strtoll(at + user + 2, NULL, 10)};
        return match.count || run->class.from == PLATFORM_CANVAS;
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
            student_match match = match_name(class, textf("%.*s", (int)count, part + from));
            if (match.count) return match;
        }
    }
    return (student_match){0};
}

/* A folder or a file named for the student, perhaps with more after a dot or a _. */
static bool read_plain(const grading *run, const char *part, ownership *owner) {
    for (char *text = textf("%s", part), *end = text + strlen(text); end > text; end--) {
        if (*end && *end != '.' && *end != '_') continue;
        *end = '\0';
        if ((owner->match = match_anything(&run->class, text)).count) return true;
    }
    return false;
}

/* A file that has an owner changes hands only by its whole path. Returns the rules that applied, a
 * bit for each. */
static uint64_t follow_rules(const grading *run, const char *name, const lab_flags *flags,
                             ownership *owner) {
    const char *rule;
    bool has_owner = owner->match.who != NULL;
    uint64_t applied = 0;
    for (int n = 0; (rule = flag_nth(flags, "match", n)); n++) {
        const char *equals = strrchr(rule, '=');
        student_match match =
            equals && equals > rule ? match_anything(&run->class, equals + 1) : (student_match){0};
        if (!match.who)
            die(EXIT_BAD_INPUT,
                "--match takes TEXT=STUDENT, with one student's handle, ID or address, not '%s'.",
                printable(rule));
        const char *text = textf("%.*s", (int)(equals - rule), rule);
        if (has_owner ? strcmp(name, text) != 0 : !strstr(name, text)) continue;
        owner->match = match;
        applied |= UINT64_C(1) << n % 64;
    }
    return applied;
}

/* The outermost name decides. What a student chose comes later in the path, and cannot claim to be
 * somebody else's. */
static ownership find_owner(const grading *run, const char *name) {
    ownership owner = {0};
    bool is_decided = false;
    for (const char *at = name; *at && !is_decided; at += *at == '/') {
        int length = (int)strcspn(at, "/");
        const char *part = textf("%.*s", length, at);
        owner = (ownership){0};
        bool is_canvas = run->class.from == PLATFORM_CANVAS;
        is_decided = (is_canvas && read_canvas(run, part, &owner)) ||
                     read_moodle(run, part, &owner) || read_canvas(run, part, &owner) ||
                     read_plain(run, part, &owner);
        at += length;
        if (*at || !owner.own_name) owner.own_name = base_name(name);
    }
    if (!is_decided && strlen(name) < LONGEST_GUESSED)
        owner.match = match_words(&run->class, textf("%.*s", (int)strcspn(name, "/"), name));
    if (!owner.own_name) owner.own_name = name;
    return owner;
}

/* Handouts of several labs lie side by side in a student's folder. */
static bool is_for_another_lab(const grading *run, const char *name) {
    for (const graded_lab *lab = graded_labs; lab < graded_labs + GRADED_LABS; lab++)
        if (lab != run->lab && strstr(textf("/%s", name), textf("/%s/", lab->name))) return true;
    return false;
}

static void note_unmatched(grading *run, const entry *file, const student_match *match) {
    const char *reason =
        match->count ? "its name fits several students:" : "no student has that name or number";
    for (size_t i = 0; i < match->count; i++) {
        reason = textf("%s%s %s", reason, i ? "," : "", match->all[i]->handle);
        run->papers[match->all[i] - run->class.students].hindrance =
            "a file could be theirs or a namesake's";
    }
    run->unmatched[run->unmatched_count++] = (stray){file->name, reason};
}

typedef struct {
    int rank;
    long long attachment;
} claim;

static bool is_newer(const entry *file, long long attachment, const entry *other, claim of_other) {
    if (file->is_late != other->is_late) return file->is_late;
    if (attachment && of_other.attachment && attachment != of_other.attachment)
        return attachment > of_other.attachment;
    return file->time > other->time;
}

static void offer(paper *work, claim *best, const entry *file, const ownership *owner, int rank) {
    bool wins = !work->file || rank > best->rank ||
                (rank == best->rank && is_newer(file, owner->attachment, work->file, *best));
    if (work->file) words_add(&work->duplicates, wins ? work->file->name : file->name);
    if (!wins) return;
    *best = (claim){rank, owner->attachment};
    work->file = file;
    work->own_name = owner->own_name;
    work->is_late = owner->is_late;
}

void collect_papers(grading *run, const entry_list *files, const lab_flags *flags) {
    run->papers = lasting(host_alloc(run->class.count + 1, sizeof *run->papers));
    run->unmatched = lasting(host_alloc(files->count + 1, sizeof(stray)));
    run->refused = lasting(host_alloc(files->count + 1, sizeof(stray)));
    claim *best = lasting(host_alloc(run->class.count + 1, sizeof *best));
    EACH_PAPER(work, run) {
        work->who = &run->class.students[work - run->papers];
        work->task = task_of(work->who, run->lab, &run->rules);
    }
    uint64_t applied = 0;
    for (const entry *file = files->entries; file < files->entries + files->count; file++) {
        ownership owner = find_owner(run, file->name);
        applied |= follow_rules(run, file->name, flags, &owner);
        owner.is_late |= file->is_late;
        if (file->refusal) run->refused[run->refused_count++] = (stray){file->name, file->refusal};
        else if (!owner.match.who) note_unmatched(run, file, &owner.match);
        if (!owner.match.who) continue;
        paper *work = &run->papers[owner.match.who - run->class.students];
        int rank = file->path && !is_for_another_lab(run, file->name)
                       ? rank_file(run->lab, file, owner.own_name)
                       : 0;
        if (file->refusal) work->hindrance = textf("a file was refused, because %s", file->refusal);
        else if (rank) offer(work, &best[work - run->papers], file, &owner, rank);
        else words_add(&work->others, file->name);
    }
    EACH_PAPER(work, run) if (work->file) work->hindrance = NULL;
    for (int n = 0; flag_nth(flags, "match", n); n++)
        if (!(applied >> n % 64 & 1))
            notice("--match '%s' fits no unmatched file.", printable(flag_nth(flags, "match", n)));
}
