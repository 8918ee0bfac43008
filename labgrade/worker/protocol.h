/* What labgrade and a solution's process say to each other, on descriptor WORKER_CHANNEL.
 *
 *     worker     WORKER_READY, once
 *     labgrade   a solution_shape and the inputs
 *     worker     WORKER_READY, when they are on the device
 *     labgrade   WORKER_GO
 *     worker     WORKER_READY, when the device is idle again
 *     worker     a worker_report, the checker's text, and the output unless `error` is set
 *
 * The student's code runs in the worker, so labgrade trusts nothing that it says. */
#pragma once

#include <stdint.h>

enum { WORKER_CHANNEL = 3, WORKER_READY = 'R', WORKER_GO = 'G', WORKER_MOST_TEXT = 1 << 16 };

typedef struct {
    char error[160]; /* CUDA's, or empty */
    double ms;
    uint32_t changed_inputs, launches, faults, text_bytes;
} worker_report;
