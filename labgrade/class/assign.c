/* labgrade assign: from a roster to a course folder. */
#include <inttypes.h>
#include <string.h>

#include "../command.h"
#include "course.h"
#include "enrol.h"
#include "names.h"
#include "outfile.h"
#include "platform.h"
#include "random.h"
#include "rubric.h"

static const char *stem_of_handle(const student *who) {
    const char *stem = arena_keep(slug(who->field[FIELD_NAME])), *email = who->field[FIELD_EMAIL];
    if (!*stem)
        stem = arena_keep(
            slug(textf("%.*s %s", (int)strcspn(email, "@"), email, who->field[FIELD_ID])));
    return *stem ? stem : "student";
}

/* A handle is STEM, or else the first of STEM-2, STEM-3 and so on that is free. */
static void admit_newcomers(course *known, course *roster) {
    lookup handles = {0}, numbers = {0};
    for (size_t i = 0; i < known->count; i++) lookup_add(&handles, known->students[i].handle, i);
    for (student *listed = roster->students; listed < roster->students + roster->count; listed++) {
        if (listed->handle) continue;
        const char *stem = stem_of_handle(listed), *handle = stem;
        place_list given = lookup_find(&numbers, stem);
        size_t number = given.count ? given.at[given.count - 1] : 1;
        while (lookup_find(&handles, handle).count) handle = textf("%s-%zu", stem, ++number);
        lookup_add(&numbers, stem, number);
        lookup_add(&handles, handle, known->count);
        add_student(known, listed->field)->handle = listed->handle = handle;
    }
}

/* False if somebody has it already. */
static bool claim_seed(lookup *taken, uint64_t seed) {
    const char *key = textf("%" PRIu64, seed);
    lookup_add(taken, key, 0);
    return lookup_find(taken, key).count == 1;
}

/* Each newcomer gets one of the least used variants, at random. */
/* Gives a variant and a seed to each student who has none for graded_labs[lab]. */
static void deal(course *to, int lab, uint64_t seed) {
    int used[COURSE_VARIANTS + 1] = {0};
    const graded_lab *which = &graded_labs[lab];
    if (which->is_absent) return;
    bool has_variants = which->first_variant != NO_VARIANT, has_own = has_variants && which->folder;
    int first = has_own ? which->first_variant : 1,
        last = has_own ? which->last_variant : COURSE_VARIANTS;
    lookup seeds = {0};
    for (const student *who = to->students; who < to->students + to->count; who++) {
        if (!who->seed[lab]) continue;
        claim_seed(&seeds, who->seed[lab]);
        if (has_variants && !who->has_left) used[who->variant[lab]]++;
    }
    uint64_t draw = 0;
    for (student *who = to->students; who < to->students + to->count; who++) {
        if (who->seed[lab]) continue;
        int best = first, ties = 1;
        for (int variant = first + 1; variant <= last; variant++) {
            if (used[variant] < used[best]) ties = 0;
            if (used[variant] <= used[best] &&
                random_bits(seed, (uint64_t)lab, draw++) % (uint64_t)++ties == 0)
                best = variant;
        }
        used[best]++;
        who->variant[lab] = has_variants ? best : NO_VARIANT;
        uint64_t own;
        do own = nine_digits(random_bits(seed, (uint64_t)lab, draw++));
        while (!claim_seed(&seeds, own));
        who->seed[lab] = own;
    }
}

course load_course_with(const char *folder, const graded_lab *lab) {
    course class = load_course(folder);
    size_t waiting = 0;
    for (size_t i = 0; lab && lab->folder && i < class.count; i++)
        waiting += !class.students[i].seed[lab - graded_labs];
    if (!waiting) return class;
    deal(&class, (int)(lab - graded_labs), fresh_seed() << 30 ^ fresh_seed());
    save_course(&class);
    outfile_commit();
    notice("%zu student%s of %s had no task for %s, and got one just now: see assignments.csv.",
           waiting, waiting == 1 ? "" : "s", folder, lab->name);
    return class;
}

static int run_assign(const command_line *line) {
    const char *folder = course_folder(&line->flags);
    uint64_t seed =
        flag_whole(&line->flags, "seed", fresh_seed() << 30 ^ fresh_seed(), 0, UINT64_MAX);
    for (size_t i = 1; line->operands[i]; i++) find_lab(line->operands[i]);
    course roster = read_roster(line->operands[0], &line->flags);
    course known = is_course(folder) ? load_course(folder) : (course){.folder = folder};
    size_t before = known.count, left = 0;
    recognise(&known, &roster);
    /* Grades still go to Canvas or Moodle when the work comes through GitHub. */
    if (roster.from == PLATFORM_GITHUB ? known.from == PLATFORM_PLAIN
                                       : roster.from != PLATFORM_PLAIN)
        known.from = roster.from;
    admit_newcomers(&known, &roster);
    for (size_t i = before; before && i < known.count; i++)
        printf("new: %s\n", known.students[i].field[FIELD_NAME]);
    for (size_t i = 0; i < before; i++)
        if (known.students[i].has_left)
            printf("not on this roster: %s\n", known.students[i].field[FIELD_NAME]), left++;
    for (int lab = 0; lab < graded_lab_count; lab++) deal(&known, lab, seed);

    make_folders(folder);
    save_course(&known);
    save_platform_grades(folder, &roster);
    start_overrides(folder);
    const char *rubric_path = textf("%s/rubric.txt", folder);
    if (!exists(rubric_path)) {
        FILE *out = outfile_open(rubric_path);
        fputs(rubric_text(NULL), out);
        outfile_close(out);
    }
    outfile_commit();
    printf("%zu student%s from a %s roster: %zu new, %zu unchanged%s.\n"
           "The first is %s, and the last is %s.\n"
           "Their variants and seeds are in %s/assignments.csv, and the points in %s.\n",
           roster.count, roster.count == 1 ? "" : "s",
           WORDS("plain", "Canvas", "Moodle", "GitHub Classroom")[roster.from],
           known.count - before, before - left,
           left ? textf("; %zu more keep their tasks in case they return", left) : "",
           roster.students->field[FIELD_NAME], roster.students[roster.count - 1].field[FIELD_NAME],
           folder, rubric_path);
    return EXIT_AGREES;
}

static const flag_spec assign_flags[] = {
    {"seed", "S", "Makes the draw repeatable (default: a new one)"}, {0}};

const command assign_command = {"assign",
                                "ROSTER [EXERCISE...]",
                                "give each student a variant and a seed for each lab",
                                1,
                                MOST_LABS,
                                false,
                                {course_flags, assign_flags, table_flags},
                                "  labgrade assign grades-export.csv\n"
                                "  labgrade assign names.txt --course autumn\n"
                                "  labgrade assign names.txt ./smoothing ./histogram\n",
                                run_assign};
