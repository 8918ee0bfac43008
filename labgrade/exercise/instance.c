#include "instance.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "outfile.h"
#include "random.h"

enum { FEW_VALUES = 1024, NUDGES = 3 };
static const double MOST_ARRAY_BYTES = 0x1p31, NUDGE = 0x1p-10;

/* Of an integer, with its sign extended. */
static uint64_t bits_at(const typed_array *array, const void *data, size_t i) {
    size_t bytes = array->item_bytes;
    uint64_t bits = 0, top = UINT64_C(1) << (8 * bytes - 1);
    memcpy(&bits, (const char *)data + i * bytes, bytes);
    return array->is_signed ? (bits ^ top) - top : bits;
}

static double value_at(const typed_array *array, const void *data, size_t i) {
    size_t bytes = array->item_bytes;
    if (array->is_real) return bytes == sizeof(float) ? ((float *)data)[i] : ((double *)data)[i];
    uint64_t bits = bits_at(array, data, i);
    return array->is_signed ? (double)(int64_t)bits : (double)bits;
}

static void set_value(const typed_array *array, void *data, size_t i, double value) {
    size_t bytes = array->item_bytes;
    if (!array->is_real) memcpy((char *)data + i * bytes, &(int64_t){(int64_t)value}, bytes);
    else if (bytes == sizeof(float)) ((float *)data)[i] = (float)value;
    else ((double *)data)[i] = value;
}

static void *room(size_t count, size_t size) { return arena_keep(host_alloc(count + 1, size)); }

static void *function_of(const char *library, const char *name) {
    void *opened = dlopen(library, RTLD_NOW), *function = opened ? dlsym(opened, name) : NULL;
    if (!function)
        die(EXIT_CANNOT,
            "cannot load the reference: %s. Set TMPDIR to a folder whose files may be run.",
            dlerror());
    return function;
}

static void describe_arrays(instance *problem, const char *library) {
    array_facts facts[MOST_PARAMETERS];
    describe_function *describe = function_of(library, "labgrade_describe");
    describe(problem->shape.whole, problem->shape.real, facts);
    EACH_PARAMETER(each, problem->of) {
        if (!is_array(each)) continue;
        const int64_t *fact = facts[each - problem->of->all], *axes = fact + FACT_AXES;
        double count = (double)axes[0] * (double)axes[1] * (double)axes[2];
        if (axes[0] < 0 || axes[1] < 0 || axes[2] < 0 || count < (each->role == ROLE_OUTPUT) ||
            count * (double)fact[FACT_ITEM_BYTES] > MOST_ARRAY_BYTES)
            die(EXIT_BAD_INPUT, "a trial gives the array %s a size of %.0f. Mend the trials.",
                each->name, count);
        size_t cols = (size_t)(each->axes[2] ? axes[2] : axes[1]);
        typed_array *array = array_of(problem, each);
        *array = (typed_array){(size_t)fact[FACT_ITEM_BYTES], cols ? (size_t)count / cols : 0, cols,
                               fact[FACT_IS_REAL], .is_signed = fact[FACT_IS_SIGNED]};
        if (each->role == ROLE_INPUT) problem->shape.in_bytes[each->slot] = typed_bytes(array);
        else *solution_out_bytes(&problem->shape, each->slot) = typed_bytes(array);
    }
}

/* Runs the reference on `arrays`, which it first gives new outputs, all zero. */
static void compute(instance *problem, const char *library, void **arrays) {
    EACH_PARAMETER(each, problem->of) {
        if (each->role == ROLE_OUTPUT)
            arrays[each - problem->of->all] = room(typed_bytes(array_of(problem, each)), 1);
    }
    fill_function *reference = function_of(library, "labgrade_reference");
    reference(problem->shape.whole, problem->shape.real, arrays);
}

static void list_arrays(const instance *problem, void **arrays) {
    for (int i = 0; i < problem->of->count; i++) arrays[i] = problem->arrays[i].data;
}

/* A sum may be near 0 by chance, while its rounding follows the size of its terms. That size shows
 * in how far it moves when the inputs are nudged. */
