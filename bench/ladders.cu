/* Every lab's ladder, as a line of times and as a plot, and whether each rung beats the last. */
#include "bench.h"

#include <algorithm>

extern "C" {
#include "outfile.h"
#include "plot.h"
#include "text.h"
}

static const char *const FOLDER = "build/figures";

/* Two runs of one kernel differ by about this much. */
constexpr double NOISE = 1.03;

struct Ladder {
    const char *name, *command; /* the problem on which the lab's sheet shows its ladder */
    const char *chooser = "";   /* a rung that only picks one of those below, so may equal it */
    size_t length = SIZE_MAX;   /* the rows after so many are other measurements, and no rungs */
};

static const Ladder ladders[] = {
    {"sum", "lab1_reduce --size 2^26"},
    {"scan", "lab1_reduce --size 2^26 --algorithm part"},
    {"vectors", "lab2_device --size 2^28 --kernel textbook,tuned", "", 2},
    {"block", "lab3_matmul --variant 4 --repeat 99"},
    {"product", "lab4_tiled --expr AB --size 4096", "tuned"},
    {"product-500", "lab4_tiled --expr AB --size 500 --repeat 99 --kernel "
                    "global,textbook,strips,registers,vectors,pipelined"},
    {"inverse", "matinv_gj --size 1024"},
    {"whole-set", "lab5_fractal --size 4096 --iterations 4096"},
    {"seahorses",
     "lab5_fractal --size 4096 --iterations 4096 --center=-0.7436,0.1318 --span 0.005"},
    {"life", "lab6_life --size 8192 --generations 64"},
    {"packing", "point_packing --points 24 --steps 50000 --target 0.25"}};

static void print_order(const Ladder &ladder, const std::vector<RungTime> &rungs) {
    std::string faults = rungs.size() > 1 ? "" : "; only one rung ran";
    for (size_t i = 1; i < rungs.size(); i++)
        if (!(rungs[i].ms < rungs[i - 1].ms * (rungs[i].name == ladder.chooser ? NOISE : 1)))
            faults += "; " + rungs[i].name + " does not beat " + rungs[i - 1].name;
    printf("\n  order %s%s\n", faults.empty() ? "met" : "MISSED", faults.c_str());
}

void bench_ladders() {
    printf("\nThe ladders, in ms. Their plots are in %s.\n", FOLDER);
    make_folders(FOLDER);
    for (const Ladder &ladder : ladders) {
        std::vector<RungTime> rungs = time_rungs(ladder.command);
        rungs.resize(std::min(rungs.size(), ladder.length));
        std::vector<plot_bar> bars;
        printf("%s", ladder.command);
        for (const RungTime &rung : rungs) {
            printf("%s%s %s", bars.size() % 5 ? ", " : "\n  ", rung.name.c_str(),
                   format_figure(rung.ms).text);
            bars.push_back({rung.name.c_str(), rung.ms, false});
        }
        print_order(ladder, rungs);
        flush_stdout();
        FILE *out = outfile_open(format_short("%s/%s.svg", FOLDER, ladder.name).text);
        plot_bars(out, format_short("%s: ms on an %s", ladder.name, device_describe(0).name).text,
                  bars.data(), (int)bars.size());
        outfile_close(out);
    }
    outfile_commit();
}
