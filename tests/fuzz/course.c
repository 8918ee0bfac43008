/* Any bytes as a course's file, its rubric, a time, an exercise or a roster. A course must be
 * written as it was read. */
#include <locale.h>

#include "../../labgrade/class/rubric.h"
#include "../../labgrade/exercise/exercise.h"
#include "../../labgrade/plan.h"
#include "../../labgrade/settings.h"
#include "fuzz.h"

static char *text_of(const course *which, size_t *size) {
    char *text;
    FILE *out = text_open(&text, size);
    put_course(out, which);
    text_close(out);
    return arena_keep(text);
}

static void try_course(const char *text, size_t size) {
    as_file("course.json", text, size);
    course first = load_course(".");
    expect_no_refusal();
    const char *written = text_of(&first, &size);
    as_file("course.json", written, size);
    course second = load_course(".");
    REQUIRE(strcmp(text_of(&second, &size), written) == 0);
}

static void try_time(const char *text) {
    moment first, second;
    read_duration(text);
    if (read_moment(text, "UTC0", &first)) return;
    REQUIRE(!read_moment(format_moment(first.seconds, NULL), NULL, &second) ||
            first.seconds < 400 * DAY || first.seconds > 7e9);
}

/* Its reference.c, a form feed, and its settings.txt. */
static void try_exercise(const char *text) {
    size_t length = strcspn(text, "\f");
    graded_lab lab = {.name = "own", .folder = "."};
    as_file("reference.c", text, length);
    read_settings(&lab, as_file("settings.txt", text + length + !!text[length],
                                strlen(text + length + !!text[length])));
    required_setting(&lab, "title");
    complete_exercise(&lab);
    check_plans(&lab);
    REQUIRE(*plan_for(&lab, 1).trials);
}

void try_input(char *text, size_t size) {
    setlocale(LC_CTYPE, "C.UTF-8");
    graded_labs[0] = (graded_lab){"lab4_tiled", "", 1, COURSE_VARIANTS, .rubric = ""};
    graded_labs[1] = (graded_lab){"lab3_matmul", "", 1, COURSE_VARIANTS, .rubric = ""};
    graded_labs[2] = (graded_lab){"point_packing", "", NO_VARIANT, NO_VARIANT, .rubric = ""};
    graded_lab_count = 3;
    if (*text == '{') {
        try_course(text, size);
    } else if (*text == '@') {
        try_time(text + 1);
    } else if (*text == '%') {
        try_exercise(text + 1);
    } else if (*text == '#') {
        as_file("rubric.txt", text, size);
        rubric rules = read_rubric(".", &graded_labs[size % (size_t)graded_lab_count]);
        REQUIRE(full_points(&rules) >= 0 && rules.seconds > 0);
    } else {
        course roster = read_roster(as_file("roster", text, size), &(lab_flags){0});
        REQUIRE(roster.count > 0);
        for (size_t i = 0; i < roster.count; i++)
            REQUIRE(match_name(&roster, roster.students[i].field[FIELD_NAME]).count > 0);
    }
}
