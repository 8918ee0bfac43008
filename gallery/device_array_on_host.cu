/* device pointer: the host reads the result where it lies, with no copy back. */
#include <stdio.h>

__global__ void answer(int *out) { *out = 42; }

int main() {
    int out, *d_out;
    cudaMalloc(&d_out, sizeof out);
    answer<<<1, 1>>>(d_out);
#ifdef FIXED
    cudaMemcpy(&out, d_out, sizeof out, cudaMemcpyDeviceToHost);
#else
    out = *d_out; // <-
#endif
    printf("the answer is %d\n", out);
    cudaFree(d_out);
}
