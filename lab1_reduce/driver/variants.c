#include "problem.h"
#include "text.h"

const char *const algorithm_names[] = {"cas", "mcas", "part", NULL};
const char *const function_names[] = {"sum", "mul", "max", "min", "mean", NULL};

static const struct {
    int log2_size;
    lab_range range;
    reduce_algorithm algorithm;
    reduce_function function;
} table[REDUCE_VARIANTS] = {
    {20, {-5, 5}, CASCADE, SUM},              /* 1 */
    {24, {-1, 1}, MODIFIED_CASCADE, MUL},     /* 2 */
    {18, {-100, 100}, PARTIAL_SUMS, MAX},     /* 3 */
    {22, {-1000, 1000}, CASCADE, MIN},        /* 4 */
    {19, {-50, 50}, MODIFIED_CASCADE, MEAN},  /* 5 */
    {21, {-32, 32}, PARTIAL_SUMS, MIN},       /* 6 */
    {23, {-500, 500}, CASCADE, MAX},          /* 7 */
    {25, {-200, 200}, MODIFIED_CASCADE, SUM}, /* 8 */
    {16, {-100, 300}, PARTIAL_SUMS, MIN},     /* 9 */
    {17, {0, 10}, CASCADE, MAX},              /* 10 */
    {20, {-50, 50}, PARTIAL_SUMS, SUM},       /* 11 */
    {24, {-10, 10}, MODIFIED_CASCADE, MIN},   /* 12 */
    {18, {-1, 1}, PARTIAL_SUMS, MUL},         /* 13 */
    {22, {-100, 100}, CASCADE, MAX},          /* 14 */
    {19, {0, 5}, MODIFIED_CASCADE, SUM},      /* 15 */
    {21, {-320, 320}, PARTIAL_SUMS, MIN},     /* 16 */
    {23, {-50, 50}, CASCADE, MEAN},           /* 17 */
    {25, {-20, 20}, MODIFIED_CASCADE, MAX},   /* 18 */
    {16, {-1, 1}, PARTIAL_SUMS, MUL},         /* 19 */
    {17, {-100, 100}, CASCADE, SUM},          /* 20 */
    {20, {0, 1000}, MODIFIED_CASCADE, SUM},   /* 21 */
    {24, {2, 10}, MODIFIED_CASCADE, MIN},     /* 22 */
    {18, {-10, 10}, PARTIAL_SUMS, MEAN},      /* 23 */
    {22, {-100, 100}, CASCADE, SUM},          /* 24 */
    {19, {0, 500}, MODIFIED_CASCADE, MAX},    /* 25 */
};

reduce_problem reduce_variant(int variant) {
    int row = variant - 1;
    return (reduce_problem){.count = (size_t)1 << table[row].log2_size,
                            .range = table[row].range,
                            .algorithm = table[row].algorithm,
                            .function = table[row].function};
}

void list_variants(FILE *out) {
    fprintf(out, "variant  size  %-11s algorithm  function\n", "range");
    for (int row = 0; row < REDUCE_VARIANTS; row++)
        fprintf(out, "%7d  2^%d  %-11s %-10s %s\n", row + 1, table[row].log2_size,
                format_short("%g:%g", table[row].range.low, table[row].range.high).text,
                algorithm_names[table[row].algorithm], function_names[table[row].function]);
}
