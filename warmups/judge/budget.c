/* The limits that make a warm-up's idea the only way to solve it. */
#include <stdio.h>
#include <string.h>

#include "judge.h"

static const char *const names[COSTS] = {
    [THREADS] = "threads launched",
    [GLOBAL_READS] = "reads of global memory",
    [GLOBAL_WRITES] = "writes to global memory",
    [GLOBAL_BY_ONE_THREAD] = "global accesses by one thread",
    [SHARED_BY_ONE_THREAD] = "shared accesses by one thread",
    [ATOMICS] = "atomics",
    [SECTORS] = "sectors of global memory moved",
};

static struct {
    long most;
    const char *advice; /* NULL where there is no limit */
} limits[COSTS];

void allow(cost which, long most, const char *advice) {
    limits[which].most = most;
    limits[which].advice = advice;
}

void allow_one_element_a_thread(void) {
    allow(GLOBAL_BY_ONE_THREAD, 6,
          "Give each element a thread of its own, so that no thread needs a loop.");
}

void clear_budget(void) { memset(limits, 0, sizeof limits); }

bool has_budget(void) {
    for (cost which = 0; which < COSTS; which++)
        if (limits[which].advice) return true;
    return false;
}

static bool is_over(cost which) {
    return limits[which].advice && cost_of(which) > limits[which].most;
}

bool is_within_budget(void) {
    for (cost which = 0; which < COSTS; which++)
        if (is_over(which)) return false;
    return true;
}

void show_budget(void) {
    printf("  %-32s %7s %7s\n", "", "yours", "budget");
    const char *advice = NULL;
    for (cost which = 0; which < COSTS; which++) {
        if (!limits[which].advice) continue;
        printf("  %-32s %7ld %7ld%s\n", names[which], cost_of(which), limits[which].most,
               is_over(which) ? "  <- over" : "");
        if (is_over(which) && !advice) advice = limits[which].advice;
    }
    if (advice) printf("\n  %s\n", advice);
}
