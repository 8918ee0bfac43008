/* The point packing: spread P points in the unit square. */
#include <math.h>

#include "solve.h"

enum { MOST_CONFIGS = 1 << 24 };

static const flag_spec flags[] = {
    {"points", "P", "How many, from 2 to 512 (default 16)"},
    {"size", "P", "The same as --points"},
    {"configs", "K", "Searches at once (default 128; tuned takes as many as suit the device)"},
    {"steps", "N", "Of each search (default 300, and 32 of tuned's far larger ones)"},
    {"time-limit", "SECONDS",
     "Search for this long. Ctrl-C also ends a search, and keeps its best"},
    {"target", "DISTANCE", "End on reaching this. For --verify, the least that passes"},
    {"input", "FILE",
     "Go on from these P x 2 coordinates; with --steps 0, only score them. --output also writes "
     ".svg and .png"},
    {0}};

static const lab_info info = {
    .name = "point_packing",
    .title = "spread points in the unit square",
    .flags = {flags},
    .needs_every_block = true,
    .ladder = packing_ladder,
    .draws_result = true,
    .own_formats = {".svg"},
    .examples = "  point_packing --points 13 --output best.svg --report packing.html\n"
                "  point_packing --points 100 --kernel tuned --time-limit 10 --output best.npy\n"
                "  point_packing --input best.npy --steps 0\n"
                "  point_packing --verify mine.txt --target 0.33\n"};

static packing_options read_options(const lab_session *lab) {
    const lab_flags *given = &lab->flags;
    flags_exclude(given, "points", "size");
    flags_exclude(given, "verify", "input save-input steps time-limit configs");
    const char *points = flag_text(given, "size") ? "size" : "points";
    return (packing_options){.points = (int)flag_whole(given, points, 0, 2, MOST_POINTS),
                             .configs = (int)flag_whole(given, "configs", 0, 1, MOST_CONFIGS),
                             .steps =
                                 flag_text(given, "steps")
                                     ? (int64_t)flag_whole(given, "steps", 0, 0, INT64_C(1) << 50)
                                     : -1,
                             .seconds = flag_positive(given, "time-limit", NAN),
                             .target = flag_positive(given, "target", NAN),
                             .input = flag_text(given, "input")};
}

int main(int argc, char **argv) {
    lab_session *lab = lab_open(&info, argc, argv);
    packing_options options = read_options(lab);
    flags_exclude(&lab->flags, "estimate", "time-limit target");
    lab_start(lab);
    lab_report(lab, solve_packing(lab, options));
    return lab_finish(lab);
}
