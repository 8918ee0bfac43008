/* The method stage: what the kernels did under the checker, against the lab's terms. */
#pragma once

#include "trial.h"

typedef enum {
    METHOD_UNKNOWN, /* no call ran to its end */
    METHOD_IDLE,    /* the kernels do next to nothing, and the result is wrong */
    METHOD_ON_HOST, /* they do next to nothing, and the result is right all the same */
    METHOD_WRONG,
    METHOD_SOUND
} method_verdict;

/* `measured` and `uneven` are trials that ran under WORKER_MEASURE: the plan's own, and one at an
 * awkward size. Fills in the stage, and adds a flag for each doubt. */
method_verdict judge_method(const solution *source, trial_result measured,
                            const trial_result *uneven, outcome *result);
