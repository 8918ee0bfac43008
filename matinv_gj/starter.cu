/* Your solution to the inverse. Build and check it with
 *
 *     make && bin/matinv_gj --kernel starter
 *
 * Until you fill it in, the check reports that X was never written. */
#include <cuda_runtime.h>

/* Clears column k in every row but the pivot's. */
__global__ void eliminate(float *m, int n, int k) {
    /* Find this thread's element. Read nothing here that another block writes in this launch. */
    (void)m, (void)n, (void)k;
}

/* X = the inverse of A. Both are row-major, n x n and already on the device. Use cudaMalloc and
 * cudaFree for the augmented matrix. Returns CUDA's status. */
extern "C" int solve(const float *d_a, float *d_x, int n) {
    /* For each column: choose the pivot, exchange rows, scale the pivot row, and eliminate. */
    (void)d_a;
    eliminate<<<1, 256>>>(d_x, n, 0);
    return cudaGetLastError();
}
