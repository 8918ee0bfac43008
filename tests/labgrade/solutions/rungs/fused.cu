/* Lab 3's fused rung as a solution of variant 19. */
#include "matmul.h"

extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int w) {
    const mat_plan plan = {
        {{true, 0, 1, 2}, {true, 0, 2, 1}, {false, 1, 0, 1, 3, -4}}, 3, 2, 3, 1, {0, 1}};
    size_t count = (size_t)w * w, bytes = count * sizeof(float);
    float *d_buffers;
    cudaMalloc(&d_buffers, 3 * bytes);
    cudaMemcpy(d_buffers, d_a, bytes, cudaMemcpyDeviceToDevice);
    cudaMemcpy(d_buffers + count, d_b, bytes, cudaMemcpyDeviceToDevice);
    int status = RUNG(&plan, d_buffers, count, w);
    cudaMemcpy(d_d, d_buffers + count, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(d_buffers);
    return status;
}
