/* What a stretch of device code would cost one thread on a card. cuemu works that out as it
 * compiles, and the profile adds it up as the stretches run. */
#pragma once

typedef struct {
    float instructions; /* all of them, the next four kinds included */
    float floats, doubles, integers;
    float specials; /* roots, logarithms, sines and conversions, which have a few slow units */
    float shuffles;
    float flops;  /* a multiply-add is two */
    float cycles; /* for a warp that has the multiprocessor to itself */
} arithmetic_cost;

/* A step is straight code that begins with a call of STEP_HOOK. A program's section `cuemu_steps`
 * has one of these for each source line in a step. */
typedef struct {
    const void *step; /* where that call returns to */
    long line;
    arithmetic_cost cost;
} step_line;

#define STEP_HOOK "__sanitizer_cov_trace_pc"

static inline void add_cost(arithmetic_cost *sum, const arithmetic_cost *more, float times) {
    sum->instructions += times * more->instructions;
    sum->floats += times * more->floats;
    sum->doubles += times * more->doubles;
    sum->integers += times * more->integers;
    sum->specials += times * more->specials;
    sum->shuffles += times * more->shuffles;
    sum->flops += times * more->flops;
    sum->cycles += times * more->cycles;
}
