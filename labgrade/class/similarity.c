/* Sources that share their own code, and a page that sets each such pair side by side.
 *
 * A student's own code is what neither the lab has given out nor much of the class has. Honest
 * solutions of a short kernel are alike, so nothing else counts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../authoring/package.h"
#include "../exercise/exercise.h"
#include "../scratch.h"
#include "outfile.h"
#include "page.h"
#include "pool.h"
#include "sim.h"
#include "whole_file.h"

/* In tokens. Honest authors of a ten-line kernel often share a hundred. */
enum { LEAST_RUN = 40, LEAST_GIVEN_RUN = 24, LEAST_SHARED = 130, LEAST_WHOLE = 80 };
enum { MOST_PARTNERS = 3, COLOURS = 4 };

/* Code is common if it is in more than this share of the other sources, and in more than a few. */
static const double COMMON_SHARE = 0.1, FEW = 4;

/* A source that is nearly all of another is flagged however many have it. So is most of a long one,
 * which leaves room for another variant's formula. */
static const double NEARLY_ALL = 0.97, MOST = 0.85, LONG = 300;

typedef enum { OWN, COMMON, GIVEN } statement_kind;

typedef struct {
    size_t a, b;
    double share;
} pair;

typedef struct {
    grading *run;
    size_t count;
    submission **works;
    listing *listings; /* of those, and then of what was given out */
    statement_kind **kinds;
    pair *pairs;
    size_t pair_count;
    const char *failure;
} comparison;

static shared_runs runs_of(comparison *c, size_t own, size_t from, size_t to, int least_tokens) {
    shared_runs found = find_runs(c->listings, own, from, to, least_tokens);
    if (found.failure) c->failure = found.failure;
    return found;
}

/* Marks the statements of the runs with one listing, from *next on. Returns that listing. */
static size_t mark_shared(shared_runs found, size_t *next, bool *is_shared, size_t count) {
    size_t other = found.runs[*next].other;
    memset(is_shared, 0, count);
    for (; *next < found.count && found.runs[*next].other == other; ++*next)
        for (size_t i = found.runs[*next].first; i <= found.runs[*next].last; i++)
            is_shared[i] = true;
    return other;
}

static void mark_given(comparison *c, size_t own, const lookup *given_lines) {
    const listing *code = &c->listings[own];
    shared_runs found = runs_of(c, own, c->count, c->count + 1, LEAST_GIVEN_RUN);
    for (size_t r = 0; r < found.count; r++)
        for (size_t i = found.runs[r].first; i <= found.runs[r].last; i++) c->kinds[own][i] = GIVEN;
    for (size_t i = 0; i < code->count; i++)
        if (lookup_find(given_lines, code->statements[i].text).count) c->kinds[own][i] = GIVEN;
    free(found.runs);
}

static void mark_common(const comparison *c, size_t own, shared_runs found, bool *is_shared) {
    size_t count = c->listings[own].count, *others = host_alloc(count, sizeof *others);
    for (size_t next = 0; next < found.count;) {
        mark_shared(found, &next, is_shared, count);
        for (size_t i = 0; i < count; i++) others[i] += is_shared[i];
    }
    for (size_t i = 0; i < count; i++)
        if (c->kinds[own][i] == OWN &&
            (double)others[i] > fmax(FEW, COMMON_SHARE * (double)c->count))
            c->kinds[own][i] = COMMON;
    free(others);
}

/* How much of a student's own code is among the shared statements, from 0 to 1. */
static double share_of(const comparison *c, size_t own, size_t other, const bool *is_shared) {
    const listing *code = &c->listings[own];
    bool is_same_file = c->works[own]->counted->content == c->works[other]->counted->content;
    double all[GIVEN + 1] = {0}, shared[GIVEN + 1] = {0};
    for (size_t i = 0; i < code->count; i++) {
        all[c->kinds[own][i]] += code->statements[i].tokens;
        shared[c->kinds[own][i]] += is_shared[i] * code->statements[i].tokens;
    }
    double written = shared[OWN] + shared[COMMON], whole = written / (all[OWN] + all[COMMON]);
    if (written >= (is_same_file ? LEAST_RUN : LEAST_WHOLE) && whole >= NEARLY_ALL) return whole;
    if (written >= LONG && whole >= MOST) return whole;
    return shared[OWN] >= LEAST_SHARED ? shared[OWN] / all[OWN] : 0;
}

