/* Your solution to lab 2. Build and check it with
 *
 *     make && bin/lab2_device --kernel starter
 *
 * Until you fill it in, the check reports that z was never written. */
#include <cuda_runtime.h>

/* z = x + y */
__global__ void add(const float *x, const float *y, float *z, size_t count) {
    /* Find this thread's index, and add one element if there is one. */
    (void)x, (void)y, (void)z, (void)count;
}

/* The arrays are already on the device. Returns CUDA's status. */
extern "C" int solve(const float *d_x, const float *d_y, float *d_z, size_t count) {
    /* Launch enough blocks to cover every element. */
    add<<<1, 256>>>(d_x, d_y, d_z, count);
    return cudaGetLastError();
}
