#include "schemes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

/* Inlined into one copy for each function, so that the times hold no choosing between them. */
#define FOR_ANY_FUNCTION static inline __attribute__((always_inline))

/* Outside products, a value is just its `mantissa` and is stored as a float. */
FOR_ANY_FUNCTION scaled load(reduce_function f, const void *array, size_t i) {
    return f == MUL ? ((const scaled *)array)[i] : (scaled){((const float *)array)[i], 0};
}

FOR_ANY_FUNCTION void store(reduce_function f, void *array, size_t i, scaled value) {
    if (f == MUL) ((scaled *)array)[i] = value;
    else ((float *)array)[i] = value.mantissa;
}

FOR_ANY_FUNCTION scaled from_float(reduce_function f, float x) {
    int exponent = 0;
    if (f == MUL) x = frexpf(x, &exponent);
    return (scaled){x, exponent};
}

FOR_ANY_FUNCTION scaled identity(reduce_function f) {
    return f == MUL ? (scaled){0.5F, 1}
                    : (scaled){f == MAX   ? -INFINITY
                               : f == MIN ? INFINITY
                                          : 0,
                               0};
}

FOR_ANY_FUNCTION scaled combine(reduce_function f, scaled a, scaled b, work_count *work) {
    work->operations++;
    if (f == MAX) return a.mantissa > b.mantissa ? a : b;
    if (f == MIN) return a.mantissa < b.mantissa ? a : b;
    if (f != MUL) return (scaled){a.mantissa + b.mantissa, 0};
    float mantissa = a.mantissa * b.mantissa;
    int is_small = fabsf(mantissa) < 0.5F;
    return (scaled){mantissa * (float)(1 + is_small),
                    mantissa == 0 ? 0 : a.exponent + b.exponent - is_small};
}

FOR_ANY_FUNCTION scaled finish(reduce_function f, scaled value, size_t terms) {
    return f == MEAN ? (scaled){value.mantissa / (float)terms, 0} : value;
}

/* Closes `steps` steps in which `processors` were at work. */
FOR_ANY_FUNCTION void count_steps(work_count *work, uint64_t steps, uint64_t processors) {
    work->steps += steps;
    if (processors > work->processors) work->processors = processors;
}

FOR_ANY_FUNCTION void serial(reduce_function f, const reduce_problem *p, void *out,
                             work_count *work) {
    scaled value = from_float(f, p->values[0]);
    for (size_t i = 1; i < p->count; i++) {
        if (p->algorithm == PARTIAL_SUMS) store(f, out, i - 1, finish(f, value, i));
        value = combine(f, value, from_float(f, p->values[i]), work);
        count_steps(work, 1, 1);
    }
    store(f, out, count_results(p) - 1, finish(f, value, p->count));
}

/* Each group has a processor, which folds it from left to right. The input is `floats` if there
 * are any, and otherwise `values` itself. Returns the number of groups. */
FOR_ANY_FUNCTION size_t fold_groups(reduce_function f, const float *floats, void *values,
                                    size_t count, size_t group, work_count *work) {
    uint64_t longest = 0, busy = 0;
    size_t groups = 0;
    for (size_t first = 0; first < count; first += group) {
        uint64_t before = work->operations;
        scaled value = floats ? from_float(f, floats[first]) : load(f, values, first);
        for (size_t i = first + 1; i < first + group && i < count; i++)
            value = combine(f, value, floats ? from_float(f, floats[i]) : load(f, values, i), work);
        store(f, values, groups++, value);
        if (work->operations - before > longest) longest = work->operations - before;
        busy += work->operations > before;
    }
    count_steps(work, longest, busy);
    return groups;
}

FOR_ANY_FUNCTION void cascade(reduce_function f, const reduce_problem *p, void *out,
                              work_count *work, trace *drawing) {
    size_t span =
        p->algorithm == MODIFIED_CASCADE && p->count > 2 ? (size_t)ceil_log2(p->count) : 2;
    void *values = host_alloc((p->count + span - 1) / span, value_bytes(f));
    size_t count = fold_groups(f, p->values, values, p->count, span, work);
    if (drawing && p->count > 1) trace_groups(drawing, values, span, work->steps);
    while (count > 1) {
        count = fold_groups(f, NULL, values, count, 2, work);
        span *= 2;
        if (drawing) trace_groups(drawing, values, span, work->steps);
    }
    store(f, out, 0, finish(f, load(f, values, 0), p->count));
    free(values);
}

FOR_ANY_FUNCTION void partial_sums(reduce_function f, const reduce_problem *p, void *out,
                                   work_count *work, trace *drawing) {
    for (size_t i = 0; i < p->count; i++) store(f, out, i, from_float(f, p->values[i]));
    for (size_t shift = 1; shift < p->count; shift *= 2) {
        if (drawing) trace_shift(drawing, out, shift);
        uint64_t before = work->operations;
        /* From the right, so that every element is read before it changes. */
        for (size_t i = p->count; i-- > 0;)
            store(f, out, i,
                  combine(f, i >= shift ? load(f, out, i - shift) : identity(f), load(f, out, i),
                          work));
        count_steps(work, 1, work->operations - before);
        if (drawing) trace_step(drawing, out, work->steps);
    }
    for (size_t i = 0; i < p->count && f == MEAN; i++)
        store(f, out, i, finish(f, load(f, out, i), i + 1));
}

FOR_ANY_FUNCTION work_count run_as(reduce_function f, const reduce_problem *p, bool parallel,
                                   void *out, trace *drawing) {
    work_count work = {0};
    memset(out, 0xFF, count_results(p) * value_bytes(f)); /* poisons it, and maps its pages */
    double start = host_clock_ms();
    if (!parallel) serial(f, p, out, &work);
    else if (p->algorithm == PARTIAL_SUMS) partial_sums(f, p, out, &work, drawing);
    else cascade(f, p, out, &work, drawing);
    work.ms = host_clock_ms() - start;
    return work;
}

static work_count run(const reduce_problem *problem, bool parallel, void *out, trace *drawing) {
    switch (problem->function) {
    case SUM: return run_as(SUM, problem, parallel, out, drawing);
    case MUL: return run_as(MUL, problem, parallel, out, drawing);
    case MAX: return run_as(MAX, problem, parallel, out, drawing);
    case MIN: return run_as(MIN, problem, parallel, out, drawing);
    default: return run_as(MEAN, problem, parallel, out, drawing);
    }
}

work_count run_serial(const reduce_problem *problem, void *out) {
    return run(problem, false, out, NULL);
}

work_count run_parallel(const reduce_problem *problem, void *out, trace *drawing) {
    return run(problem, true, out, drawing);
}

double parallel_bytes(const reduce_problem *problem) {
    return problem->algorithm == PARTIAL_SUMS
               ? 0
               : (double)problem->count / 2 * (double)value_bytes(problem->function);
}
