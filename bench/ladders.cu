/* Every lab's ladder, as a line of times and as a plot. The labs run as programs, so each rung is
 * checked and timed exactly as a student sees it. make bench runs this from the top folder. */
#include <cstring>
#include <string>
#include <vector>

#include "bench.h"

extern "C" {
#include "outfile.h"
#include "plot.h"
#include "text.h"
}

static const char *const FOLDER = "build/figures";

static const struct {
    const char *name, *command;
} ladders[] = {{"sum", "lab1_reduce --size 2^26"},
               {"scan", "lab1_reduce --size 2^26 --algorithm part"},
               {"block", "lab3_matmul --variant 4"},
               {"product", "lab4_tiled --expr AB --size 4096"},
               {"inverse", "matinv_gj --size 1024"},
               {"whole-set", "lab5_fractal --size 4096 --iterations 4096"},
               {"seahorses",
                "lab5_fractal --size 4096 --iterations 4096 --center=-0.7436,0.1318 --span 0.005"},
               {"life", "lab6_life --size 8192 --generations 64"},
               {"packing", "point_packing --points 24 --steps 2000 --kernel textbook,resident"}};

static std::string record_of(const char *command) {
    std::string line = std::string("bin/") + command + " --backend gpu --json", record;
    FILE *lab = popen(line.c_str(), "r");
    if (!lab) die(EXIT_CANNOT, "cannot run %s.", line.c_str());
    for (int c = fgetc(lab); c != EOF; c = fgetc(lab)) record += (char)c;
    if (pclose(lab) != 0) die(EXIT_WRONG, "%s failed, so it has no times.", line.c_str());
    return record;
}

struct Rung {
    std::string name;
    double ms;
};

/* A run that was not skipped has a time before its closing brace. */
static std::vector<Rung> rungs_in(const std::string &record) {
    const std::string opening = "{\"kernel\": \"", time = "\"kernel_ms\": ";
    std::vector<Rung> rungs;
    for (size_t at = record.find(opening); at != std::string::npos; at = record.find(opening, at)) {
        at += opening.size();
        std::string run = record.substr(at, record.find('}', at) - at);
        if (size_t ms = run.find(time); ms != std::string::npos)
            rungs.push_back({run.substr(0, run.find('"')), atof(&run[ms + time.size()])});
    }
    return rungs;
}

void bench_ladders() {
    printf("\nThe ladders, in ms. Their plots are in %s.\n", FOLDER);
    make_folders(FOLDER);
    for (auto ladder : ladders) {
        std::vector<Rung> rungs = rungs_in(record_of(ladder.command));
        std::vector<plot_bar> bars;
        printf("%s", ladder.command);
        for (const Rung &rung : rungs) {
            printf("%s%s %s", bars.size() % 5 ? ", " : "\n  ", rung.name.c_str(),
                   format_figure(rung.ms).text);
            bars.push_back({rung.name.c_str(), rung.ms, false});
        }
        putchar('\n');
        flush_stdout();
        FILE *out = outfile_open(format_short("%s/%s.svg", FOLDER, ladder.name).text);
        plot_bars(out, format_short("%s: ms on an %s", ladder.name, device_describe(0).name).text,
                  bars.data(), (int)bars.size());
        outfile_close(out);
    }
    outfile_commit();
}
