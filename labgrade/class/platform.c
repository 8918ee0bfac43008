#include "platform.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "json.h"

static const char *platform_path(const char *folder) { return textf("%s/platform.json", folder); }
static const char *exchange_path(const grading *run) {
    return textf("%s/.exported.json", run->output);
}

/* Moodle writes - for no grade, and Canvas N/A for a student who is not assigned. */
static bool holds_a_grade(const char *cell) {
    return *cell && strcmp(cell, "-") != 0 && strcasecmp(cell, "N/A") != 0;
}

/* Canvas has them in the last row above the students that has a number. */
static double points_possible(const course *roster, int column) {
    double most = NAN;
    for (const table_row *row = roster->source.rows + 1; row < roster->students->row; row++)
        if (number_in(cell_at(row, column)) >= 0) most = number_in(cell_at(row, column));
    return most;
}

void save_platform_grades(const char *folder, const course *roster) {
    bool is_export =
        roster->from == PLATFORM_CANVAS ||
        (roster->from == PLATFORM_MOODLE && !has_column(&roster->columns, FIELD_PARTICIPANT));
    if (!is_export) return;
    json_t *columns = pack_json("[]");
    const table_row *titles = roster->source.rows;
    for (int i = 0; i < (int)titles->cells.count; i++) {
        bool is_identity = false;
        for (field which = 0; which < FIELD_PARTICIPANT; which++)
            is_identity |= roster->columns.of[which] == i;
        if (is_identity) continue;
        json_t *grades = pack_json("{}");
        for (const student *who = roster->students; who < roster->students + roster->count; who++)
            if (holds_a_grade(cell_at(who->row, i)))
                set_json(grades, who->handle, json_string(cell_at(who->row, i)));
        append_json(columns, pack_json("{ss so so}", "title", cell_at(titles, i), "possible",
                                       points_json(points_possible(roster, i)), "grades", grades));
    }
    write_json(platform_path(folder), pack_json("{si so}", "format", 1, "columns", columns));
}

/* Canvas has "Lab 4 (12345)" for "Lab 4", and Moodle "Assignment: Lab 4 (Real)". */
static bool is_title_of(const char *title, const char *wanted) {
    const char *end = strrchr(title, '('), *start = strstr(title, ": ");
    for (int skips = 0; end && skips <= (start && start < end); skips++) {
        const char *from = skips ? start + 1 : title;
        if (strcasecmp(trimmed(from, (size_t)(end - from)), wanted) == 0) return true;
    }
    return strcasecmp(title, wanted) == 0;
}

platform_column find_platform_column(const char *folder, const char *title, double full) {
    const json_t *columns = json_object_get(read_json(platform_path(folder)), "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const char *own = text_of(column, "title");
        double most = number_of(column, "possible");
        if (own && is_title_of(own, title))
            return (platform_column){own, most > 0 ? most : full, json_object_get(column, "grades"),
                                     true};
    }
    return (platform_column){.title = title, .most = full};
}

static json_t *record_of(const exchange *with, const char *handle) {
    if (!json_is_array(json_object_get(json_object_get(with->students, handle), "given")))
        set_json(with->students, handle, pack_json("{s[]}", "given"));
    return json_object_get(with->students, handle);
}

/* The first release kept only its last grades. */
static void recall_first_format(const grading *run, const exchange *with) {
    const json_t *students = json_object_get(read_json(results_path(run)), "students");
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *stored = json_array_get(students, i);
        json_t *points = json_object_get(stored, "points");
        if (text_of(stored, "handle") && json_is_number(points) &&
            !json_object_get(stored, "attempts"))
            append_json(json_object_get(record_of(with, text_of(stored, "handle")), "given"),
                        json_incref(points));
    }
}

/* An export whose grade has changed is newer than the worksheet that came before it. */
static void note_export(const exchange *with, const char *handle) {
    json_t *record = record_of(with, handle);
    const char *cell = text_of(with->column.grades, handle), *before = text_of(record, "export");
    if (cell && before && strcmp(cell, before) != 0) json_object_del(record, "worksheet");
    set_json(record, "export", json_string(cell ? cell : ""));
}

