#include "../rungs/reduce.h"
#include "solution.h"

int solution_adapter(const solution_call *call) {
    return solve(call->d_in[0], call->d_out, (size_t)call->shape.whole[0]);
}
