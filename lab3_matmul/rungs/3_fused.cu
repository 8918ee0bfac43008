/* Rung 3: one launch.
 * At this size a launch costs more than the arithmetic in it. One block can wait for all of its
 * threads, so a barrier can stand where a launch did, and the intermediates stay in shared memory.
 * The plan lists the products and sums of the function, each with the buffers that it uses. */
#include "cuda_try.h"
#include "matmul.h"

static_assert(sizeof(mat_plan) < 4000, "a kernel's arguments may take 4,096 bytes");

static __global__ void fused_kernel(const mat_plan plan, float *buffers, size_t stride, int width) {
    extern __shared__ float matrices[]; /* its size is the launch's third argument */
    int row = (int)threadIdx.y, col = (int)threadIdx.x, i = row * width + col;
    int count = width * width;
    for (int input = 0; input < MAT_INPUTS; input++) {
        int buffer = plan.input[input];
        if (buffer != MAT_NONE) matrices[buffer * count + i] = buffers[buffer * stride + i];
    }

    for (int s = 0; s < plan.count; s++) {
        __syncthreads(); /* the last step is written, and no one still reads what this overwrites */
        mat_step step = plan.steps[s];
        int x = step.x * count, y = step.y * count;
        float value = 0.0f;
        if (step.is_product)
            for (int k = 0; k < width; k++)
                value += matrices[x + row * width + k] * matrices[y + k * width + col];
        else value = (float)step.alpha * matrices[x + i] + (float)step.beta * matrices[y + i];
        matrices[step.to * count + i] = value;
    }
    buffers[plan.result * stride + i] = matrices[plan.result * count + i];
}

int fused_function(const mat_plan *plan, float *d_buffers, size_t stride, int width) {
    size_t bytes = sizeof(float) * plan->buffers * width * width;
    fused_kernel<<<1, dim3(width, width), bytes>>>(*plan, d_buffers, stride, width);
    return LAUNCH_STATUS();
}
