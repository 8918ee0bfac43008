#include "../rungs/packing.h"
#include "solution.h"

int solution_adapter(const solution_call *call) {
    return solve(call->d_out, call->d_in[0], (int)call->shape.whole[0], (int)call->shape.whole[1]);
}
