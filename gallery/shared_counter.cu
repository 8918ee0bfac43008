/* race: ++ is a read and then a write, and other threads come in between. */
#include <stdio.h>

__device__ int d_count;

__global__ void count() {
#ifdef FIXED
    atomicAdd(&d_count, 1);
#else
    d_count++; // <-
#endif
}

int main() {
    int total;
    count<<<4, 64>>>();
    cudaMemcpyFromSymbol(&total, d_count, sizeof total);
    printf("%d threads\n", total);
}
