#include "problem.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "judge.h"
#include "random.h"
#include "solution.h"

/* Element i of an input of size n. `unit` is random, from 0 to 1. */
static double rising(size_t i, size_t n, double unit) {
    return 0.5 + ((double)i + unit) / (double)n;
}

static double falling(size_t i, size_t n, double unit) { return 2 - rising(i, n, unit); }

/* Whatever leaves out the end gets the sum, the largest and the least wrong. */
static double extremes_last(size_t i, size_t n, double unit) {
    return i + 1 == n ? 1.75 + unit / 8 : i + 2 == n ? 0.125 + unit / 8 : 0.5 + unit;
}

/* A large element beside each zero keeps the matrix far from singular. */
static double zero_diagonal(size_t i, size_t n, double unit) {
    return i / n == i % n ? 0 : i % n == (i / n + 1) % n ? (double)n + unit : 2 * unit - 1;
}

/* A search for the largest value, and not the largest magnitude, finds only zeros. */
static double negative_pivots(size_t i, size_t n, double unit) {
    return i % n == (i / n + 1) % n ? -1 - unit : 0;
}

/* Inputs that a lab's own random ones would not bring. */
static const struct input_shape {
    const char *name, *words;
    double (*element)(size_t i, size_t n, double unit);
    bool is_square;
} shapes[] = {
    {"rising", "rising values", rising, false},
    {"falling", "falling values", falling, false},
    {"extremes_last", "values that end with the least and the largest", extremes_last, false},
    {"zero_diagonal", "matrix with zeros on its diagonal", zero_diagonal, true},
    {"negative_pivots", "matrix whose pivots are all negative", negative_pivots, true},
    {0}};

/* The floats in the first input of the task's own problem. */
static size_t own_count(const lab_task *task) {
    process *lab = judge_start_remote(judge_plan(task, task->seed));
    solution_shape shape;
    if (!process_receive(lab, &shape, sizeof shape))
        die(EXIT_CANNOT, "%s", judge_finish(lab).message);
    process_stop(lab);
    return shape.in_bytes[0] / sizeof(float);
}

static void write_input(const char *path, const struct input_shape *shape, size_t n,
                        uint64_t seed) {
    size_t count = shape->is_square ? n * n : n;
    float *values = host_alloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)shape->element(i, n, random_unit(seed, 0, i));
    lab_array array = shape->is_square ? array_matrix(ARRAY_F32, values, n, n)
                                       : array_vector(ARRAY_F32, values, n);
    FILE *out = fopen(path, "wb");
    if (out) array_write(out, path, &array);
    if (!out || ferror(out) || fclose(out) != 0)
        die(EXIT_CANNOT, "cannot write %s: %s.", path, strerror(errno));
    free(values);
}

/* `inside` is "NAME" or "NAME SIZE". Returns what the input is, in words. */
static const char *make_input(const lab_task *task, const char *inside, uint64_t seed,
                              const char *path) {
    const char *const *word = parts_of(inside, " ");
    const struct input_shape *shape = shapes;
    while (shape->name && word[0] && strcmp(shape->name, word[0]) != 0) shape++;
    uint64_t n = 0;
    if (!word[0] || !shape->name || (word[1] ? !parse_whole(word[1], &n) : shape->is_square))
        die(EXIT_BAD_INPUT, "the settings of %s: {%s} is no range and no input.", task->lab->name,
            printable(inside));
    if (!word[1]) n = own_count(task);
    write_input(path, shape, n, seed);
    return shape->is_square ? textf("a %" PRIu64 "x%" PRIu64 " %s", n, n, shape->words)
                            : textf("%" PRIu64 " %s", n, shape->words);
}

const char *add_problem(word_list *command, const lab_task *task, const char *trial, uint64_t seed,
                        const char *scratch) {
    const char *flags = "", *input = NULL, *path = textf("%s/input.npy", scratch);
    uint64_t drawn = 0;
    for (const char *open; (open = strchr(trial, '{')) && strchr(open, '}');) {
        const char *inside = textf("%.*s", (int)strcspn(open + 1, "}"), open + 1), *filled = "{}";
        char *colon;
        double low = strtod(inside, &colon), high = *colon == ':' ? strtod(colon + 1, NULL) : 0;
        if (*colon == ':')
            filled = textf("%.4f", low + (high - low) * random_unit(seed, 0, drawn++));
        else input = make_input(task, inside, seed, path);
        flags = textf("%s%.*s%s", flags, (int)(open - trial), trial, filled);
        trial = strchr(open, '}') + 1;
    }
    flags = textf("%s%s", flags, trial);
    /* The path goes in whole, as it may hold a space. */
    for (const char *const *word = parts_of(flags, " "); *word; word++)
        words_add(command, strcmp(*word, "{}") == 0 ? path : *word);
    if (input) return input;
    return task->lab->has_seeded_result || !drawn ? textf("%s --seed %" PRIu64, flags, seed)
                                                  : flags;
}
