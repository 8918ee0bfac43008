#include "../rungs/life.h"
#include "solution.h"

int solution_adapter(const solution_call *call) {
    const int64_t *whole = call->shape.whole;
    return solve(call->d_out, call->d_in[0], call->d_in[1], (int)whole[0], (int)whole[1],
                 (int)whole[2], whole[3]);
}
