/* The files that a lab's flags name. */
#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "outfile.h"
#include "picture.h"
#include "progress.h"
#include "solution.h"
#include "text.h"

static const char placeholder[] = "{variant}";

char *lab_path_for(const char *name, int variant) {
    char *path = text_format("%s", name);
    for (const char *at; variant >= 0 && (at = strstr(path, placeholder));) {
        char *filled =
            text_format("%.*s%d%s", (int)(at - path), path, variant, at + strlen(placeholder));
        free(path);
        path = filled;
    }
    return path;
}

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* Of a lab's own flags, those that take a FILE read it. */
static bool reads_a_file(const lab_info *info, const char *name) {
    for (size_t table = 0; table < LAB_FLAG_TABLES; table++)
        for (const flag_spec *flag = info->flags[table]; flag && flag->name; flag++)
            if (strcmp(flag->name, name) == 0)
                return flag->value && strcmp(flag->value, "FILE") == 0;
    return strcmp(name, "verify") == 0;
}

static void refuse_if_read(const lab_session *lab, const char *path) {
    for (int i = 0; i < lab->flags.count; i++) {
        const char *flag = lab->flags.given[i].name;
        if (!reads_a_file(lab->info, flag)) continue;
        for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
            char *source = lab_path_for(lab->flags.given[i].value, variant);
            if (same_file(path, source))
                die(EXIT_BAD_INPUT, "writing %s would replace the file of --%s. Use another name.",
                    path, flag);
            free(source);
        }
    }
}

static void check_result_format(const lab_info *info, const char *name) {
    const char *others[] = {info->own_formats[0], info->own_formats[1],
                            info->draws_result ? ".png" : NULL};
    short_text known = format_short(".npy, .mtx, .txt, .csv");
    const char *last = ".tsv";
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (!others[i]) continue;
        if (has_extension(name, others[i])) return;
        known = format_short("%s, %s", known.text, last);
        last = others[i];
    }
    if (!array_can_write(name))
        die(EXIT_BAD_INPUT, "--output %s: the extension must be %s or %s.", name, known.text, last);
}

static void check_format(const lab_session *lab, const char *name) {
    if (!lab->sweeping) check_result_format(lab->info, name);
    else if (!has_extension(name, ".csv") && !has_extension(name, ".svg"))
        die(EXIT_BAD_INPUT, "--output %s: a sweep is written as .csv or .svg.", name);
}

static void require_placeholder(const lab_session *lab, const char *flag, const char *name) {
    if (name && lab->first_variant < lab->last_variant && !strstr(name, placeholder))
        die(EXIT_BAD_INPUT,
            "--variant all needs a file for each variant. Put %s in the name of --%s, as in "
            "'d%s.npy'.",
            placeholder, flag, placeholder);
}

void check_file_flags(const lab_session *lab) {
    const char *name;
    for (int n = 0; (name = flag_nth(&lab->flags, "output", n)); n++) {
        check_format(lab, name);
        require_placeholder(lab, "output", name);
        for (int variant = lab->first_variant; variant <= lab->last_variant; variant++) {
            char *path = lab_path_for(name, variant);
            refuse_if_read(lab, path);
            outfile_check(path);
            free(path);
        }
    }
    require_placeholder(lab, "verify", lab->verify_path);
    if (flag_nth(&lab->flags, "verify", 1))
        die(EXIT_BAD_INPUT, "--verify takes one file. Run the lab once for each.");
    if ((name = lab->report_path)) {
        if (!has_extension(name, ".html") && !has_extension(name, ".htm"))
            die(EXIT_BAD_INPUT, "--report %s: the name must end in .html.", name);
        if (lab->first_variant < lab->last_variant && strstr(name, placeholder))
            die(EXIT_BAD_INPUT, "--report is one page for all the variants. Leave %s out.",
                placeholder);
        char *path = lab_path_for(name, lab->first_variant);
        refuse_if_read(lab, path);
        outfile_check(path);
        free(path);
    }
}

static lab_array read_named(const lab_session *lab, const char *flag, int variant,
                            array_request request, array_shape shape) {
    char *path = lab_path_for(flag_text(&lab->flags, flag), variant);
    lab_array array;
    lab_error error;
    progress_begin("reading");
    if (!array_read_shaped(NULL, path, request, shape, &array, &error)) die_of(&error);
    progress_end();
    free(path);
    return array;
}

lab_array lab_read_input(const lab_session *lab, const char *flag, int variant, array_type type,
                         array_want want) {
    return read_named(lab, flag, variant, (array_request){type, want, false}, (array_shape){0});
}

lab_array lab_read_rows(const lab_session *lab, size_t cols) {
    return read_named(lab, "input", -1, (array_request){ARRAY_F64, WANT_ROWS, false},
                      (array_shape){.cols = cols});
}

