#include "labs.h"

#include <inttypes.h>
#include <string.h>

#define TRIALS(...) ((const lab_trial[]){__VA_ARGS__, {0}})
#define RUN(words)                                                                                 \
    { .flags = (words) }
#define VIEW(words)                                                                                \
    { .flags = (words), .input = INPUT_ANY_VIEW }

/* Each list has one size twice in a row, so that a remembered answer is wrong. */
static const trial_plan reduce_plan = {
    TRIALS(RUN("--size 1"), RUN("--size 2"), RUN("--size 33"), RUN("--size 257 --range -9:-1"),
           RUN("--size 257 --range 1:9"), {"", INPUT_RISING, 1025}, {"", INPUT_FALLING, 2053},
           RUN("--size 1048583 --depth 512")),
    TRIALS(RUN("--size 1"), RUN("--size 257"), RUN("--size 4099")),
    RUN("--size 2^22 --depth 1024")};

/* In a variant's own range, one term may be too small to matter. */
#define EVERY_TERM RUN("--size 19 --range -1:1")

static const trial_plan block_plan = {TRIALS(RUN("--size 1"), RUN("--size 2"), RUN("--size 7"),
                                             EVERY_TERM, RUN("--size 32"), RUN("--size 32")),
                                      TRIALS(RUN("--size 7"), RUN("--size 32")), RUN("--size 32")};

static const trial_plan tiled_plan = {TRIALS(RUN("--size 1"), EVERY_TERM, RUN("--size 32"),
                                             RUN("--size 33"), RUN("--size 33"), RUN("--size 131")),
                                      TRIALS(RUN("--size 17"), RUN("--size 67")),
                                      RUN("--size 2048 --reference probes")};

static const trial_plan fractal_plan = {
    TRIALS(VIEW("--size 1x1"), VIEW("--size 17x5"), VIEW("--size 33x47 --iterations 9"),
           VIEW("--size 33x47 --iterations 9"), VIEW("--size 131x67 --iterations 300")),
    TRIALS(VIEW("--size 35x17 --iterations 40")), VIEW("--size 1024x1024")};

/* Some variants soon die out, and others need a hundred generations to reach every state. */
static const trial_plan flat_life_plan = {
    TRIALS(RUN("--size 1x1 --generations 2 --density 1"), RUN("--size 3x2 --generations 2"),
           RUN("--size 17x33 --generations 1 --density 0.6"), RUN("--size 131x67 --generations 1"),
           RUN("--size 131x67 --generations 2"), RUN("--size 33x31 --generations 15"),
           RUN("--size 131x67 --generations 100")),
    TRIALS(RUN("--size 35x19 --generations 2")), RUN("--size 4096x4096 --generations 1")};

static const trial_plan solid_life_plan = {
    TRIALS(RUN("--size 1x1x1 --generations 2 --density 1"), RUN("--size 3x2x5 --generations 2"),
           RUN("--size 17x33x9 --generations 1 --density 0.2"),
           RUN("--size 17x33x9 --generations 2"), RUN("--size 33x9x17 --generations 15")),
    TRIALS(RUN("--size 17x9x5 --generations 2")), RUN("--size 256x256x128 --generations 1")};

static const trial_plan inverse_plan = {
    TRIALS(RUN("--size 1"), {"--precision f32", INPUT_ZERO_DIAGONAL, 2}, RUN("--size 7"),
           {"--precision f32", INPUT_ZERO_DIAGONAL, 17}, RUN("--size 33"), RUN("--size 33"),
           RUN("--size 131")),
    TRIALS(RUN("--size 2"), RUN("--size 35")), RUN("--size 521")};

static const trial_plan packing_plan = {
    TRIALS(RUN("--points 2 --configs 1 --steps 2"), RUN("--points 3 --configs 37 --steps 2"),
           RUN("--points 7 --configs 257 --steps 2"), RUN("--points 17 --configs 257 --steps 1"),
           RUN("--points 31 --configs 131 --steps 1"), RUN("--points 32 --configs 37 --steps 1")),
    TRIALS(RUN("--points 7 --configs 3 --steps 1"), RUN("--points 31 --configs 3 --steps 0")),
    RUN("--points 32 --configs 32768 --steps 1")};

#define ONE_TO_25 .first_variant = 1, .last_variant = COURSE_VARIANTS
#define NO_VARIANTS .first_variant = NO_VARIANT, .last_variant = NO_VARIANT

