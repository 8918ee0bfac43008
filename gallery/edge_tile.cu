/* uninitialised: threads past the edge load nothing, and their part of the tile is still summed. */
#include <stdio.h>

constexpr int TILE = 16, W = 10;
__managed__ float a[W], sum_of_squares;

__global__ void dot() {
    __shared__ float tile[TILE];
    unsigned x = threadIdx.x;
#ifdef FIXED
    tile[x] = x < W ? a[x] : 0;
#else
    if (x < W) tile[x] = a[x];
#endif
    __syncthreads();
    for (int k = 0; k < TILE && x == 0; k++) sum_of_squares += tile[k] * tile[k]; // <-
}

int main() {
    for (float &value : a) value = 2;
    dot<<<1, TILE>>>();
    cudaDeviceSynchronize();
    printf("the sum is %g\n", sum_of_squares);
}
