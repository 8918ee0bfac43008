/* race: every extern __shared__ array begins at the same address, so these two are one. */
#include <stdio.h>

__global__ void pair_up(int *out) {
    extern __shared__ int keys[];
#ifdef FIXED
    int *values = keys + blockDim.x;
#else
    extern __shared__ int values[]; // <-
#endif
    keys[threadIdx.x] = 1;    // <-
    values[threadIdx.x] = 10; // <-
    __syncthreads();
    if (threadIdx.x == 0) *out = keys[5] + values[5];
}

int main() {
    int out, *d_out;
    cudaMalloc(&d_out, sizeof out);
    pair_up<<<1, 32, 64 * sizeof(int)>>>(d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("1 + 10 = %d\n", out);
    cudaFree(d_out);
}
