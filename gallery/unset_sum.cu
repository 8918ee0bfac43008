/* uninitialised: a sum that starts from whatever was there before. */
#include <stdio.h>

__global__ void triangle_numbers(int *out) {
#ifdef FIXED
    int sum = 0;
#else
    int sum; // <-
#endif
    for (int k = 1; k <= (int)threadIdx.x; k++) sum += k; // <-
    if (threadIdx.x == 10) *out = sum;
}

int main() {
    int out, *d_out;
    cudaMalloc(&d_out, sizeof out);
    triangle_numbers<<<1, 32>>>(d_out);
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("1 + 2 + ... + 10 = %d\n", out);
    cudaFree(d_out);
}
