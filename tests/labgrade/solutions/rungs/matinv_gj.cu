/* A rung as a solution. The line before this one defines RUNG, and SCRATCH for its bytes. */
#include "inverse.h"

const inverse_kernel in_place_kernel = {}; /* tuned_kernel names it, and only the driver calls it */

extern "C" int solve(const float *d_a, float *d_x, int n) {
    inverse_call call = {false, n, d_x};
    cudaMemcpy(d_x, d_a, sizeof(float) * n * n, cudaMemcpyDeviceToDevice);
    cudaMalloc(&call.d_scratch, SCRATCH);
    int status = RUNG(&call);
    cudaFree(call.d_scratch);
    return status;
}
