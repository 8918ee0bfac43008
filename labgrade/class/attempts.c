#include "attempts.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../authoring/starter.h"
#include "../check/files.h"
#include "../check/source_text.h"
#include "outfile.h"
#include "whole_file.h"

enum { MOST_CANDIDATES = 8 };

/* What a file is to its student. The higher comes first. */
typedef enum {
    NO_WORK,
    REPORT,
    COMPANION,
    STARTER,
    RESULT,
    OTHER_SOURCE,
    HAS_MAIN,
    HAS_SOLVE,
    NAMED_SOLUTION
} role;

void add_owned_file(owned_files *list, owned_file file) {
    list->files = array_grow(list->files, list->count, sizeof file);
    list->files[list->count++] = file;
}

const char *starter_body(const graded_lab *lab) {
    static const char *bodies[MOST_LABS];
    const char **body = &bodies[lab - graded_labs];
    if (*body) return *body;
    if (lab->folder) return *body = cut_solution(model_path(lab)).kept;
    size_t size;
    const char *text =
        arena_keep(read_whole(suite_file(textf("libexec/labgrade/%s.cu", lab->name)), &size));
    const char *end = strstr(text, "*/\n");
    return *body = end ? end + 3 : text;
}

/* Without comments and white space, which editors and Windows change. */
static const char *bare_code(const char *text) {
    char *code = textf("%s", without_comments(text)), *to = code;
    for (const char *from = code; *from; from++)
        if (!strchr(" \t\r\n", *from)) *to++ = *from;
    *to = '\0';
    return code;
}

static bool defines(const char *code, const char *function) {
    regex_t head;
    if (regcomp(&head, textf("%s\\([^;{}]*\\)(noexcept)?\\{", function), REG_EXTENDED | REG_NOSUB))
        die(EXIT_CANNOT, "out of memory.");
    bool is_there = regexec(&head, code, 0, NULL, 0) == 0;
    regfree(&head);
    return is_there;
}

/* A file of its own, named for the student, is meant as the solution too. */
static bool stands_alone(const owned_file *own) {
    return !strchr(own->file->name, '/') && !own->is_from_platform;
}

static role role_of_source(const graded_lab *lab, const owned_file *own) {
    const char *text = read_source(own->file->path), *code = text ? bare_code(text) : "";
    if (strcmp(code, bare_code(starter_body(lab))) == 0) return STARTER;
    if (!defines(code, "(int|_t|auto)solve"))
        return defines(code, "main") ? HAS_MAIN : OTHER_SOURCE;
    return stands_alone(own) || strncasecmp(base_name(own->own_path), "solution", 8) == 0
               ? NAMED_SOLUTION
               : HAS_SOLVE;
}

/* As "lab4_tiled", "ann-lee_lab4_tiled.tar.gz" and "lab4_tiled-1.cu" are. Or NULL. */
static const graded_lab *lab_named_by(const char *part) {
    const char *end = strstr(part, ".tar") ? strstr(part, ".tar") : strrchr(part, '.'),
               *stem = textf("%.*s.", (int)(end ? (size_t)(end - part) : strlen(part)), part);
    const graded_lab *found = NULL;
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
        if (fit_of_name(stem, textf("%s.", lab->name)) &&
            (!found || strlen(lab->name) > strlen(found->name)))
            found = lab;
    return found;
}

/* Handouts and packs of several labs lie side by side. The innermost folder or pack decides. */
static bool is_for_another_lab(const graded_lab *own, const char *name) {
    const graded_lab *named = own;
    for (const char *const *part = parts_of(name, "/"); *part && part[1]; part++)
        if (lab_named_by(*part)) named = lab_named_by(*part);
    return named != own;
}

