#include "worksheet.h"

#include <string.h>

#include "names.h"

static const student *owner_of(const worksheet *sheet, const table_row *row, const course *class) {
    for (const field *f = (const field[]){FIELD_EMAIL, FIELD_ID_NUMBER, FIELDS}; *f != FIELDS;
         f++) {
        student_match match = match_field(class, *f, cell_at(row, sheet->columns.of[*f]));
        if (match.who) return match.who;
    }
    return match_name(class, cell_at(row, sheet->columns.of[FIELD_NAME])).who;
}

worksheet *read_worksheet(const char *path, const course *class, const lab_flags *flags) {
    worksheet *sheet = lasting(host_alloc(1, sizeof *sheet));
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
    sheet->owners = lasting(host_alloc(sheet->rows.count, sizeof(student *)));
    for (size_t i = 1; i < sheet->rows.count; i++)
        sheet->owners[i] = owner_of(sheet, &sheet->rows.rows[i], class);
    /* Two rows of one name cannot both be that student's. */
    for (size_t i = 1; i < sheet->rows.count; i++) {
        const student *who = sheet->owners[i];
        for (size_t j = i + 1; who && j < sheet->rows.count; j++)
            if (sheet->owners[j] == who) sheet->owners[i] = sheet->owners[j] = NULL;
    }
    return sheet;
}

size_t participant_row(const worksheet *sheet, const char *number) {
    int column = sheet->columns.of[FIELD_PARTICIPANT];
    for (size_t i = 1; i < sheet->rows.count; i++) {
        const word_list *cells = &sheet->rows.rows[i].cells;
        const char *cell = (size_t)column < cells->count ? cells->words[column] : "";
        if (strcmp(cell + strcspn(cell, "0123456789"), number) == 0) return i;
    }
    return 0;
}

bool is_row_late(const worksheet *sheet, size_t row) {
    const char *status =
        textf(" %s ", name_key(cell_at(&sheet->rows.rows[row], sheet->columns.of[FIELD_STATUS])));
    for (const char *const *word =
             WORDS(" late ", " spät ", " retard ", " después ", " опозданием ");
         *word; word++)
        if (strstr(status, *word)) return true;
    return false;
}