exchange begin_exchange(const grading *run, const worksheet *sheet) {
    double full = full_points(&run->rules);
    exchange with = {find_platform_column(run->class.folder, run->rules.column, full),
                     read_json(exchange_path(run))};
    if (!json_is_object(with.students)) {
        with.students = kept_json(pack_json("{}"));
        recall_first_format(run, &with);
    }
    EACH_SUBMISSION(work, run) note_export(&with, work->who->handle);
    for (size_t i = 1; sheet && i < sheet->rows.count; i++) {
        if (!sheet->owners[i]) continue;
        const char *cell = cell_at(&sheet->rows.rows[i], sheet->columns.of[FIELD_GRADE]);
        json_t *record = record_of(&with, sheet->owners[i]->handle);
        set_json(record, "worksheet", json_string(cell));
        set_json(record, "maximum", points_json(worksheet_maximum(sheet, i, full)));
    }
    return with;
}

/* The platform has rounded it, and its scale or the rubric's may have been another. */
static bool is_same_grade(double held, double points, double scale) {
    return fabs(held - points) < 0.006 || fabs(held - points * scale) < 0.006 * (1 + scale);
}

static bool was_given(const json_t *record, const char *cell, double points_now, double scale) {
    const json_t *given = json_object_get(record, "given");
    for (size_t i = 0; i < json_array_size(given); i++) {
        const json_t *one = json_array_get(given, i);
        if (json_is_string(one) ? strcasecmp(json_string_value(one), cell) == 0
                                : is_same_grade(number_in(cell), json_number_value(one), scale))
            return true;
    }
    return is_same_grade(number_in(cell), points_now, scale);
}

static void note_given(json_t *record, json_t *grade) {
    json_t *given = json_object_get(record, "given");
    for (size_t i = 0; i < json_array_size(given); i++)
        if (json_equal(json_array_get(given, i), grade)) return json_decref(grade);
    append_json(given, grade);
}

void give_grades(grading *run, exchange *with, bool overwrites) {
    double full = full_points(&run->rules);
    EACH_SUBMISSION(work, run) {
        give_grade(run, work);
        json_t *record = record_of(with, work->who->handle);
        const char *cells[] = {text_of(record, "worksheet"), text_of(record, "export")};
        /* Moodle's export does not say what a grade is out of, but its worksheet does. */
        double most = number_of(record, "maximum"),
               scale = (most > 0 ? most : with->column.most) / full;
        for (size_t i = 0; i < sizeof cells / sizeof *cells && !work->on_platform; i++) {
            const char *cell = cells[i];
            if (!cell || !holds_a_grade(cell) || was_given(record, cell, work->points, scale))
                continue;
            /* A grade without a file, and an excuse, can only have been given by hand. */
            if (overwrites && work->counted && !work->is_pending && strcasecmp(cell, "EX") != 0) {
                note_given(record, json_string(cell));
                continue;
            }
            work->on_platform = cell;
            work->platform_points = scale > 0 ? number_in(cell) / scale : NAN;
            give_grade(run, work);
        }
    }
}

const char *exported_grade(const grading *run, const submission *work, platform format,
                           double most) {
    if (work->who->has_left) return NULL;
    if (work->status == STATUS_EXCUSED) return format == PLATFORM_MOODLE ? NULL : "EX";
    if (isnan(work->points) || (work->on_platform && !is_set_by_hand(work))) return NULL;
    return format_points(work->points * most / full_points(&run->rules));
}

void end_exchange(const grading *run, const exchange *with) {
    EACH_SUBMISSION(work, run) {
        json_t *record = record_of(with, work->who->handle);
        if (work->on_platform && !is_set_by_hand(work)) continue;
        if (work->status == STATUS_EXCUSED) note_given(record, json_string("EX"));
        if (isnan(work->points)) continue;
        note_given(record, points_json(work->points));
        /* As it is written, for the rubric's total may change. */
        for (int i = 0; i < 2; i++) {
            double most = i ? number_of(record, "maximum") : with->column.most;
            if (most > 0)
                note_given(record, points_json(work->points * most / full_points(&run->rules)));
        }
    }
    write_json(exchange_path(run), json_incref(with->students));
}