static role role_of(const graded_lab *lab, const owned_file *own) {
    const char *name = own->file->name, *base = base_name(own->own_path);
    if (!own->file->path || is_for_another_lab(lab, name)) return NO_WORK;
    if (is_source(name)) return role_of_source(lab, own);
    if (is_companion(base) || fit_of_name(base, "choices.txt")) return COMPANION;
    if (is_report(base)) return REPORT;
    bool is_input = strstr(textf("/%s", name), "/inputs/") ||
                    strcasestr(" a b activity readme report cmakelists ",
                               textf(" %.*s ", (int)strcspn(base, "."), base));
    return is_input ? NO_WORK : RESULT;
}

const char *kept_source_path(const grading *run, const char *hash) {
    return textf("%s/.sources/%s", run->output, hash);
}

/* The pages of later runs show it, and compare it with later work. */
static const char *keep_source(const grading *run, const char *path) {
    const char *text = read_source(path);
    if (!text) return path;
    const char *copy = kept_source_path(run, textf("%016" PRIx64, hash_text(0, text)));
    if (exists(copy)) return copy;
    make_folders(kept_source_path(run, ""));
    FILE *out = outfile_open(copy);
    fputs(text, out);
    outfile_close(out);
    outfile_commit();
    return copy;
}

/* One that was given in an earlier run too keeps what was known of it then. */
static void merge_attempt(submission *work, attempt fresh) {
    EACH_ATTEMPT(known, work) {
        if (strcmp(known->name, fresh.name) != 0 ||
            (known->content && strcmp(known->id, fresh.id) != 0))
            continue;
        if (!known->is_kept) return;
        fresh.result = known->result;
        fresh.passed_before = known->passed_before || outcome_passed(&known->result);
        fresh.submitted = known->submitted;
        if (known->content && !fresh.mark && known->mark != DECLARED_LATE) fresh.mark = known->mark;
        *known = fresh;
        return;
    }
    if (fresh.has_solve) work->unused.count = 0;
    add_attempt(work, &fresh);
}

typedef struct {
    const grading *run;
    submission *work;
    owned_files all, companions;
    role *roles;
    bool *is_accounted_for; /* it is in an attempt, or came beside one */
} sorting;

static void make_attempt(const sorting *s, size_t place, size_t batch) {
    const owned_file *own = &s->all.files[place];
    attempt made = {own->file->name,
                    own->file->content,
                    .handed = with_companions(own, s->companions),
                    .has_solve = s->roles[place] >= HAS_SOLVE,
                    .is_from_platform = own->is_from_platform,
                    .batch = batch,
                    .attachment = own->attachment,
                    .file_time = own->file->time,
                    .mark = own->mark};
    uint64_t hash = made.content;
    for (handed_file *file = made.handed.files; file < made.handed.files + made.handed.count;
         file++) {
        for (size_t i = 0; i < s->all.count; i++)
            s->is_accounted_for[i] |= s->all.files[i].file->path == file->path;
        if (is_companion(file->name)) file->path = keep_source(s->run, file->path);
        hash = hash_text(hash, file->name);
        if (file > made.handed.files) hash = hash_file(hash, file->path);
    }
    made.id = textf("%016" PRIx64, hash);
    merge_attempt(s->work, made);
}

/* "solution-1.cu" is a second upload of solution.cu, and "solution-old.cu" is not. A file
 * with another lab's name may have grown from that lab's, so it is only last. */
static int rank_of_name(const graded_lab *lab, const owned_file *own) {
    const graded_lab *named = lab_named_by(base_name(own->own_path));
    if (named && named != lab) return -1;
    return stands_alone(own) || fit_of_name(base_name(own->own_path), "solution.cu") == SAME_NAME;
}

static int depth_of(const owned_file *own) {
    int depth = 0;
    for (const char *c = own->own_path; *c; c++) depth += *c == '/';
    return depth;
}

/* A file's time comes late, as a clone or a copy gives all of them new ones. */
static bool comes_before(const graded_lab *lab, const owned_file *a, const owned_file *b) {
    int lead = rank_of_name(lab, a) - rank_of_name(lab, b);
    if (lead) return lead > 0;
    if (a->attachment && b->attachment && a->attachment != b->attachment)
        return a->attachment > b->attachment;
    if (depth_of(a) != depth_of(b)) return depth_of(a) < depth_of(b);
    if (a->file->time != b->file->time) return a->file->time > b->file->time;
    return strlen(a->own_path) < strlen(b->own_path);
}

