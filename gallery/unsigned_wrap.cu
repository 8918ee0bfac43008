/* wrong answer: beside an unsigned width, -1 is huge. The left edge then wraps to itself. */
#include <stdio.h>

__managed__ int left_of[8];

__global__ void neighbours(unsigned width) {
    int left = (int)threadIdx.x - 1;
#ifdef FIXED
    left_of[threadIdx.x] = (left + (int)width) % (int)width;
#else
    left_of[threadIdx.x] = left >= width ? 0 : left < 0 ? (int)width - 1 : left;
#endif
}

int main() {
    neighbours<<<1, 8>>>(8);
    cudaDeviceSynchronize();
    printf("left of 0 is %d\n", left_of[0]);
    return left_of[0] != 7;
}
