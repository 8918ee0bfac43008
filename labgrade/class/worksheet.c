#include "worksheet.h"

#include <stdlib.h>
#include <string.h>

#include "names.h"

static const student *owner_of(const worksheet *sheet, const table_row *row, const course *class) {
    for (const field *f = (const field[]){FIELD_EMAIL, FIELD_ID_NUMBER, FIELDS}; *f != FIELDS;
         f++) {
        student_match match = match_field(class, *f, cell_at(row, sheet->columns.of[*f]));
        if (match.who) return match.who;
    }
    return match_row_name(class, cell_at(row, sheet->columns.of[FIELD_NAME]), &sheet->columns, row);
}

worksheet *read_worksheet(const char *path, const course *class, const lab_flags *flags) {
    worksheet *sheet = arena_keep(host_alloc(1, sizeof *sheet));
    sheet->rows = read_table(path, flags);
    sheet->columns = find_columns(&sheet->rows, flags);
    int *of = sheet->columns.of;
    if (of[FIELD_PARTICIPANT] == NO_COLUMN) of[FIELD_PARTICIPANT] = of[FIELD_ID]; /* in German */
    for (const field *f = (const field[]){FIELD_PARTICIPANT, FIELD_NAME, FIELD_GRADE, FIELDS};
         *f != FIELDS; f++)
        if (of[*f] == NO_COLUMN)
            die(EXIT_BAD_INPUT,
                "%s is not Moodle's grading worksheet, or a title is not known. Give --column "
                "%s=TITLE.",
                sheet->rows.path, field_key(*f));
    sheet->owners = arena_keep(host_alloc(sheet->rows.count, sizeof(student *)));
    size_t *first_rows = host_alloc(class->count, sizeof *first_rows);
    for (size_t i = 1; i < sheet->rows.count; i++) {
        const table_row *row = &sheet->rows.rows[i];
        const char *participant = cell_at(row, of[FIELD_PARTICIPANT]);
        lookup_add(&sheet->participants, participant + strcspn(participant, "0123456789"), i);
        const student *who = owner_of(sheet, row, class);
        if (!who) continue;
        /* Two rows of one name cannot both be that student's. */
        size_t *first = &first_rows[who - class->students];
        if (!*first) *first = i;
        sheet->owners[*first] = *first == i ? who : NULL;
    }
    free(first_rows);
    return sheet;
}

size_t participant_row(const worksheet *sheet, const char *number) {
    place_list rows = lookup_find(&sheet->participants, number);
    return rows.count ? rows.at[0] : 0;
}

double worksheet_maximum(const worksheet *sheet, size_t row, double otherwise) {
    double most = number_in(cell_at(&sheet->rows.rows[row], sheet->columns.of[FIELD_MAXIMUM]));
    return most > 0 ? most : otherwise;
}

bool is_row_late(const worksheet *sheet, size_t row) {
    const char *cell = cell_at(&sheet->rows.rows[row], sheet->columns.of[FIELD_STATUS]),
               *status = textf(" %s ", (char *)arena_keep(name_key(cell)));
    for (const char *const *word =
             WORDS(" late ", " spät ", " retard ", " después ", " опозданием ", " закончился ");
         *word; word++)
        if (strstr(status, *word)) return true;
    return false;
}