/* Makes attempts of the first `most` files of that role, and marks them as taken. */
static void take_first(const sorting *s, size_t from, size_t to, role wanted, int most) {
    for (size_t first; most > 0; most--) {
        first = to;
        for (size_t i = from; i < to; i++)
            if (s->roles[i] == wanted &&
                (first == to || comes_before(s->run->lab, &s->all.files[i], &s->all.files[first])))
                first = i;
        if (first == to) return;
        make_attempt(s, first, from);
        s->roles[first] = COMPANION;
    }
}

/* Of the files that came in one folder or archive. Only running the lab shows which of several
 * results has the right shape, so each is an attempt. */
static void take_batch(const sorting *s, size_t from, size_t to) {
    role top = NO_WORK;
    for (size_t i = from; i < to; i++)
        if (s->roles[i] > top) top = s->roles[i];
    bool takes_all = top == RESULT || (top >= HAS_SOLVE && s->run->rules.counts_best);
    if (top >= STARTER) take_first(s, from, to, top, takes_all ? MOST_CANDIDATES : 1);
    if (top > RESULT && top < HAS_SOLVE) take_first(s, from, to, RESULT, MOST_CANDIDATES);
    for (size_t i = from; i < to; i++) {
        const char *name = s->all.files[i].file->name;
        s->is_accounted_for[i] |= top >= STARTER;
        if (s->roles[i] == RESULT || s->roles[i] >= HAS_SOLVE)
            words_add(&s->work->duplicates, name);
        else if (s->roles[i] <= REPORT || top < STARTER) words_add(&s->work->others, name);
    }
}

/* A folder's name has no dot and a file's has one, so that neither is in the other's way. */
static const char *safe_path(const char *own_path) {
    enum { LONGEST_PART = 120, DEEPEST = 8 };
    const char *path = "", *const *part = parts_of(own_path, "/");
    for (int depth = 0; *part; part++) {
        size_t length = strlen(*part);
        char *safe =
            textf("%s", printable(*part + (length > LONGEST_PART ? length - LONGEST_PART : 0)));
        for (char *c = safe; *c; c++)
            if (strchr("<>:\"\\|?*\t\n", *c) || (*c == '.' && (part[1] || c == safe))) *c = '_';
        if (!part[1] || depth++ < DEEPEST) path = textf("%s/%s", path, safe);
    }
    return path;
}

static void take_report(submission *work, const owned_file *own) {
    report made = {own->file->name, textf("%s%s", work->who->handle, safe_path(own->own_path)),
                   own->file->path};
    size_t place = 0;
    while (place < work->report_count && strcmp(work->reports[place].copy, made.copy) != 0) place++;
    if (place == work->report_count) add_report(work, made);
    else work->reports[place] = made;
}

void take_files(const grading *run, submission *work, owned_files all) {
    sorting s = {run, work, all, .roles = host_alloc(all.count + 1, sizeof(role)),
                 .is_accounted_for = host_alloc(all.count + 1, sizeof(bool))};
    for (size_t i = 0; i < all.count; i++) {
        role own = s.roles[i] = role_of(run->lab, &all.files[i]);
        if (own == REPORT) take_report(work, &all.files[i]);
        if (own == COMPANION || own == OTHER_SOURCE || own == HAS_MAIN)
            add_owned_file(&s.companions, all.files[i]);
    }
    for (size_t from = 0, to = 0; from < all.count; from = to) {
        while (to < all.count &&
               strcmp(all.files[to].file->origin, all.files[from].file->origin) == 0)
            to++;
        take_batch(&s, from, to);
    }
    for (size_t i = 0; i < all.count; i++)
        if (!s.is_accounted_for[i] && s.roles[i] != REPORT)
            words_add(&work->unused, all.files[i].file->name);
    free(s.is_accounted_for);
    free(s.roles);
}
