/* wrong answer: halving 3 x 3 = 9 entries gives 4, so the last is never looked at. */
#include <stdio.h>

__managed__ int table[9] = {9, 8, 7, 6, 5, 4, 3, 2, 1};

__global__ void minimum() {
    for (unsigned length = 9, tid = threadIdx.x; length > 1;) {
#ifdef FIXED
        unsigned gap = (length + 1) / 2;
#else
        unsigned gap = length / 2;
#endif
        if (tid < gap && tid + gap < length) table[tid] = min(table[tid], table[tid + gap]);
        __syncthreads();
        length = gap;
    }
}

int main() {
    minimum<<<1, 9>>>();
    cudaDeviceSynchronize();
    printf("the least is %d\n", table[0]);
    return table[0] != 1;
}
