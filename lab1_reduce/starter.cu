/* Your solution to lab 1. Build and check it with
 *
 *     make && bin/lab1_reduce --variant N --kernel starter
 *
 * Until you fill it in, the check reports that the result was never written. */
#include <cuda_runtime.h>
#include <stdint.h>

/* For `mul`, a result is mantissa * 2^exponent. frexpf splits a float in this way. */
struct Product {
    float mantissa;
    int64_t exponent;
};

/* One step of your variant's scheme. */
__global__ void step(const float *in, float *out, size_t count) {
    /* Find this thread's index, combine its values, and store the result. */
    (void)in, (void)out, (void)count;
}

/* Both arrays are already on the device. d_out has room for one result, or for `count` under
 * `part`; a result is a float, or a Product under `mul`. Use cudaMalloc and cudaFree for
 * intermediates. Returns CUDA's status. */
extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    /* Replace this with a launch for each step. */
    step<<<1, 256>>>(d_in, (float *)d_out, count);
    return cudaGetLastError();
}
