/* labgrade assign: from a roster to a course folder. */
#include <string.h>
#include <strings.h>

#include "../command.h"
#include "names.h"
#include "outfile.h"
#include "random.h"
#include "rubric.h"

static const field identities[] = {FIELD_ID, FIELD_EMAIL, FIELD_ID_NUMBER, FIELD_SIS_LOGIN};
enum { IDENTITIES = sizeof identities / sizeof *identities };

/* By the first identity that both have: 1 if it is the same, -1 if not, and 0 if there is none. An
 * address can change, so an equal ID number counts as well. */
static int compare_identities(const student *a, const student *b) {
    int verdict = 0;
    for (int i = 0; i < IDENTITIES; i++) {
        const char *x = a->field[identities[i]], *y = b->field[identities[i]];
        if (!*x || !*y) continue;
        if (strcasecmp(x, y) == 0) return 1;
        if (identities[i] == FIELD_ID) return -1;
        verdict = -1;
    }
    return verdict;
}

typedef enum { BY_IDENTITY, BY_NAME, BY_PLAIN_NAME, WAYS } way;

static bool is_same(const student *known, const student *listed, way how) {
    if (how == BY_IDENTITY) return compare_identities(known, listed) > 0;
    bool has_same_name =
        how == BY_NAME ? strcmp(known->field[FIELD_NAME], listed->field[FIELD_NAME]) == 0
                       : *known->plain_key && strcmp(known->plain_key, listed->plain_key) == 0;
    return has_same_name && compare_identities(known, listed) == 0;
}

/* Marks everyone as gone, then takes back those on the roster and gives their rows their handles.
 */
static void recognise(course *known, course *roster) {
    for (size_t i = 0; i < known->count; i++) known->students[i].has_left = true;
    for (way how = 0; how < WAYS; how++) {
        for (student *listed = roster->students; listed < roster->students + roster->count;
             listed++) {
            for (student *who = known->students;
                 !listed->handle && who < known->students + known->count; who++) {
                if (!who->has_left || !is_same(who, listed, how)) continue;
                if (how != BY_IDENTITY && match_name(roster, listed->field[FIELD_NAME]).count > 1)
                    notice("line %ld is taken for %s by the name alone, which several share. Check "
                           "that in course.json.",
                           listed->line, who->handle);
                who->has_left = false;
                listed->handle = who->handle;
                for (int i = 0; i < STUDENT_FIELDS; i++)
                    if (*listed->field[i]) set_field(who, i, listed->field[i]);
            }
        }
    }
}

static bool is_taken(const course *in, const char *handle) {
    for (size_t i = 0; i < in->count; i++)
        if (in->students[i].handle && strcmp(in->students[i].handle, handle) == 0) return true;
    return false;
}

static const char *new_handle(const course *in, const student *who) {
    const char *stem = slug(who->field[FIELD_NAME]), *email = who->field[FIELD_EMAIL];
    if (!*stem)
        stem = slug(textf("%.*s %s", (int)strcspn(email, "@"), email, who->field[FIELD_ID]));
    if (!*stem) stem = "student";
    const char *handle = stem;
    for (int n = 2; is_taken(in, handle); n++) handle = textf("%s-%d", stem, n);
    return handle;
}

static bool has_seed(const course *in, int lab, uint64_t seed) {
    for (size_t i = 0; i < in->count; i++)
        if (in->students[i].seed[lab] == seed) return true;
    return false;
}

/* Each newcomer gets one of the least used variants, at random. */
static void deal(course *to, int lab, uint64_t seed) {
    int used[COURSE_VARIANTS + 1] = {0};
    bool has_variants = graded_labs[lab].first_variant != NO_VARIANT;
    for (const student *who = to->students; has_variants && who < to->students + to->count; who++)
        if (who->seed[lab] && !who->has_left) used[who->variant[lab]]++;
    uint64_t draw = 0;
    for (student *who = to->students; who < to->students + to->count; who++) {
        if (who->seed[lab]) continue;
        int best = 1, ties = 1;
        for (int variant = 2; variant <= COURSE_VARIANTS; variant++) {
            if (used[variant] < used[best]) ties = 0;
            if (used[variant] <= used[best] &&
                random_bits(seed, (uint64_t)lab, draw++) % (uint64_t)++ties == 0)
                best = variant;
        }
        used[best]++;
        who->variant[lab] = has_variants ? best : NO_VARIANT;
        uint64_t own;
        do own = nine_digits(random_bits(seed, (uint64_t)lab, draw++));
        while (has_seed(to, lab, own));
        who->seed[lab] = own;
    }
}

static int run_assign(const command_line *line) {
    const char *folder = course_folder(&line->flags);
    uint64_t seed =
        flag_whole(&line->flags, "seed", fresh_seed() << 30 ^ fresh_seed(), 0, UINT64_MAX);
    course roster = read_roster(line->operands[0], &line->flags);
    course known = is_course(folder) ? load_course(folder) : (course){.folder = folder};
    size_t before = known.count, left = 0;
    if (roster.from != PLATFORM_PLAIN) known.from = roster.from;
    recognise(&known, &roster);
    for (const student *listed = roster.students; listed < roster.students + roster.count;
         listed++) {
        if (listed->handle) continue;
        const char *handle = new_handle(&known, listed);
        add_student(&known, listed->field)->handle = handle;
        if (before) printf("new: %s\n", listed->field[FIELD_NAME]);
    }
    for (size_t i = 0; i < before; i++)
        if (known.students[i].has_left)
            printf("not on this roster: %s\n", known.students[i].field[FIELD_NAME]), left++;
    for (int lab = 0; lab < GRADED_LABS; lab++) deal(&known, lab, seed);

    make_folders(folder);
    save_course(&known);
    const char *rubric_path = textf("%s/rubric.txt", folder);
    if (!exists(rubric_path)) {
        FILE *out = outfile_open(rubric_path);
        fputs(usual_rubric, out);
        outfile_close(out);
    }
    outfile_commit();
    printf("%zu student%s from a %s roster: %zu new, %zu unchanged%s.\n"
           "Their variants and seeds are in %s/assignments.csv, and the points in %s.\n",
           roster.count, roster.count == 1 ? "" : "s",
           WORDS("plain", "Canvas", "Moodle")[roster.from], known.count - before, before - left,
           left ? textf("; %zu more keep their tasks in case they return", left) : "", folder,
           rubric_path);
    return EXIT_AGREES;
}

static const flag_spec assign_flags[] = {
    {"seed", "S", "Makes the draw repeatable (default: a new one)"}, {0}};

const command assign_command = {"assign",
                                "ROSTER",
                                "give each student a variant and a seed for each lab",
                                1,
                                1,
                                false,
                                {course_flags, assign_flags, table_flags},
                                "  labgrade assign grades-export.csv\n"
                                "  labgrade assign names.txt --course autumn\n",
                                run_assign};
