#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>

__global__ void hello() {
    printf("Hello from thread %d\n", threadIdx.x);
    if (threadIdx.x == 2) printf("and goodbye from %d of %d\n", threadIdx.x, blockDim.x);
}

int main() {
    hello<<<1, 4>>>();
    printf("Hello from the CPU\n");
    cudaDeviceSynchronize();
    printf("done\n");
    return cudaDeviceReset();
}
