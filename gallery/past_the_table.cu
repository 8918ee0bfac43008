/* out of bounds: a reduction's upper threads read past the shared table. */
#include <stdio.h>

constexpr int COUNT = 64;
__managed__ float smaller[COUNT];

__global__ void first_step() {
    __shared__ float table[COUNT];
    unsigned tid = threadIdx.x, gap = COUNT / 2;
    table[tid] = (float)(100 - tid);
    __syncthreads();
#ifdef FIXED
    if (tid >= gap) return;
#endif
    smaller[tid] = fminf(table[tid], table[tid + gap]); // <-
}

int main() {
    first_step<<<1, COUNT>>>();
    cudaDeviceSynchronize();
    printf("the first is %g\n", smaller[0]);
}
