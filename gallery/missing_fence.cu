/* race: the last block to finish adds up the parts. Without a fence, a block's ticket can become
 * visible before its part does. */
#include <stdio.h>

constexpr int BLOCKS = 16;
__device__ unsigned d_tickets;
__device__ int d_parts[BLOCKS];
__managed__ int total;

__global__ void sum() {
    d_parts[blockIdx.x] = (int)blockIdx.x; // <-
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(&d_tickets, 1) != BLOCKS - 1) return;
    __threadfence();
    for (int i = 0; i < BLOCKS; i++) total += d_parts[i]; // <-
}

int main() {
    sum<<<BLOCKS, 1>>>();
    cudaDeviceSynchronize();
    printf("the sum is %d\n", total);
}
