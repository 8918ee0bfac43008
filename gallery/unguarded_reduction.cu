/* race: with no tid < gap guard, the upper threads change entries that the lower ones read. (With a
 * table no longer than the block, they also read past it.) */
#include <stdio.h>

constexpr int COUNT = 64;
__managed__ float least;

__global__ void minimum() {
    __shared__ float table[2 * COUNT];
    unsigned tid = threadIdx.x;
    table[tid] = table[tid + COUNT] = (float)(100 - tid);
    for (unsigned gap = COUNT / 2; gap > 0; gap /= 2) {
        __syncthreads();
#ifdef FIXED
        if (tid >= gap) continue;
#endif
        table[tid] = fminf(table[tid], table[tid + gap]); // <-
    }
    if (tid == 0) least = table[0];
}

int main() {
    minimum<<<1, COUNT>>>();
    cudaDeviceSynchronize();
    printf("the least is %g\n", least);
}
