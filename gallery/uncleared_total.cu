/* uninitialised: cudaMalloc does not clear. Fresh memory is often 0, so this works until it does
 * not. */
#include <stdio.h>

__global__ void count(int *total) {
    atomicAdd(total, 1); // <-
}

int main() {
    int *d_total, total;
    cudaMalloc(&d_total, sizeof total);
#ifdef FIXED
    cudaMemset(d_total, 0, sizeof total);
#endif
    count<<<2, 32>>>(d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d threads\n", total);
    cudaFree(d_total);
}
