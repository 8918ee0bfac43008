/* warning: size: sizeof gives 8 for a pointer, so only two of the results come back. */
#include <stdio.h>
#include <stdlib.h>

__global__ void number(int *values) { values[threadIdx.x] = threadIdx.x; }

int main() {
    int n = 32, *values = (int *)calloc(n, sizeof *values), *d_values;
    cudaMalloc(&d_values, n * sizeof *d_values);
    number<<<1, n>>>(d_values);
#ifdef FIXED
    cudaMemcpy(values, d_values, n * sizeof *values, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(values, d_values, sizeof values, cudaMemcpyDeviceToHost); // <-
#endif
    printf("the last is %d\n", values[n - 1]);
    cudaFree(d_values);
    free(values);
}