static void compare(comparison *c, size_t own) {
    size_t count = c->listings[own].count;
    bool *is_shared = host_alloc(count, sizeof *is_shared);
    shared_runs found = runs_of(c, own, 0, c->count, LEAST_RUN);
    mark_common(c, own, found, is_shared);
    for (size_t next = 0; next < found.count;) {
        size_t other = mark_shared(found, &next, is_shared, count);
        double share = share_of(c, own, other, is_shared);
        if (100 * share < c->run->rules.similarity) continue;
        c->pairs = array_grow(c->pairs, c->pair_count, sizeof(pair));
        c->pairs[c->pair_count++] = (pair){own, other, share};
    }
    free(found.runs);
    free(is_shared);
}

/* `colours` has, for each statement, 0 or the number of its run from 1. */
static void put_side(FILE *out, const comparison *c, size_t own, const size_t *colours) {
    const listing *code = &c->listings[own];
    const submission *work = c->works[own];
    fputs("<div><h2>", out);
    put_student(out, "../", work->who);
    put_markup(out, " <span class=\"note\">%s</span></h2>\n",
               work->task.variant == NO_VARIANT ? "" : textf("variant %d", work->task.variant));
    for (size_t file = 0; file < code->files.count; file++) {
        if (!is_companion(code->files.files[file].name)) continue;
        word_list lines = source_lines(code->files.files[file].path);
        const char **classes = host_alloc(lines.count + 1, sizeof *classes);
        for (size_t i = 0; i < code->count; i++) {
            const statement *at = &code->statements[i];
            const char *class = c->kinds[own][i] == GIVEN ? "common"
                                : colours[i] ? textf("run%zu%s", (colours[i] - 1) % COLOURS,
                                                     c->kinds[own][i] == COMMON ? " common" : "")
                                             : NULL;
            for (size_t line = at->line;
                 at->file == file && line <= at->last_line && line <= lines.count; line++)
                if (class && (!classes[line] || *class == 'r')) classes[line] = class;
        }
        put_markup(out, "<h3>%s</h3>\n<table class=\"source\">\n", code->files.files[file].name);
        for (size_t line = 1; line <= lines.count; line++)
            put_source_line(out, format_short("s%zu-%zu", own, file).text, line,
                            lines.words[line - 1], classes[line] ? classes[line] : "");
        fputs("</table>\n", out);
        free(classes);
    }
    fputs("</div>\n", out);
}

static void write_pair(comparison *c, pair both, const char *page) {
    size_t *left = host_alloc(c->listings[both.a].count, sizeof *left),
           *right = host_alloc(c->listings[both.b].count, sizeof *right);
    shared_runs found = runs_of(c, both.a, both.b, both.b + 1, LEAST_RUN);
    for (size_t r = 0; r < found.count; r++) {
        const shared_run *one = &found.runs[r];
        for (size_t i = one->first; i <= one->last; i++) left[i] = r + 1;
        for (size_t i = one->other_first; i <= one->other_last; i++) right[i] = r + 1;
    }
    const char *name = c->works[both.a]->who->field[FIELD_NAME];
    make_folders(textf("%s/similar", c->run->output));
    FILE *out = open_page(textf("%s/%s", c->run->output, page),
                          textf("%s and %s", name, c->works[both.b]->who->field[FIELD_NAME]));
    put_markup(
        out,
        "<p>%s of the own code of %s is in both. Lines of one colour are the same but for names, "
        "numbers, comments and layout. Grey text was given out, or much of the class has it.</p>\n"
        "<p class=\"note\">This does not show who copied, or that anybody did, and it changes no "
        "grade. <a href=\"../review.html\">Back to the review</a></p>\n<div class=\"pair\">\n",
        textf("%.0f%%", 100 * both.share), name);
    put_side(out, c, both.a, left);
    put_side(out, c, both.b, right);
    fputs("</div>\n", out);
    close_page(out);
    free(found.runs), free(left), free(right);
}

