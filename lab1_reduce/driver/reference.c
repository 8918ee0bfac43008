#include "reference.h"

#include "progress.h"

size_t end_of_part(const reduce_problem *problem, int part) {
    return problem->count * (size_t)(part + 1) / REFERENCE_PARTS;
}

reduce_reference reference_compute(const reduce_problem *problem) {
    lab_range range = problem->range;
    bool near_constant = range.high - range.low <= 0.01 * fmax(fabs(range.low), fabs(range.high));
    reduce_reference reference = {.problem = problem,
                                  .worst_case = problem->from_file || near_constant};
    running_result whole = {0};
    progress_begin("CPU reference");
    for (int part = 0; part < REFERENCE_PARTS; part++) {
        reference.before[part] = whole;
        for (size_t i = whole.count, end = end_of_part(problem, part); i < end; i++)
            take_value(&whole, problem->function, problem->values[i]);
    }
    progress_end();
    double reach = fmax(whole.positives, whole.negatives);
    if (reach > FLT_MAX)
        die(EXIT_BAD_INPUT,
            "the sum overflows float32 in some orders: the values of one sign add up to %.2g, and "
            "float32 ends at %.2g.\nUse smaller values, or fewer.",
            reach, FLT_MAX);
    reference.whole = whole;
    return reference;
}

wide reference_value(const reduce_reference *reference) {
    return value_of(&reference->whole, reference->problem->function);
}

bool reference_is_weak(const reduce_reference *reference) {
    const running_result *whole = &reference->whole;
    return reference->problem->function == MUL &&
           tolerance_of(whole, MUL, 0, reference->worst_case) > 0.01 * fabs(whole->value.mantissa);
}

double reference_error(const reduce_reference *reference, wide actual) {
    wide expected = reference_value(reference);
    double error = fabs(with_exponent(actual, expected.exponent) - expected.mantissa);
    return reference->problem->function == MUL && error > 0 ? error / fabs(expected.mantissa)
                                                            : error;
}