static void widen_scales(instance *problem, const char *library, uint64_t seed) {
    void *arrays[MOST_PARAMETERS];
    list_arrays(problem, arrays);
    for (int i = 0; i < problem->of->count; i++) {
        const typed_array *input = &problem->arrays[i];
        if (problem->of->all[i].role != ROLE_INPUT || !input->is_real) continue;
        arrays[i] = room(typed_bytes(input), 1);
        for (size_t k = 0; k < typed_count(input); k++)
            set_value(input, arrays[i], k,
                      value_at(input, input->data, k) *
                          (1 - NUDGE * random_unit(seed, (uint64_t)i, k)));
    }
    compute(problem, library, arrays);
    for (int i = 0; i < problem->of->count; i++) {
        const typed_array *output = &problem->arrays[i];
        for (size_t k = 0; output->scales && k < typed_count(output); k++) {
            double moved = fabs(value_at(output, arrays[i], k) - value_at(output, output->data, k));
            if (isfinite(moved)) output->scales[k] = fmax(output->scales[k], moved / NUDGE);
        }
    }
}

/* An element's own size, or that of a typical one if that is larger. */
static void set_scales(typed_array *output, const char *name) {
    size_t count = typed_count(output);
    double squares = 0;
    for (size_t i = 0; i < count; i++) squares += pow(value_at(output, output->data, i), 2);
    if (!isfinite(squares))
        die(EXIT_BAD_INPUT, "the reference leaves a value in %s that is NaN or infinite.", name);
    output->scales = room(count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        output->scales[i] =
            fmax(fabs(value_at(output, output->data, i)), sqrt(squares / (double)count));
}

void make_instance(instance *problem, const char *library, uint64_t seed) {
    describe_arrays(problem, library);
    for (int i = 0; i < problem->of->count; i++) {
        typed_array *array = &problem->arrays[i];
        array->data = room(typed_bytes(array), 1);
        for (size_t k = 0; problem->of->all[i].role == ROLE_INPUT && k < typed_count(array); k++) {
            double unit = (double)(random_bits(seed, (uint64_t)i, k) >> 11) * 0x1p-53;
            set_value(array, array->data, k, array->is_real ? 2 * unit - 1 : 256 * unit);
        }
    }
    void *arrays[MOST_PARAMETERS];
    list_arrays(problem, arrays);
    srand((unsigned)(seed ^ seed >> 32));
    fill_function *inputs = function_of(library, "labgrade_inputs");
    inputs(problem->shape.whole, problem->shape.real, arrays);
    compute(problem, library, arrays);
    bool has_few = false;
    EACH_PARAMETER(each, problem->of) {
        typed_array *array = array_of(problem, each);
        array->data = arrays[each - problem->of->all];
        if (each->role != ROLE_OUTPUT || !array->is_real) continue;
        set_scales(array, each->name);
        has_few |= typed_count(array) <= FEW_VALUES;
    }
    for (uint64_t i = 1; has_few && i <= NUDGES; i++) widen_scales(problem, library, seed + i);
}

/* Problems are told apart by their numbers. */
static const char *path_of(const instance *problem, const char *folder) {
    uint64_t hash = hash_bytes(HASH_START, problem->shape.whole, sizeof problem->shape.whole);
    hash = hash_bytes(hash, problem->shape.real, sizeof problem->shape.real);
    return textf("%s/%016" PRIx64 ".case", folder, hash);
}

void save_instance(const instance *problem, const char *folder) {
    FILE *out = outfile_open(path_of(problem, folder));
    fwrite(&problem->shape, sizeof problem->shape, 1, out);
    for (int i = 0; i < problem->of->count; i++) {
        const typed_array *array = &problem->arrays[i];
        uint64_t head[] = {array->item_bytes, array->rows, array->cols, array->is_real,
                           array->is_signed};
        fwrite(head, sizeof head, 1, out);
        fwrite(array->data, 1, typed_bytes(array), out);
        if (array->scales) fwrite(array->scales, sizeof(double), typed_count(array), out);
    }
    outfile_close(out);
    outfile_commit();
}

static void *take(FILE *in, size_t bytes) {
    void *taken = (double)bytes <= 8 * MOST_ARRAY_BYTES ? room(bytes, 1) : NULL;
    if (!taken || fread(taken, 1, bytes, in) != bytes)
        die(EXIT_BAD_INPUT, "a recorded problem is damaged. Ask for a new handout.");
    return taken;
}

void load_instance(instance *problem, const char *folder) {
    FILE *in = fopen(path_of(problem, folder), "rb");
    if (!in)
        die(EXIT_BAD_INPUT,
            "this handout has the answers to its own trials only, and this is none of them (%s)."
            " They are listed in the settings.txt beside %s.",
            strerror(errno), folder);
    problem->shape = *(solution_shape *)take(in, sizeof problem->shape);
    EACH_PARAMETER(each, problem->of) {
        const uint64_t *head = take(in, 5 * sizeof *head);
        typed_array *array = array_of(problem, each);
        *array = (typed_array){head[0] % 16, head[1], head[2], head[3], .is_signed = head[4]};
        array->data = take(in, typed_bytes(array));
        if (each->role == ROLE_OUTPUT && array->is_real)
            array->scales = take(in, typed_count(array) * sizeof(double));
    }
    fclose(in);
}

lab_array widened(const typed_array *array, const void *data) {
    array_type type = array->is_real && array->item_bytes == sizeof(float) ? ARRAY_F32 : ARRAY_F64;
    lab_array wide = array_matrix(type, room(typed_count(array), array_item_size(type)),
                                  array->rows, array->cols);
    wide.is_vector = array->cols == 1;
    for (size_t i = 0; i < typed_count(array); i++) array_set(&wide, i, value_at(array, data, i));
    return wide;
}

static const char *format_integer(const typed_array *array, uint64_t bits) {
    return array->is_signed ? textf("%" PRId64, (int64_t)bits) : textf("%" PRIu64, bits);
}

/* For integers that are equal as doubles, which drop the low bits past 2^53. */
static lab_verdict compare_low_bits(const typed_array *right, const void *original) {
    for (size_t i = 0; i < typed_count(right); i++) {
        if (fabs(value_at(right, right->data, i)) < 0x1p53) continue;
        if (!original)
            die(EXIT_CANNOT,
                "integers of 2^53 or more cannot be checked in a result file. Ask for the source.");
        uint64_t own = bits_at(right, original, i), wanted = bits_at(right, right->data, i);
        if (own != wanted)
            return verdict_failure("Element %zu is %s, and should be %s.", i,
                                   format_integer(right, own), format_integer(right, wanted));
    }
    return (lab_verdict){.passed = true};
}

lab_verdict compare_output(const typed_array *right, const lab_array *found, const void *original,
                           double tolerance) {
    size_t count = typed_count(right);
    double *expected = room(count, sizeof(double)), *allowed = room(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        expected[i] = value_at(right, right->data, i);
        if (right->scales) allowed[i] = tolerance * right->scales[i];
    }
    lab_verdict verdict = check_array(found, expected, allowed);
    return verdict.passed && !right->is_real ? compare_low_bits(right, original) : verdict;
}

/* Rounding every step up, and then every step down, sets the two results apart by about one last
 * bit for each step. Rounding to the nearest adds up like a random walk, to the root of that. */
double rounding_error(instance *problem, const char *narrow_library) {
    enum { UP, DOWN, NEAREST, MODES };
    void *results[MODES][MOST_PARAMETERS];
    for (int mode = 0; mode < MODES; mode++) {
        list_arrays(problem, results[mode]);
        fesetround(mode == UP ? FE_UPWARD : mode == DOWN ? FE_DOWNWARD : FE_TONEAREST);
        compute(problem, narrow_library, results[mode]);
    }
    double worst = 0;
    for (int i = 0; i < problem->of->count; i++) {
        const typed_array *output = &problem->arrays[i];
        double last_bit = output->item_bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
        for (size_t k = 0; output->scales && k < typed_count(output); k++) {
            double at[MODES];
            for (int mode = 0; mode < MODES; mode++)
                at[mode] = value_at(output, results[mode][i], k);
            double walk = sqrt(last_bit * fabs(at[UP] - at[DOWN]) / output->scales[k]),
                   seen = fabs(at[NEAREST] - value_at(output, output->data, k)) / output->scales[k];
            worst = fmax(worst, fmax(walk, seen));
        }
    }
    return worst;
}
