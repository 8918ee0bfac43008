/* What labgrade and a solution's process say to each other, on descriptor WORKER_CHANNEL.
 *
 *     worker     a worker_greeting
 *     labgrade   a solution_shape and the inputs
 *     worker     WORKER_READY, when they are on the device
 *     labgrade   a worker_order
 *     worker     WORKER_READY, when the device is idle again or the process is ending
 *     worker     a worker_report, the checker's text and JSON, and the output if all went well
 *
 * With LABGRADE_MAIN set, WORKER_GO follows the greeting. The worker then runs the student's main,
 * and reports when that ends.
 * With LABGRADE_CALL, labgrade's part of one call is read from that file, and nothing is sent.
 * LABGRADE_PROFILE names a file with a cuemu_profile_settings.
 * The student's code runs in the worker, so labgrade trusts nothing that it says. */
#pragma once

#include <stdint.h>

#include "../../cuemu/checker/embedding.h"
#include "../../cuemu/checker/measures.h"

enum { WORKER_CHANNEL = 3, WORKER_MOST_TEXT = 1 << 16, WORKER_MOST_LAUNCHES = 16 };
enum { WORKER_READY = 'R' };

typedef struct {
    uint8_t has_solve, has_main;
} worker_greeting;

typedef enum {
    WORKER_GO = 'G',
    WORKER_MEASURE = 'M',
    WORKER_ONLY_LAUNCH = 'L' /* the emulator checks each launch's shape, and runs no kernel */
} worker_order;

typedef enum { WORKER_RETURNED, WORKER_EXITED, WORKER_CRASHED } worker_ending;

typedef struct {
    uint32_t ending;
    int32_t status;  /* CUDA's */
    char error[160]; /* its words */
    double ms;
    uint32_t changed_inputs, lost_arrays;

    /* From the emulator: the launches that differ. One that was refused is never left out. */
    uint32_t launch_count;
    cuemu_launch launches[WORKER_MOST_LAUNCHES];

    /* From the checker. */
    uint32_t faults, ended_a_launch, text_bytes, json_bytes;
    double measures[MEASURES];
} worker_report;
