#include <stdio.h>

__device__ unsigned int count = 0;
__device__ int lock, locked_total;
__shared__ bool isLastBlockDone;

__global__ void sum(volatile int *result) {
    if (threadIdx.x == 0) {
        while (atomicCAS(&lock, 0, 1) != 0) {
        }
        __threadfence();
        locked_total += blockIdx.x;
        __threadfence();
        atomicExch(&lock, 0);

        result[blockIdx.x] = blockIdx.x * blockIdx.x;
        __threadfence();
        isLastBlockDone = atomicInc(&count, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLastBlockDone && threadIdx.x == 5) {
        int total = 0;
        for (int i = 0; i < gridDim.x; i++) total += result[i];
        printf("%d %d\n", total, *(volatile int *)&locked_total);
    }
}

int main() {
    int *d_result, devices;
    cudaDeviceProp prop;
    cudaGetDeviceCount(&devices);
    cudaGetDeviceProperties(&prop, 0);
    printf("%d %d %d\n", devices > 0, prop.warpSize, prop.maxThreadsPerBlock);
    cudaMalloc(&d_result, 100 * sizeof(int));
    sum<<<100, 64>>>(d_result);
    cudaDeviceSynchronize();
    cudaFree(d_result);
}
