/* Timing a tuned kernel beside its peer. docs/performance.md states the rules. */
#pragma once

#include <functional>
#include <string>
#include <vector>

extern "C" {
#include "check.h"
#include "device.h"
}

/* One side of a comparison: all the work that a user's call needs, and the check of its result. */
struct Side {
    std::function<void()> run;
    std::function<lab_verdict()> check;
};

struct Contest {
    const char *job, *size, *peer, *unit;
    double work;   /* a side's rate is this over its milliseconds */
    double target; /* the least ratio that the project aims for, or 0 */
    std::function<void()>
        prepare; /* poisons the output, or restores an input that is overwritten */
    Side ours, theirs;
    bool prepare_every_run = false;
    double ceiling = 0;     /* the most that the card could do, as a rate, or 0 */
    double least_rate = 0;  /* a target that is a rate, or 0 */
    double budget_ms = 300; /* roughly, for all the timed turns */
};

/* Checks both sides, times them in turns and prints a row. A wrong result ends the program. */
void compare(const Contest &contest);

/* `prepare`, if given, comes before each run and is not timed. */
double median_ms(const std::function<void()> &run, const std::function<void()> &prepare = {});

struct RungTime {
    std::string name;
    double ms;
};

/* Runs a lab's command on the GPU. A failure, or a run with no time, ends the program. */
std::vector<RungTime> time_rungs(const char *command);

/* In 10^9 a second: f64 instructions, three-input logic instructions, and a third of the operations
 * that cuBLAS does on halves, as the product does everything three times. */
double f64_ceiling();
double logic_ceiling();
double product_ceiling();

/* In GFLOP/s: cuBLAS on doubles, which uses tensor cores where they are faster. */
double dgemm_ceiling();

void bench_sum();
void bench_scan();
void bench_product();
void bench_rungs();
void bench_accuracy();
void bench_ladders();
void bench_textbooks();
void bench_inverse();
void bench_fractal();
void bench_life();
void bench_life_variants();
void bench_packing();
