/* When work was handed in, where a platform's table says so. */
#include <string.h>

#include "collect.h"

/* A table has one time a student, which is that of the last batch of their files. Work of an
 * earlier run takes it only if it had none. */
static void date_student(submission *work, int64_t time, time_mark mark) {
    const attempt *last = NULL;
    EACH_ATTEMPT(tried, work) {
        if (tried->is_kept || tried->mark == DECLARED_LATE) continue;
        if (!last ||
            (tried->is_from_platform != last->is_from_platform ? tried->is_from_platform
                                                               : tried->batch > last->batch))
            last = tried;
    }
    EACH_ATTEMPT(tried, work) {
        bool is_meant = last ? !tried->is_kept && tried->batch == last->batch
                             : tried == work->attempts && !tried->submitted;
        if (!is_meant || tried->mark == DECLARED_LATE) continue;
        if (time) tried->submitted = time;
        if (mark) tried->mark = mark;
    }
}

/* Without a due time there is no zone to read one in, and no need of it. */
static int64_t time_in(grading *run, const table *from, const table_row *row, int column) {
    static const table *told;
    const char *cell = cell_at(row, column);
    moment time = {0};
    if (!strpbrk(cell, "0123456789")) return 0;
    const char *why = read_moment(cell, run->rules.due.zone, &time);
    if (why && run->rules.due.seconds && told != from) {
        words_add(&run->notes, textf("%s:%ld: '%s' is not read as a time, because %s.", from->path,
                                     row->line, format_excerpt(cell).text, why));
        told = from;
    }
    return why ? 0 : time.seconds;
}

static void date_by_worksheet(grading *run, const worksheet *sheet) {
    for (size_t i = 1; i < sheet->rows.count; i++) {
        if (!sheet->owners[i]) continue;
        const table_row *row = &sheet->rows.rows[i];
        int64_t time = time_in(run, &sheet->rows, row, sheet->columns.of[FIELD_SUBMITTED]);
        bool has_status = *cell_at(row, sheet->columns.of[FIELD_STATUS]);
        date_student(&run->submissions[sheet->owners[i] - run->class.students], time,
                     is_row_late(sheet, i) ? MARKED_LATE
                     : has_status && time  ? MARKED_ON_TIME
                                           : UNMARKED);
    }
}

static const student *student_in(const course *class, const table_columns *columns,
                                 const table_row *row) {
    for (const field *f = (const field[]){FIELD_HANDLE, FIELD_EMAIL, FIELD_GITHUB, FIELD_CLASSROOM,
                                          FIELD_ID, FIELD_ID_NUMBER, FIELD_NAME, FIELDS};
         *f != FIELDS; f++) {
        const char *cell = cell_at(row, columns->of[*f]);
        const student *who = match_anything(class, cell).who;
        if (*f == FIELD_NAME && who == match_name(class, cell).who)
            who = match_row_name(class, cell, columns, row);
        if (who) return who;
    }
    return match_row_name(class,
                          textf("%s %s", cell_at(row, columns->of[FIELD_FIRST]),
                                cell_at(row, columns->of[FIELD_LAST])),
                          columns, row);
}

static void date_by_table(grading *run, const char *path, const lab_flags *flags) {
    static table from;
    from = read_table(path, flags);
    table_columns columns = find_columns(&from, flags);
    if (!has_column(&columns, FIELD_SUBMITTED))
        die(EXIT_BAD_INPUT,
            "%s has no column of times that is known. Give --column submitted=TITLE.", from.path);
    if (!run->rules.due.seconds) notice("--times needs a due time in the rubric.");
    int64_t *latest = arena_keep(host_alloc(run->class.count + 1, sizeof *latest));
    for (const table_row *row = from.rows + 1; row < from.rows + from.count; row++) {
        const student *who = student_in(&run->class, &columns, row);
        int64_t time = time_in(run, &from, row, columns.of[FIELD_SUBMITTED]);
        if (time && !who)
            notice("%s:%ld: this is not one student of the course.", from.path, row->line);
        if (who && time > latest[who - run->class.students])
            latest[who - run->class.students] = time;
    }
    EACH_SUBMISSION(work, run) date_student(work, latest[work - run->submissions], UNMARKED);
}

void date_attempts(grading *run, const worksheet *sheet, const lab_flags *flags) {
    if (sheet) date_by_worksheet(run, sheet);
    if (flag_text(flags, "times")) date_by_table(run, flag_text(flags, "times"), flags);
}
