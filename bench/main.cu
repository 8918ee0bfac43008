/* make bench: each tuned kernel beside NVIDIA's library, in one run. */
#include <algorithm>
#include <cstring>
#include <vector>

#include "bench.h"

extern "C" {
#include "diagnose.h"
#include "host.h"
#include "text.h"
}

static double time_once(const Contest &contest, const Side &side) {
    if (contest.prepare_every_run) contest.prepare();
    device_wait();
    device_timer_start();
    side.run();
    return device_timer_stop_ms();
}

double median_ms(const std::function<void()> &run, const std::function<void()> &prepare) {
    double times[1 + 11]; /* the first is a warm-up */
    for (double &ms : times) {
        if (prepare) prepare();
        ms = time_once({}, {run, {}});
    }
    return median(times + 1, std::size(times) - 1);
}

static void require_right(const Contest &contest, const Side &side, const char *name) {
    contest.prepare();
    side.run();
    lab_verdict verdict = side.check();
    if (!verdict.passed)
        die(EXIT_WRONG, "%s is wrong on %s %s, so it has no time.\n%s", name, contest.job,
            contest.size, verdict.mismatch);
}

void compare(const Contest &contest) {
    require_right(contest, contest.ours, "tuned");
    require_right(contest, contest.theirs, contest.peer);
    int rounds = (int)std::clamp(
        contest.budget_ms / (time_once(contest, contest.ours) + time_once(contest, contest.theirs)),
        7.0, 501.0);
    /* Taking turns gives both sides the same clocks, temperature and cache. */
    std::vector<double> ours, theirs;
    for (int round = 0; round < rounds; round++) {
        ours.push_back(time_once(contest, contest.ours));
        theirs.push_back(time_once(contest, contest.theirs));
    }
    double our_ms = median(ours.data(), rounds), their_ms = median(theirs.data(), rounds);
    double ratio = their_ms / our_ms;
    printf("%-11s %6s %9s %7s %-8s %-9s %9s %7s %6.3f", contest.job, contest.size,
           format_figure(our_ms).text, format_figure(contest.work / our_ms).text, contest.unit,
           contest.peer, format_figure(their_ms).text, format_figure(contest.work / their_ms).text,
           ratio);
    printf(" %8s", contest.ceiling > 0
                       ? format_short("%.0f%%", 100 * contest.work / our_ms / contest.ceiling).text
                       : "-");
    if (contest.target > 0)
        printf("  %.2f %s", contest.target, ratio >= contest.target ? "met" : "MISSED");
    if (contest.least_rate > 0)
        printf("  %.0f %s %s", contest.least_rate, contest.unit,
               contest.work / our_ms >= contest.least_rate ? "met" : "MISSED");
    putchar('\n');
    flush_stdout();
}

static const struct {
    const char *name;
    void (*run)();
    bool is_in_table; /* of contests, and not in a layout of its own */
} benchmarks[] = {{"sum", bench_sum, true},          {"scan", bench_scan, true},
                  {"product", bench_product, true},  {"rungs", bench_rungs, true},
                  {"inverse", bench_inverse, true},  {"accuracy", bench_accuracy, false},
                  {"ladders", bench_ladders, false}, {"textbooks", bench_textbooks, false},
                  {"packing", bench_packing, false}, {"fractal", bench_fractal, true},
                  {"life", bench_life, true},        {"life-variants", bench_life_variants, true}};

int main(int argc, char **argv) {
    set_program_name("bench");
    for (int i = 1; i < argc; i++)
        if (std::none_of(std::begin(benchmarks), std::end(benchmarks),
                         [&](auto b) { return strcmp(b.name, argv[i]) == 0; }))
            die(EXIT_BAD_INPUT, "there is no benchmark '%s'; docs/performance.md lists them.",
                format_excerpt(argv[i]).text);
    device_probe probe = device_open(0);
    if (probe.status != 0) {
        printf("bench: no ratios, because there is no usable GPU: %s.\n",
               diagnose(probe, read_machine_signs("")).cause);
        return EXIT_AGREES;
    }
    printf("On %s, CUDA %d.%d. The ratio is the peer's time over ours; targets are for an H100 or "
           "H200.\n",
           device_describe(0).name, probe.runtime_version / 1000,
           probe.runtime_version % 1000 / 10);

    bool has_heading = false;
    for (auto benchmark : benchmarks) {
        if (argc > 1 && std::none_of(argv + 1, argv + argc,
                                     [&](char *name) { return strcmp(name, benchmark.name) == 0; }))
            continue;
        if (benchmark.is_in_table && !has_heading)
            printf("\n%-11s %6s %9s %7s %-8s %-9s %9s %7s %6s %8s  %s\n", "job", "size", "tuned ms",
                   "rate", "", "peer", "peer ms", "rate", "ratio", "ceiling", "target");
        has_heading = benchmark.is_in_table;
        benchmark.run();
    }
    return EXIT_AGREES;
}
