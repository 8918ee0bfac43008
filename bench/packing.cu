/* How soon the optimiser reaches the best-known packings. The known value only stops the clock:
 * the search takes the same steps without it. */
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

extern "C" {
#include "../point_packing/driver/best_known.h"
#include "../point_packing/driver/search.h"
#include "progress.h"
}

constexpr double WITHIN = 1e-9, SMALL_SECONDS = 3, LARGE_SECONDS = 10;

struct Attempt {
    int points;
    double seconds;
    bool reached;
};

static Attempt attempt(int points, uint64_t seed, double limit) {
    device_facts card = device_describe(0);
    packing_run run = {};
    run.name = "tuned";
    run.task = {points,
                card.multiprocessors *
                    tuned_searches_a_multiprocessor(points, card.threads_per_multiprocessor),
                seed,
                nullptr,
                INT64_MAX,
                limit,
                best_known(points) - WITHIN,
                card.multiprocessors,
                false};
    optimise(&run, nullptr);
    progress_end();
    free(run.gains);
    if (!run.verdict.passed)
        die(EXIT_WRONG, "tuned is wrong on %d points.\n%s", points, run.verdict.mismatch);
    Attempt made = {points, run.total_ms / 1000,
                    run.distance >= run.task.target && run.total_ms <= 1000 * limit};
    if (made.reached) printf(" %3d: %-8.3f", points, made.seconds);
    else printf(" %3d: gap %.1e", points, best_known(points) - run.distance);
    return made;
}

static std::vector<Attempt> attempt_all(const std::vector<int> &sizes, uint64_t seed,
                                        double limit) {
    std::vector<Attempt> attempts;
    for (int points : sizes) {
        if (attempts.size() % 6 == 0)
            printf("%s  seed %d ", attempts.empty() ? "" : "\n", (int)seed);
        attempts.push_back(attempt(points, seed, limit));
        flush_stdout();
    }
    putchar('\n');
    return attempts;
}

static long count_reached(const std::vector<Attempt> &attempts) {
    return std::count_if(attempts.begin(), attempts.end(),
                         [](Attempt made) { return made.reached; });
}

void bench_packing() {
    printf("\nPacking: the points, and the seconds to come within %g of the best known.\n", WITHIN);
    std::vector<int> sizes;
    for (int points = 2; points <= 50; points++) sizes.push_back(points);
    std::vector<Attempt> small = attempt_all(sizes, 1, SMALL_SECONDS);
    std::sort(small.begin(), small.end(),
              [](Attempt a, Attempt b) { return a.seconds > b.seconds; });
    sizes.clear();
    for (int i = 0; i < 5; i++) sizes.push_back(small[i].points);
    puts("The five slowest again:");
    for (uint64_t seed = 2; seed <= 6; seed++)
        for (Attempt made : attempt_all(sizes, seed, SMALL_SECONDS)) small.push_back(made);
    printf("%ld of %zu within %g s: target %s\n", count_reached(small), small.size(), SMALL_SECONDS,
           count_reached(small) == (long)small.size() ? "met" : "MISSED");
    std::vector<Attempt> large =
        attempt_all({51, 56, 61, 66, 71, 76, 81, 86, 91, 96, 100}, 1, LARGE_SECONDS);
    printf("%ld of %zu within %g s\n", count_reached(large), large.size(), LARGE_SECONDS);
}
