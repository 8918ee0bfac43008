/* Lab 1: parallel sums. */
#include "job.h"
#include "solve.h"

enum { USUAL_TRACED = 8, USUAL_DEPTH = 64 };

static const flag_spec flags[] = {
    {"size", "N", "How many values, as N or 2^k"},
    {"range", "a:b", "Of the random values"},
    {"algorithm", "cas|mcas|part", "The cascade, the modified cascade, or all prefixes"},
    {"function", "sum|mul|max|min|mean", "What to make of the values"},
    {"input", "FILE", "Read the values from a row or column in .npy, .mtx or text"},
    {"trace", NULL, "Draw the scheme, for up to 32 values (default 8)"},
    {"depth", "D",
     "For --verify and the starter: the most additions that one value goes through in your "
     "program, which sets the tolerance (default 64)"},
    {0}};

static const lab_info info = {
    .name = "lab1_reduce",
    .title = "parallel sums",
    .flags = {flags},
    .ladder = reduce_ladder,
    .variants = REDUCE_VARIANTS,
    .list_variants = list_variants,
    .examples =
        "  lab1_reduce --variant 5                       the experiment and the ladder\n"
        "  lab1_reduce --algorithm mcas --trace          draw the scheme\n"
        "  lab1_reduce --variant 5 --save-input in       write in/x.txt for your program\n"
        "  lab1_reduce --variant 5 --verify result.txt   check what it made of that\n"
        "  lab1_reduce --input data.csv --algorithm part --function mean --output means.csv\n"};

static reduce_problem read_flags(const lab_session *lab, int variant) {
    const lab_flags *given = &lab->flags;
    reduce_problem row = reduce_variant(variant);
    bool traced = flag_text(given, "trace");
    return (reduce_problem){
        .count = flag_whole(given, "size", traced ? USUAL_TRACED : row.count, 1, UINT64_MAX),
        .traced = traced,
        .student_depth = flag_whole(given, "depth", USUAL_DEPTH, 1, UINT64_MAX),
        .range = flag_range(given, "range", row.range),
        .algorithm = flag_choice(given, "algorithm", algorithm_names, (int)row.algorithm),
        .function = flag_choice(given, "function", function_names, (int)row.function)};
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    flags_exclude(&lab->flags, "trace", "verify brief");
    flags_exclude(&lab->flags, "input", "range");
    reduce_problem problems[REDUCE_VARIANTS + 1];
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        problems[variant] = read_flags(lab, variant);
    lab_start(lab);
    for (int variant = lab->first_variant; variant <= lab->last_variant; variant++)
        lab_report(lab, solve_reduction(lab, variant, problems[variant]));
    return lab_finish(lab);
}
