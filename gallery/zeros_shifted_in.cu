/* wrong answer: the prefix scheme shifts in zeros, which is right only for sums. */
#include <stdio.h>

__managed__ int products[8];

__global__ void prefixes() {
#ifdef FIXED
    const int shifted_in = 1;
#else
    const int shifted_in = 0;
#endif
    unsigned i = threadIdx.x;
    products[i] = 2;
    for (unsigned gap = 1; gap < 8; gap *= 2) {
        __syncthreads();
        int left = i >= gap ? products[i - gap] : shifted_in;
        __syncthreads();
        products[i] *= left;
    }
}

int main() {
    prefixes<<<1, 8>>>();
    cudaDeviceSynchronize();
    printf("2^7 is %d\n", products[6]);
    return products[6] != 128;
}