static void flag_pair(comparison *c, pair both) {
    submission *a = c->works[both.a], *b = c->works[both.b];
    const char *page = textf("similar/%s_%s.html", a->who->handle, b->who->handle);
    const char *how = a->counted->content == b->counted->content
                          ? "the file is identical to"
                          : textf("the source is %.0f%% like", 100 * both.share);
    write_pair(c, both, page);
    for (int i = 0; i < 2; i++)
        add_concern(i ? a : b, (concern){textf("%s that of %s", how, (i ? b : a)->who->handle),
                                         0.95 * both.share, page, true});
}

static int by_share(const void *left, const void *right) {
    const pair *a = left, *b = right;
    if (a->share != b->share) return a->share < b->share ? 1 : -1;
    return a->a != b->a ? (a->a > b->a) - (a->a < b->a) : (a->b > b->b) - (a->b < b->b);
}

/* Of a large ring, each is shown with a few others, and not with all. */
static void flag_pairs(comparison *c) {
    int *partners = host_alloc(c->count, sizeof *partners);
    lookup flagged = {0};
    if (c->pair_count) qsort(c->pairs, c->pair_count, sizeof(pair), by_share);
    for (size_t i = 0; i < c->pair_count; i++) {
        pair both = c->pairs[i];
        int a = partners[both.a], b = partners[both.b];
        if (a && b && (a >= MOST_PARTNERS || b >= MOST_PARTNERS)) continue;
        if (lookup_find(&flagged, format_short("%zu %zu", both.b, both.a).text).count) continue;
        lookup_add(&flagged, textf("%zu %zu", both.a, both.b), i);
        partners[both.a]++, partners[both.b]++;
        flag_pair(c, both);
    }
    free(partners);
}

static file_list given_out(const graded_lab *lab, const char *folder) {
    file_list given = {0};
    if (!lab->folder) {
        add_file_to(&given, (handed_file){suite_file(textf("libexec/labgrade/%s.given", lab->name)),
                                          "given.cu"});
        return given;
    }
    package starter = starter_files(lab);
    for (size_t i = 0; i < starter.count; i++) {
        add_file_to(&given, (handed_file){textf("%s/given%zu", folder, i), starter.files[i].name});
        write_whole(given.files[i].path, starter.files[i].bytes, starter.files[i].size);
    }
    if (lab->hands_out_reference)
        add_file_to(&given, (handed_file){exercise_file(lab, "reference.c"), "reference.c"});
    return given;
}

static void list_sources(comparison *c) {
    const char *folder = textf("%s/listings", c->run->setup.scratch);
    make_folders(folder);
    EACH_SUBMISSION(work, c->run) {
        if (!work->counted) continue;
        c->listings[c->count] = make_listing(work->counted->handed, folder, c->count);
        c->kinds[c->count] =
            arena_keep(host_alloc(c->listings[c->count].count + 1, sizeof(statement_kind)));
        if (c->listings[c->count].count) c->works[c->count++] = work;
    }
    c->listings[c->count] = make_listing(given_out(c->run->lab, folder), folder, c->count);
}

void find_copied_sources(grading *run) {
    size_t room = run->class.count + 1;
    comparison c = {run, .works = arena_keep(host_alloc(room, sizeof(submission *))),
                    .listings = arena_keep(host_alloc(room, sizeof(listing))),
                    .kinds = arena_keep(host_alloc(room, sizeof(statement_kind *)))};
    remove_tree(textf("%s/similar", run->output));
    list_sources(&c);
    if (c.count < 2) return;
    if (!find_program("sim_c++"))
        c.failure = "SIM is not installed. make setup installs it, as similarity-tester.";
    lookup given_lines = {0};
    for (size_t i = 0; i < c.listings[c.count].count; i++)
        lookup_add(&given_lines, c.listings[c.count].statements[i].text, i);
    for (size_t own = 0; own < c.count && !c.failure; own++) {
        stop_if_interrupted();
        show_progress("comparing sources", own, c.count);
        mark_given(&c, own, &given_lines);
        compare(&c, own);
    }
    show_progress("", c.count, c.count);
    if (!c.failure) flag_pairs(&c);
    if (c.failure)
        words_add(&run->notes, textf("The sources were not compared for copies: %s", c.failure));
}
