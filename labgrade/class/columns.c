/* Which column of a table holds what. */
#include <string.h>

#include "lookup.h"
#include "names.h"
#include "table.h"

const flag_spec table_flags[] = {
    {"column", "WHAT=TITLE",
     "Name a column that was not recognised. WHAT is name, first, middle, last, id, email, "
     "id_number, participant, status, submitted, grade, maximum or comment. May be repeated"},
    {"encoding", "NAME",
     "Of a table, or of the names in an archive, that is not UTF-8 (default: a guess)"},
    {0}};

/* English, German, French, Spanish and Russian, with | between. Earlier titles are preferred. */
static const struct {
    const char *key, *titles;
} known[FIELDS] = {
    {"name", "student|full name|student name|name|names|students|vollständiger name|nom complet|"
             "nombre completo|estudiante|étudiant|полное имя|фио|фио студента|фамилия имя "
             "отчество|фамилия имя|студент"},
    {"first", "first name|firstname|given name|vorname|prénom|nombre|имя"},
    {"last", "last name|lastname|surname|family name|nachname|nom de "
             "famille|nom|apellido(s)|apellidos|фамилия"},
    {"id", "id"},
    {"sis_user", "sis user id"},
    {"sis_login", "sis login id"},
    {"section", "section|abschnitt|sección|раздел"},
    {"id_number", "id number|id-nummer|matrikelnummer|numéro d'identification|número de "
                  "id|индивидуальный номер"},
    {"institution", "institution|institución|учреждение (организация)|учреждение"},
    {"department", "department|abteilung|département|departamento|отдел"},
    {"email", "email address|email|e-mail|e-mail address|e-mail-adresse|adresse de courriel|"
              "dirección de correo|адрес электронной почты"},
    {"identifier", "identifier|roster_identifier"},
    {"github", "github_username"},
    {"middle", "middle name|patronymic|отчество|по батькові"},
    {"handle", "handle"},
    {"participant", "identifier|identifiant|identificador|идентификатор"},
    {"status", "status|statut|estado|статус"},
    {"submitted", "last modified (submission)|zuletzt geändert (abgabe)|dernière modification "
                  "(travail remis)|última modificación (entrega)|последнее изменение "
                  "(ответ)|submitted|submitted at|submission time|submission timestamp"},
    {"grade", "grade|points|bewertung|note|calificación|оценка"},
    {"maximum", "maximum grade|bestwertung|note maximale|calificación máxima|максимальная оценка"},
    {"comment", "feedback comments|comment|comments|feedback als kommentar|feedback par "
                "commentaires|comentarios de retroalimentación|отзыв в виде комментария"},
    {"lab", "lab"},
    {"extension", "extension"}};

enum { MOST_HEADING_ROWS = 10 };

const char *field_key(field which) { return known[which].key; }

static int column_titled(const lookup *header, const char *title) {
    place_list found = lookup_find(header, arena_keep(squashed(title)));
    return found.count ? (int)found.at[0] : NO_COLUMN;
}

static field chosen_field(const char *choice) {
    for (int i = 0; i < FIELDS; i++)
        if (strstr(choice, textf("%s=", known[i].key)) == choice) return i;
    die(EXIT_BAD_INPUT, "--column takes WHAT=TITLE, as in name=Pupil, not '%s'. See --help.",
        format_excerpt(choice).text);
}

/* Returns how many were found. */
static int read_titles(const table_row *row, const lab_flags *flags, table_columns *columns) {
    lookup header = {0};
    for (size_t i = 0; i < row->cells.count; i++)
        lookup_add(&header, arena_keep(squashed(row->cells.words[i])), i);
    for (int i = 0; i < FIELDS; i++) {
        columns->of[i] = NO_COLUMN;
        for (const char *const *title = parts_of(known[i].titles, "|");
             *title && !has_column(columns, i); title++)
            columns->of[i] = column_titled(&header, *title);
    }
    const char *choice;
    for (int n = 0; (choice = flag_nth(flags, "column", n)); n++)
        columns->of[chosen_field(choice)] = column_titled(&header, strchr(choice, '=') + 1);
    int found = 0;
    for (int i = 0; i < FIELDS; i++) found += has_column(columns, i);
    return found;
}

static size_t filled_cells(const table_row *row) {
    size_t filled = 0;
    for (size_t i = 0; i < row->cells.count; i++) filled += *cell_at(row, (int)i) != '\0';
    return filled;
}

/* The titles are in the row that has the most known ones. One alone could be somebody's name, and
 * counts only where the table grows wider, or under one line. */
table_columns find_columns(table *from, const lab_flags *flags) {
    table_columns best, columns;
    int most = read_titles(from->rows, flags, &best);
    size_t heading = 0, widest = 0;
    for (size_t i = 1; i < from->count && i <= MOST_HEADING_ROWS; i++) {
        size_t above = filled_cells(&from->rows[i - 1]), width = filled_cells(&from->rows[i]);
        if (above > widest) widest = above;
        int found = read_titles(&from->rows[i], flags, &columns);
        if (found > most && (found > 1 || (i + 1 < from->count && (width > widest || i == 1))))
            best = columns, most = found, heading = i;
    }
    skip_heading(from, heading);
    const char *choice;
    for (int n = 0; (choice = flag_nth(flags, "column", n)); n++)
        if (!has_column(&best, chosen_field(choice)))
            die(EXIT_BAD_INPUT, "%s has no column '%s'.", from->path,
                format_excerpt(strchr(choice, '=') + 1).text);
    return best;
}