float *lab_read_vector(const lab_session *lab, int variant, size_t *count, lab_record *record) {
    const char *path = flag_text(&lab->flags, "input");
    if (!path) return NULL;
    bool has_size = flag_text(&lab->flags, "size") != NULL;
    lab_array input =
        read_named(lab, "input", variant, (array_request){ARRAY_F32, WANT_VECTOR, false},
                   (array_shape){.rows = has_size ? *count : 0, .cols = has_size});
    if (input.rows > 1 && input.cols > 1)
        die(EXIT_BAD_INPUT, "%s is a %zux%zu table, and --input takes one row or one column.", path,
            input.rows, input.cols);
    if (has_size && *count != array_count(&input))
        die(EXIT_BAD_INPUT, "the sizes differ: %s holds %zu numbers, but --size is %zu.", path,
            array_count(&input), *count);
    *count = array_count(&input);
    fact_text(&record->problem, "input", "input", "%s", path);
    return input.data;
}

lab_array lab_read_answer(const lab_session *lab, int variant, array_want want) {
    return read_named(lab, "verify", variant, (array_request){ARRAY_F64, want, true},
                      (array_shape){0});
}

lab_array lab_read_shaped_answer(const lab_session *lab, lab_record *record, array_shape shape) {
    array_want want = shape.cols == 1            ? WANT_VECTOR
                      : shape.rows == shape.cols ? WANT_SQUARE
                                                 : WANT_ROWS;
    lab_array answer =
        read_named(lab, "verify", record->variant, (array_request){ARRAY_F64, want, true}, shape);
    fact_flag(&record->result, "wrong_shape", NULL,
              !array_has_shape(answer.rows, answer.cols, shape));
    return answer;
}

typedef struct {
    const char *name;
    const lab_array *array;
} named_array;

static void draw_heat_map(FILE *out, const char *path, void *context) {
    (void)path;
    const named_array *named = context;
    free(picture_heat_map(out, named->array, named->name));
}

static void write_file(const char *path, const lab_array *array, lab_writer *write, void *context) {
    progress_begin("writing");
    FILE *out = outfile_open(path);
    if (array_can_write(path)) array_write(out, path, array);
    else write(out, path, context);
    outfile_close(out);
    progress_end();
}

void lab_write_array(const char *path, const char *name, const lab_array *array) {
    write_file(path, array, draw_heat_map, &(named_array){name, array});
}

void lab_save_input(const lab_session *lab, int variant, const char *name, const lab_array *input) {
    const char *root = lab->inputs_folder;
    if (!root) return;
    bool by_variant = lab->first_variant < lab->last_variant && !strstr(root, placeholder);
    char *folder =
        by_variant ? text_format("%s/variant%d", root, variant) : lab_path_for(root, variant);
    make_folders(folder);
    for (int as_text = 0; as_text < 2; as_text++) {
        char *path = text_format("%s/%s.%s", folder, name, as_text ? "txt" : "npy");
        refuse_if_read(lab, path);
        lab_write_array(path, name, input);
        free(path);
    }
    free(folder);
}

void lab_save_result(const lab_session *lab, lab_record *record, const char *name,
                     const lab_array *result) {
    if (lab->sweeping || lab->sampling) return;
    if (lab->verifying) {
        sketch of_file = array_sketch(result);
        fact *sums = fact_list(&record->result, "sketch", NULL);
        for (int i = 0; i < SKETCH_VALUES; i++) fact_number(sums, NULL, NULL, of_file.sums[i]);
    }
    if (lab->info->draws_result && lab->report_path) {
        FILE *png = text_open(&record->picture, &record->picture_bytes);
        record->caption = picture_heat_map(png, result, name);
        text_close(png);
    }
    lab_save_outputs(lab, record, result, draw_heat_map, &(named_array){name, result});
}

void lab_save_outputs(const lab_session *lab, const lab_record *record, const lab_array *result,
                      lab_writer *write, void *context) {
    const char *given;
    for (int n = 0; (given = flag_nth(&lab->flags, "output", n)); n++) {
        char *path = lab_path_for(given, record->variant);
        /* In a handout, a student learns from a wrong picture too. */
        if (record_passed(record) || getenv(SOLUTION_VARIABLE))
            write_file(path, result, write, context);
        else notice("%s is not written, because a result is wrong.", path);
        free(path);
    }
}

bool lab_wants_picture(const lab_session *lab) {
    const char *name;
    for (int n = 0; (name = flag_nth(&lab->flags, "output", n)); n++)
        if (has_extension(name, ".png")) return true;
    return lab->report_path != NULL;
}
