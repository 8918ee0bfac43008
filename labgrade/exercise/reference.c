/* labgrade reference: what a lab's own program does for labgrade, done for an exercise. It makes
 * one problem, has it solved or reads a result, and prints the lab's record. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "../command.h"
#include "../worker/protocol.h"
#include "instance.h"
#include "outfile.h"

static const flag_spec own_flags[] = {{"library", "FILE", "The compiled reference"},
                                      {"kernel", "NAME", "starter sends the problem to labgrade"},
                                      {"verify", "FILE", "Judge this result"},
                                      {"output", "FILE", "Write the right result"},
                                      {"save-input", "DIR", "Write the inputs"},
                                      {"record", "DIR", "Keep the problem, for a handout"},
                                      {"rounding", "FILE", "Estimate it, with this library"},
                                      {"variant", "N", "As for a lab"},
                                      {"seed", "S", "As for a lab"},
                                      {"backend", "NAME", "As for a lab"},
                                      {"json", NULL, "As for a lab"},
                                      {0}};

/* A number that the trial leaves out has the exercise's own size. */
static lab_flags read_flags(const graded_lab *lab, const char *const *words,
                            solution_shape *shape) {
    flag_spec *numbers = arena_keep(host_alloc(MOST_PARAMETERS + 1, sizeof *numbers)),
              *next = numbers;
    EACH_PARAMETER(each, lab->signature)
    if (!is_array(each)) *next++ = (flag_spec){each->name, "N", ""};
    word_list line = {0};
    words_add(&line, lab->name);
    words_split(&line, required_setting(lab, "size")->value);
    words_add_all(&line, words);
    lab_flags flags = flags_parse((const flag_spec *[]){own_flags, numbers, NULL}, (int)line.count,
                                  arena_keep(line.words));
    EACH_PARAMETER(each, lab->signature) {
        double value = 0;
        if (!is_array(each) && !parse_parameter(flag_text(&flags, each->name), &value))
            die(EXIT_BAD_INPUT, "--%s must be a number.", each->name);
        if (each->role == ROLE_WHOLE) shape->whole[each->slot] = (int64_t)value;
        if (each->role == ROLE_REAL) shape->real[each->slot] = value;
    }
    return flags;
}

static void transfer(void *bytes, size_t count, bool sending) {
    for (char *at = bytes; count > 0;) {
        ssize_t moved = sending ? send(WORKER_CHANNEL, at, count, MSG_NOSIGNAL)
                                : recv(WORKER_CHANNEL, at, count, 0);
        if (moved <= 0) die(EXIT_CANNOT, "the solution's process is gone.");
        at += moved, count -= (size_t)moved;
    }
}

/* The outputs are then the solution's own. */
static lab_verdict judge_solution(instance *problem, double tolerance) {
    transfer(&problem->shape, sizeof problem->shape, true);
    EACH_PARAMETER(each, problem->of) {
        const typed_array *input = array_of(problem, each);
        if (each->role == ROLE_INPUT) transfer(input->data, typed_bytes(input), true);
    }
    lab_verdict first = {.passed = true};
    EACH_PARAMETER(each, problem->of) {
        if (each->role != ROLE_OUTPUT) continue;
        typed_array *output = array_of(problem, each), right = *output;
        output->data = arena_keep(host_alloc(typed_bytes(output), 1));
        transfer(output->data, typed_bytes(output), false);
        if (!first.passed) continue;
        lab_array found = widened(output, output->data);
        first = compare_output(&right, &found, output->data, tolerance);
        if (!first.passed)
            first.mismatch = textf("In %s: %s", each->name, (char *)arena_keep(first.mismatch));
    }
    return first;
}

static const typed_array *first_output(instance *problem) {
    const parameter *each = problem->of->all;
    while (each->role != ROLE_OUTPUT) each++;
    return array_of(problem, each);
}

/* *more gets the record's fields on the file. */
static lab_verdict judge_file(instance *problem, double tolerance, const char *path,
                              const char **more) {
    const typed_array *right = first_output(problem);
    lab_array found;
    lab_error error;
    if (!array_read_shaped(NULL, path, (array_request){ARRAY_F64, WANT_ANY, true},
                           (array_shape){right->rows, right->cols, .is_whole = !right->is_real},
                           &found, &error))
        die_of(&error);
    arena_keep(found.data);
    if (!right->is_real) found.digits = (array_digits){0}; /* integers are exact */
    lab_verdict verdict = problem->of->of_role[ROLE_OUTPUT] > 1
                              ? verdict_failure("One file cannot hold this exercise's outputs.")
                              : check_shape(&found, right->rows, right->cols);
    *more = verdict.passed ? "" : ", \"wrong_shape\": true";
    if (verdict.passed) verdict = compare_output(right, &found, NULL, tolerance);
    arena_keep(verdict.mismatch);
    return verdict;
}

static void write_array(const char *path, const typed_array *array) {
    lab_array wide = widened(array, array->data);
    FILE *out = outfile_open(path);
    array_write(out, path, &wide);
    outfile_close(out);
}

/* A second output goes beside the first, as answer.NAME.npy. */
static void write_arrays(instance *problem, const lab_flags *flags) {
    const char *folder = flag_text(flags, "save-input"), *path;
    if (folder) make_folders(folder);
    EACH_PARAMETER(each, problem->of) {
        for (const char *const *ending = WORDS("npy", "txt");
             *ending && folder && each->role == ROLE_INPUT; ending++)
            write_array(textf("%s/%s.%s", folder, each->name, *ending), array_of(problem, each));
        for (int n = 0; each->role == ROLE_OUTPUT && (path = flag_nth(flags, "output", n)); n++) {
            const char *dot = strrchr(path, '.');
            if (each->slot && dot)
                path = textf("%.*s.%s%s", (int)(dot - path), path, each->name, dot);
            write_array(path, array_of(problem, each));
        }
    }
    outfile_commit();
}

int run_reference(const char *folder, const char *const *words) {
    const graded_lab *lab = find_lab(folder);
    static instance problem;
    problem.of = lab->signature;
    static lab_flags flags;
    flags = read_flags(lab, words, &problem.shape);
    const char *library = flag_text(&flags, "library"), *kernel = flag_text(&flags, "kernel"),
               *file = flag_text(&flags, "verify"), *narrow = flag_text(&flags, "rounding"),
               *more = "";
    if (library) make_instance(&problem, library, flag_whole(&flags, "seed", 1, 0, UINT64_MAX));
    else load_instance(&problem, exercise_file(lab, "cases"));
    if (flag_text(&flags, "record")) save_instance(&problem, flag_text(&flags, "record"));

    lab_verdict verdict = {.passed = true};
    if (file) verdict = judge_file(&problem, lab->tolerance, file, &more);
    else if (narrow) verdict.error = rounding_error(&problem, narrow);
    else if (kernel && strcmp(kernel, "starter") == 0)
        verdict = judge_solution(&problem, lab->tolerance);
    write_arrays(&problem, &flags);
    printf("\n{\"schema\": 1, \"lab\": \"%s\"%s, \"runs\": [{\"passed\": %s, \"error\": %g",
           lab->name, more, verdict.passed ? "true" : "false",
           isfinite(verdict.error) ? verdict.error : 0);
    if (verdict.mismatch)
        fputs(", \"mismatch\": ", stdout), put_json_string(stdout, verdict.mismatch);
    puts("}]}");
    return verdict.passed ? EXIT_AGREES : EXIT_WRONG;
}
