/* Which column of a table holds what. */
#include <string.h>

#include "lookup.h"
#include "names.h"
#include "table.h"

const flag_spec table_flags[] = {
    {"column", "WHAT=TITLE",
     "Name a column that was not recognised. WHAT is name, first, last, id, email, id_number, "
     "participant, status, grade or maximum. May be repeated"},
    {"encoding", "NAME",
     "Of a table, or of the names in an archive, that is not UTF-8 (default: a guess)"},
    {0}};

/* English, German, French, Spanish and Russian, with | between. Earlier titles are preferred. */
static const struct {
    const char *key, *titles;
} known[FIELDS] = {
    {"name", "student|full name|student name|name|names|students|vollständiger name|nom complet|"
             "nombre completo|estudiante|étudiant|полное имя|фио|студент"},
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
    {"participant", "identifier|identifiant|identificador|идентификатор"},
    {"status", "status|statut|estado|статус"},
    {"grade", "grade|bewertung|note|calificación|оценка"},
    {"maximum", "maximum grade|bestwertung|note maximale|calificación máxima|максимальная оценка"}};

const char *field_key(field which) { return known[which].key; }

static int column_titled(const lookup *header, const char *title) {
    place_list found = lookup_find(header, arena_keep(squashed(title)));
    return found.count ? (int)found.at[0] : NO_COLUMN;
}

static void apply_choice(const table *from, const lookup *header, const char *choice,
                         table_columns *columns) {
    size_t length = strcspn(choice, "=");
    for (int i = 0; choice[length] && i < FIELDS; i++) {
        if (strlen(known[i].key) != length || strncmp(choice, known[i].key, length) != 0) continue;
        columns->of[i] = column_titled(header, choice + length + 1);
        if (columns->of[i] != NO_COLUMN) return;
        die(EXIT_BAD_INPUT, "%s has no column '%s'.", from->path,
            format_excerpt(choice + length + 1).text);
    }
    die(EXIT_BAD_INPUT, "--column takes WHAT=TITLE, as in name=Pupil, not '%s'. See --help.",
        format_excerpt(choice).text);
}

table_columns find_columns(const table *from, const lab_flags *flags) {
    lookup header = {0};
    const word_list *cells = &from->rows[0].cells;
    for (size_t i = 0; i < cells->count; i++)
        lookup_add(&header, arena_keep(squashed(cells->words[i])), i);
    table_columns columns;
    for (int i = 0; i < FIELDS; i++) {
        columns.of[i] = NO_COLUMN;
        for (const char *const *title = parts_of(known[i].titles, "|");
             *title && columns.of[i] == NO_COLUMN; title++)
            columns.of[i] = column_titled(&header, *title);
    }
    const char *choice;
    for (int n = 0; (choice = flag_nth(flags, "column", n)); n++)
        apply_choice(from, &header, choice, &columns);
    return columns;
}
