/* race: the lanes of a warp need not move in step, so even they need a barrier. */
#include <stdio.h>

__managed__ int reversed[32];

__global__ void reverse() {
    __shared__ int values[32];
    values[threadIdx.x] = (int)threadIdx.x; // <-
#ifdef FIXED
    __syncwarp();
#endif
    reversed[threadIdx.x] = values[31 - threadIdx.x]; // <-
}

int main() {
    reverse<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("the first is %d\n", reversed[0]);
}
