/* One trial: a lab makes fresh inputs, the solution's process answers, and the lab judges. labgrade
 * stands between the two, so neither has to trust the other. */
#pragma once

#include "../worker/protocol.h"
#include "program.h"
#include "solution.h"

/* A solution's process, which serves trial after trial and is started anew when it breaks. */
typedef struct {
    const solution *source;
    build_kind kind;
    const char *variable; /* for its environment, or NULL */
    bool is_large;        /* its trials get more time and memory */
    process *worker;
    uint64_t trials;
} runner;

typedef struct {
    enum { TRIAL_RIGHT, TRIAL_WRONG, TRIAL_BROKE } verdict; /* BROKE: no answer came */
    const char *trial, *problem; /* as the settings have it, and as a student should read it */
    uint64_t seed;
    worker_order order;
    const char *record;        /* the lab's JSON, or NULL */
    double total_ms;           /* of all its calls */
    const char *what, *detail; /* went wrong */
    const char *printed;
    overrun over;
    bool met_a_limit; /* one of labgrade's, as `over` says, or else of the emulator's */

    /* Of the last call. */
    solution_shape shape;
    worker_report report;
    double ms;

    /* Of the first call in which the checker found a fault, or else a warning; or NULL. */
    const char *checker_text, *checker_json;
    int faults;

    /* Of the first call. */
    uint64_t input_hash, output_hash;
    bool is_unwritten;  /* all of the output */
    bool has_unwritten; /* a word of it */
    bool is_varied;     /* the output is neither one word repeated nor a copy of an input */
} trial_result;

/* The inputs follow from the source's text, so the same source always meets the same ones, and
 * cannot hold their answers. */
trial_result run_trial(runner *with, const char *trial, worker_order order);

/* A trial of the student's own choice. The result goes to `output`, which may be NULL, even if it
 * is wrong. */
trial_result run_case(runner *with, const char *trial, uint64_t seed, const char *output);

/* Answers a lab's window until it is closed. Nothing is judged. */
trial_result serve_window(runner *with, process *window);

/* Runs the source's own main to its end. The verdict is right if its exit code is 0. */
trial_result run_main(runner *with);

void stop_runner(runner *with);

/* "the result is wrong, on --size 33", with the details and what the solution printed. */
stage failure_of(const trial_result *failed);
