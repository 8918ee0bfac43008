#include "../rungs/fractal.h"
#include "solution.h"

int solution_adapter(const solution_call *call) {
    const int64_t *whole = call->shape.whole;
    const double *real = call->shape.real;
    return solve(call->d_out, (int)whole[0], (int)whole[1], real[0], real[1], real[2],
                 (uint32_t)whole[2]);
}
