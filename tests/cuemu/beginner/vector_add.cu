#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

#define N 1000
#define CHECK(call)                                                                                \
    {                                                                                              \
        cudaError_t e = call;                                                                      \
        if (e != cudaSuccess) printf("line %d: %s\n", __LINE__, cudaGetErrorString(e));            \
    }

__global__ void add(float *a, float *b, float *c, int n) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main(void) {
    size_t size = N * sizeof(float);
    float *a = (float *)malloc(size), *c = (float *)malloc(size), *d_a, *d_c;
    for (int i = 0; i < N; i++) a[i] = i * 0.5f;
    CHECK(cudaMalloc((void **)&d_a, size));
    CHECK(cudaMalloc((void **)&d_c, size));
    CHECK(cudaMemcpy(d_a, a, size, cudaMemcpyHostToDevice));
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start, 0);
    add<<<(N + 255) / 256, 256>>>(d_a, d_a, d_c, N);
    cudaEventRecord(stop, 0);
    cudaEventSynchronize(stop);
    float ms = -1;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    CHECK(cudaMemcpy(c, d_c, size, cudaMemcpyDeviceToHost));
    printf("%f %f, timed: %d\n", c[1], c[N - 1], ms >= 0);
    CHECK(cudaSetDevice(99));
    cudaFree(d_a);
    cudaFree(d_c);
    free(a);
    free(c);
    return 0;
}