const graded_lab graded_labs[] = {
    {"lab1_reduce", "Lab 1: parallel sums", ONE_TO_25, .plan = &reduce_plan,
     .starter_hash = 0x4DF0DF33,
     .duty =
         "Compute your variant's function by its algorithm, for any count from 1. Under `part`, "
         "result i\nis that of the first i + 1 values. Under `mul` a result is\n"
         "m * 2^e with 0.5 <= |m| < 1, as a long product leaves the range of any float type.",
     .result = "one value, or every prefix under `part`; under `mul`, m and e for each",
     .has_inputs = true, .has_seeded_result = true, .key_rung = "tuned"},
    {"lab3_matmul", "Lab 3: a matrix function in one block", ONE_TO_25, .plan = &block_plan,
     .starter_hash = 0x8C556849,
     .duty = "Compute your variant's D with one block, for any W from 1 to 32.",
     .result = "D at W = 32", .has_inputs = true, .has_seeded_result = true,
     .key_rung = "textbook"},
    {"lab4_tiled", "Lab 4: a matrix function on a grid", ONE_TO_25, .plan = &tiled_plan,
     .starter_hash = 0xB869AE3B,
     .duty = "Compute your variant's D with shared tiles, for any W from 1.",
     .result = "D at W = 500", .has_inputs = true, .has_seeded_result = true,
     .quick_verify = "--reference probes", .exact_verify = "--reference blas",
     .key_rung = "vectors"},
    {"lab5_fractal", "Lab 5: fractals", ONE_TO_25, .plan = &fractal_plan,
     .starter_hash = 0xD72C7119,
     .duty = "Compute your variant's counts in double, for any size, center, span and number of "
             "iterations.",
     .result = "the 512 x 512 counts around 0, with span 4 and 256 iterations", .has_inputs = true,
     .key_rung = "interiors"},
    {"lab6_life", "Lab 6: the Game of Life", .first_variant = 0, .last_variant = COURSE_VARIANTS,
     .plan = &flat_life_plan, .starter_hash = 0xAF01B24E, .solid_plan = &solid_life_plan,
     .solid_variants = 1U << 7 | 1U << 16 | 1U << 17,
     .duty = "Make one generation of your variant, for a field of any size. The table below has "
             "its exact rule.\nA random birth is chosen by the lab, and passed to `solve`.",
     .result = "the field after 100 generations", .has_inputs = true, .has_seeded_result = true,
     .reads_patterns = true, .key_rung = "tuned"},
    {"matinv_gj", "The inverse by Gauss-Jordan", NO_VARIANTS, .plan = &inverse_plan,
     .starter_hash = 0x0EA6C376,
     .duty = "Invert a matrix of any size from 1, in float and with row pivoting.",
     .result = "the inverse at n = 256", .has_inputs = true, .has_seeded_result = true,
     .key_rung = "tuned"},
    {"point_packing", "Point packing", NO_VARIANTS, .plan = &packing_plan,
     .starter_hash = 0x97AE7EDF,
     .duty = "Write the kernel that scores configurations, for every P from 2 to 32.",
     .result = "the best points that your own search has found, as rows of x and y",
     .result_flags = "--points 16 --target 0.33", .timed_rungs = "textbook", .key_rung = "tuned"}};

_Static_assert(sizeof graded_labs / sizeof *graded_labs == GRADED_LABS,
               "set GRADED_LABS in labs.h to the number of rows");

const graded_lab *find_lab(const char *name) {
    const char *names = "";
    for (int i = 0; i < GRADED_LABS; i++) {
        if (strcmp(name, graded_labs[i].name) == 0) return &graded_labs[i];
        names = textf("%s%s%s", names,
                      i == 0                ? ""
                      : i + 1 < GRADED_LABS ? ", "
                                            : " or ",
                      graded_labs[i].name);
    }
    die(EXIT_BAD_INPUT, "'%s' is not a lab that is graded. Choose %s.", format_excerpt(name).text,
        names);
}

const trial_plan *plan_for(const lab_task *task) {
    bool is_solid = task->variant != NO_VARIANT && task->lab->solid_variants >> task->variant & 1;
    return is_solid ? task->lab->solid_plan : task->lab->plan;
}

const char *describe_task(const lab_task *task) {
    return textf("%sseed %" PRIu64,
                 task->variant == NO_VARIANT ? "" : textf("variant %d, ", task->variant),
                 task->seed);
}
