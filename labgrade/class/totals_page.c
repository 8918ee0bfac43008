/* The page of a term: everyone's grades, and the commonest mistakes of each lab. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "page.h"
#include "totals.h"

enum { MOST_MISTAKES = 6, MOST_EXAMPLES = 3 };

static const char *way_to(const grading *run) { return textf("../grades/%s/", run->lab->name); }

static void put_meter(FILE *out, size_t count, size_t all) {
    fprintf(out, "<td><div class=\"meter\"><div style=\"width:%.0f%%\"></div></div></td>",
            100.0 * (double)count / (double)(all + !all));
}

static void put_summary(FILE *out, const term *whole) {
    size_t all = 0, done = 0;
    double *percents = arena_keep(host_alloc(whole->class.count + 1, sizeof *percents));
    for (size_t who = 0; who < whole->class.count; who++) {
        const student_total *total = &whole->totals[who];
        if (whole->class.students[who].has_left) continue;
        all++;
        if (total->is_final && !isnan(total->percent)) percents[done++] = total->percent;
    }
    fprintf(out,
            "<p class=\"score\">%zu student%s, %zu with a final total</p>\n<table class=\"facts\">",
            all, all == 1 ? "" : "s", done);
    if (done) put_fact(out, "median", textf("%s%%", format_points(median(percents, (int)done))));
    const char *letters = "";
    const grade_scale *scale = &whole->rules.scale;
    for (int i = 0; i < scale->count; i++) {
        size_t count = 0;
        for (size_t who = 0; who < whole->class.count; who++)
            count += !whole->class.students[who].has_left &&
                     whole->totals[who].letter == scale->steps[i].name;
        letters = textf("%s%s%s from %g%%: %zu", letters, i ? " · " : "", scale->steps[i].name,
                        scale->steps[i].least, count);
    }
    if (*letters) put_fact(out, "grades", letters);
    if (whole->rules.drop > 0)
        put_fact(out, "dropped",
                 textf("each student's lowest %g, struck out below", whole->rules.drop));
    fputs("</table>\n", out);
}

static void put_cell(FILE *out, const grading *run, const submission *work, bool is_dropped) {
    static const char *const classes[] = {"", "failed", "excused", "ungraded"};
    grade_state state = state_of(work);
    const char *notes = textf(
        "%s%s", work->counted && work->counted->late.is_late && state == HAS_POINTS ? "late " : "",
        work->by_hand.points >= 0 ? "by hand " : "");
    put_markup(out, "<td class=\"n\" title=\"%s\"><small class=\"note\">%s</small>",
               work->by_hand.comment, notes);
    if (work->is_recalled)
        put_markup(out, "<a href=\"%sfeedback/%s.html\">", way_to(run), work->who->handle);
    put_markup(out, "<span class=\"%s\">%s</span>", is_dropped ? "dropped" : classes[state],
               state == HAS_POINTS ? format_points(work->points) : grade_state_names[state]);
    fputs(work->is_recalled ? "</a></td>" : "</td>", out);
}

static void put_students(FILE *out, const term *whole) {
    fputs(
        "<h2>The class</h2>\n<div class=\"wide\"><table class=\"runs quiet\"><tr><th>student</th>",
        out);
    for (const grading *run = whole->labs; run < whole->labs + whole->lab_count; run++)
        put_markup(out, "<th class=\"n\">%s<br><small class=\"note\">%s</small></th>",
                   run->lab->name,
                   textf("of %g, weight %g", full_points(&run->rules), weight_of(run)));
    fputs("<th class=\"n\">total, %</th><th>grade</th></tr>\n", out);
    for (size_t who = 0; who < whole->class.count; who++) {
        const student *one = &whole->class.students[who];
        const student_total *total = &whole->totals[who];
        if (!total->is_shown) continue;
        put_markup(out, "<tr><td>%s</td>", one->field[FIELD_NAME]);
        for (size_t i = 0; i < whole->lab_count; i++)
            put_cell(out, &whole->labs[i], &whole->labs[i].submissions[who],
                     total->dropped >> i & 1);
        bool has_grade = total->is_final && !one->has_left;
        put_markup(out, "<td class=\"n %s\">%s</td><td class=\"word %s\">%s</td></tr>\n",
                   has_grade ? "sum" : "note", format_points(total->percent),
                   has_grade ? "sum" : "note",
                   one->has_left ? "has left"
                   : has_grade   ? total->letter
                                 : "so far");
    }
    fputs("</table></div>\n", out);
}

static const char *mistake_of(const submission *work) {
    if (!work->counted || isnan(work->counted->points) || outcome_passed(&work->counted->result))
        return "";
    return work->counted->result.mistake ? work->counted->result.mistake
                                         : first_line(work->summary);
}

static void put_mistakes(FILE *out, const grading *run) {
    lookup made = {0};
    size_t handed_in = 0, wrong = 0;
    const char **mistakes = arena_keep(host_alloc(run->class.count + 1, sizeof *mistakes));
    for (size_t who = 0; who < run->class.count; who++) {
        lookup_add(&made, mistakes[who] = mistake_of(&run->submissions[who]), who);
        handed_in += run->submissions[who].counted != NULL;
        wrong += *mistakes[who] != '\0';
    }
    if (!handed_in) return;
    put_markup(out, "<h3><a href=\"%sindex.html\">%s</a></h3>\n", way_to(run), run->lab->title);
    fprintf(out,
            "<p class=\"note\">%zu of the %zu who handed in made a mistake.</p>\n<table "
            "class=\"runs\">",
            wrong, handed_in);
    for (int shown = 0; shown < MOST_MISTAKES; shown++) {
        place_list most = {0};
        for (size_t who = 0; who < run->class.count; who++)
            if (lookup_find(&made, mistakes[who]).count > most.count)
                most = lookup_find(&made, mistakes[who]);
        if (!most.count) break;
        fprintf(out, "<tr><td class=\"n\">%zu</td>", most.count);
        put_meter(out, most.count, handed_in);
        put_markup(out, "<td>%s</td><td class=\"note\">", mistakes[most.at[0]]);
        for (size_t i = 0; i < most.count; i++) {
            mistakes[most.at[i]] = "";
            if (i >= MOST_EXAMPLES) continue;
            fputs(i ? " &middot; " : "", out);
            put_student(out, way_to(run), &run->class.students[most.at[i]]);
        }
        fputs("</td></tr>\n", out);
    }
    fputs("</table>\n", out);
}

void write_totals_page(const term *whole) {
    FILE *out = open_page(textf("%s/index.html", whole->output), "The term's totals");
    put_summary(out, whole);
    fputs("<h2>The commonest mistakes</h2>\n", out);
    for (size_t i = 0; i < whole->lab_count; i++) put_mistakes(out, &whole->labs[i]);
    put_students(out, whole);
    close_page(out);
}
