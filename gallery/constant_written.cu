/* read only: a kernel fills a table in __constant__ memory, which only the host can write. */
#include <stdio.h>

#ifdef FIXED
__device__ int cubes[8];
#else
__constant__ int cubes[8];
#endif

__global__ void fill_table() {
    cubes[threadIdx.x] = threadIdx.x * threadIdx.x * threadIdx.x; // <-
}

int main() {
    int copy[8] = {0};
    fill_table<<<1, 8>>>();
    cudaMemcpyFromSymbol(copy, cubes, sizeof copy);
    printf("7 cubed is %d\n", copy[7]);
}
