#include "../rungs/tiled.h"
#include "solution.h"

int solution_adapter(const solution_call *call) {
    return solve(call->d_in[0], call->d_in[1], call->d_out, (int)call->shape.whole[0]);
}
