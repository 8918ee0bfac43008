#include "course.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "json.h"

#include "enrol.h"
#include "outfile.h"

const char *const platform_names[] = {"plain", "canvas", "moodle", "github", NULL};
const flag_spec course_flags[] = {{"course", "DIR", "The course folder (default course)"}, {0}};

const char *course_folder(const lab_flags *flags) {
    return flag_text(flags, "course") ? flag_text(flags, "course") : "course";
}

bool is_rounded(const char *number) {
    return (strstr(number, "E+") || strstr(number, "e+")) && !isnan(number_in(number));
}

student *add_student(course *to, const char *const *fields) {
    to->students = array_grow(to->students, to->count, sizeof(student));
    student *who = &to->students[to->count++];
    for (int i = 0; i < STUDENT_FIELDS; i++) who->field[i] = fields[i] ? fields[i] : "";
    return who;
}

static const char *file_of(const char *folder) { return textf("%s/course.json", folder); }

bool is_course(const char *folder) { return exists(file_of(folder)); }

static void read_assignments(const char *path, const json_t *labs, student *who) {
    for (int i = 0; i < graded_lab_count; i++) {
        const graded_lab *lab = &graded_labs[i];
        const json_t *task = json_object_get(labs, lab->name),
                     *variant = json_object_get(task, "variant");
        if (!task) continue;
        json_int_t row = json_is_integer(variant) ? json_integer_value(variant) : NO_VARIANT;
        json_int_t seed = json_integer_value(json_object_get(task, "seed"));
        if (seed < 1 || row < lab->first_variant || row > lab->last_variant)
            die(EXIT_BAD_INPUT, "%s: for %s, %s needs a seed above 0 and %s.", path, lab->name,
                who->handle,
                lab->first_variant == NO_VARIANT
                    ? "no variant"
                    : textf("a variant from %d to %d", lab->first_variant, lab->last_variant));
        who->variant[i] = (int)row;
        who->seed[i] = (uint64_t)seed;
    }
}

static void read_student(const char *path, json_t *entry, course *into, lookup *handles) {
    const char *fields[STUDENT_FIELDS], *handle = text_of(entry, "handle");
    for (int i = 0; i < STUDENT_FIELDS; i++) fields[i] = text_of(entry, field_key(i));
    if (!fields[FIELD_NAME] || !handle || !*handle || *handle == '-' || strlen(handle) > 100 ||
        handle[strspn(handle, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        die(EXIT_BAD_INPUT, "%s: student %zu needs a name, and a handle made of a-z, 0-9 and -.",
            path, into->count + 1);
    if (lookup_find(handles, handle).count)
        die(EXIT_BAD_INPUT, "%s: two students have the handle %s.", path, handle);
    lookup_add(handles, handle, into->count);
    student *who = add_student(into, fields);
    who->handle = handle;
    who->stored = entry;
    for (int i = FIELD_ID; i < STUDENT_FIELDS; i++)
        if (is_rounded(who->field[i])) who->field[i] = "";
    who->has_left = json_is_true(json_object_get(entry, "left"));
    read_assignments(path, json_object_get(entry, "labs"), who);
}

course load_course(const char *folder) {
    const char *path = file_of(folder);
    if (!is_course(folder))
        die(EXIT_BAD_INPUT,
            "%s is not a course folder. Make one with labgrade assign, or name it with --course.",
            printable(folder));
    const json_t *root = read_json(path);
    open_exercises(folder);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    const json_t *students = json_object_get(root, "students");
    if (format > COURSE_FORMAT)
        die(EXIT_BAD_INPUT, "%s has format %lld, from a later labgrade. This one reads format %d.",
            path, format, COURSE_FORMAT);
    if (format < 1 || !json_is_array(students))
        die(EXIT_BAD_INPUT, "%s lacks its format or its students.", path);
    course loaded = {.folder = folder, .from = choice_of(root, "platform", platform_names)};
    lookup handles = {0};
    for (size_t i = 0; i < json_array_size(students); i++)
        read_student(path, json_array_get(students, i), &loaded, &handles);

    index_course(&loaded);
    return loaded;
}

static json_t *student_json(const student *who) {
    json_t *entry = pack_json("{ss}", "handle", who->handle), *labs = pack_json("{}");
    json_object_update(labs, json_object_get(who->stored, "labs"));
    for (int i = 0; i < STUDENT_FIELDS; i++)
        if (*who->field[i]) set_json(entry, field_key(i), json_string(who->field[i]));
    if (who->has_left) set_json(entry, "left", json_true());
    for (int i = 0; i < graded_lab_count; i++)
        if (who->seed[i])
            set_json(labs, graded_labs[i].name,
                     pack_json("{so*sI}", "variant", variant_json(who->variant[i]), "seed",
                               (json_int_t)who->seed[i]));
    set_json(entry, "labs", labs);
    return entry;
}

/* A student a line, so that a change shows well under version control. */
void put_course(FILE *out, const course *which) {
    fprintf(out, "{\"format\": %d, \"platform\": \"%s\", \"students\": [", COURSE_FORMAT,
            platform_names[which->from]);
    for (size_t i = 0; i < which->count; i++) {
        fputs(i ? ",\n" : "\n", out);
        put_json(out, student_json(&which->students[i]), 0);
    }
    fputs("\n]}\n", out);
}

static void put_assignments(FILE *out, const course *which) {
    put_byte_order_mark(out);
    put_csv_row(out, WORDS("Name", "Handle", "Lab", "Variant", "Seed"));
    for (const student *who = which->students; who < which->students + which->count; who++)
        for (int i = 0; i < graded_lab_count && !who->has_left; i++)
            if (who->seed[i])
                put_csv_row(out,
                            WORDS(who->field[FIELD_NAME], who->handle, graded_labs[i].name,
                                  who->variant[i] == NO_VARIANT ? "" : textf("%d", who->variant[i]),
                                  textf("%" PRIu64, who->seed[i])));
}

void save_course(const course *which) {
    save_exercises(which->folder);
    FILE *out = outfile_open(file_of(which->folder));
    put_course(out, which);
    outfile_close(out);
    out = outfile_open(textf("%s/assignments.csv", which->folder));
    put_assignments(out, which);
    outfile_close(out);
}
