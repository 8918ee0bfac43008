#include "enrol.h"

#include <string.h>

#include "../check/gather.h"
#include "outfile.h"

static const char *list_of(const char *course_folder) {
    return textf("%s/exercises.txt", course_folder);
}

void open_exercises(const char *course_folder) {
    const char *path = list_of(course_folder);
    for (const char *const *line = parts_of(exists(path) ? read_source(path) : NULL, "\r\n"); *line;
         line++) {
        char *folder = trimmed(*line, strlen(*line));
        if (!*folder || *folder == '#') continue;
        if (folder[strlen(folder) - 1] == '/') folder[strlen(folder) - 1] = '\0';
        const char *name = base_name(folder),
                   *place = *folder == '/' ? folder : textf("%s/%s", course_folder, folder);
        if (known_lab(name)) continue;
        if (exists(textf("%s/settings.txt", place))) {
            find_lab(place);
            continue;
        }
        check_exercise_name(name);
        notice("the exercise %s is not at %s, so its tasks and grades stay as they are. If it has "
               "moved, mend %s.",
               name, printable(place), path);
        add_absent_exercise(name, folder);
    }
}

void require_present(const graded_lab *lab, const char *course_folder) {
    if (lab->is_absent)
        die(EXIT_BAD_INPUT, "the folder of %s is needed. Put its new place into %s.", lab->name,
            list_of(course_folder));
}

const graded_lab *find_lab_of(const char *course_folder, const char *name) {
    if (!strchr(name, '/') && !exists(textf("%s/settings.txt", name)))
        open_exercises(course_folder);
    const graded_lab *lab = find_lab(name);
    require_present(lab, course_folder);
    return lab;
}

void save_exercises(const char *course_folder) {
    const char *home = textf("%s/", full_path(course_folder, EXIT_CANNOT)), *lines = "";
    for (const graded_lab *lab = graded_labs; lab < graded_labs + graded_lab_count; lab++)
        if (lab->folder)
            lines =
                textf("%s%s\n", lines, lab->is_absent ? lab->folder : path_from(home, lab->folder));
    if (!*lines) return;
    FILE *out = outfile_open(list_of(course_folder));
    fprintf(out, "# The folders of this course's own exercises, from this folder.\n%s", lines);
    outfile_close(out);
}
