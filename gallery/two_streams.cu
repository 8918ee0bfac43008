/* race: a kernel in one stream needs the result of a kernel in another. */
#include <stdio.h>

__global__ void number(int *values) {
    values[threadIdx.x] = threadIdx.x; // <-
}

__global__ void square(int *squares, const int *values) {
    squares[threadIdx.x] = values[threadIdx.x] * values[threadIdx.x]; // <-
}

int main() {
    int squares[32], *d_values, *d_squares;
    cudaStream_t first, second;
    cudaEvent_t numbered;
    cudaMalloc(&d_values, sizeof squares);
    cudaMalloc(&d_squares, sizeof squares);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&numbered);
    number<<<1, 32, 0, first>>>(d_values); // <-
#ifdef FIXED
    cudaEventRecord(numbered, first);
    cudaStreamWaitEvent(second, numbered);
#endif
    square<<<1, 32, 0, second>>>(d_squares, d_values); // <-
    cudaMemcpy(squares, d_squares, sizeof squares, cudaMemcpyDeviceToHost);
    printf("31 squared is %d\n", squares[31]);
    cudaFree(d_values);
    cudaFree(d_squares);
}
