/* warning: failed launch: 40 x 40 is over 1,024 threads. The kernel never runs, and nothing says
 * so. */
#include <stdio.h>

__managed__ int threads;

__global__ void count() { atomicAdd(&threads, 1); }

int main() {
#ifdef FIXED
    count<<<dim3(2, 2), dim3(20, 20)>>>();
    if (cudaGetLastError() != cudaSuccess) return 1;
#else
    count<<<1, dim3(40, 40)>>>(); // <-
#endif
    cudaDeviceSynchronize();
    printf("%d threads\n", threads);
}
