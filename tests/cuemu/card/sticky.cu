/* A kernel fails in the way that the argument names. What does each later call return? */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#define SAY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__constant__ int constant[4];
__global__ void nothing() {}
__global__ void asserts(int *p) { assert(*p == 12345); }
__global__ void traps() { __trap(); }
__global__ void stores(int *p) { *p = 1; }
__global__ void stores_to_constant() { constant[threadIdx.x] = 1; }
__global__ void loads_four(float4 *to, const int *from) { *to = *(const float4 *)from; }

int main(int, char **argv) {
    int *d, *pinned, host = 0, number;
    size_t size;
    float ms;
    cudaStream_t stream, second;
    cudaEvent_t event, third;
    cudaDeviceProp card;
    cudaPointerAttributes what;
    cudaMalloc(&d, 64), cudaMemset(d, 0, 64), cudaMallocHost(&pinned, 64);
    cudaStreamCreate(&stream), cudaEventCreate(&event), cudaEventRecord(event);
    if (strcmp(argv[1], "assert") == 0) asserts<<<1, 1>>>(d);
    if (strcmp(argv[1], "trap") == 0) traps<<<1, 1>>>();
    if (strcmp(argv[1], "host") == 0) stores<<<1, 1>>>(&host);
    if (strcmp(argv[1], "constant") == 0) stores_to_constant<<<1, 1>>>();
    if (strcmp(argv[1], "misaligned") == 0) loads_four<<<1, 1>>>((float4 *)d, d + 6);
    SAY(cudaPeekAtLastError());
    SAY(cudaDeviceSynchronize());
    if (strcmp(argv[1], "assert") != 0) return 0;
    SAY(cudaGetLastError());
    SAY(cudaGetLastError());
    SAY((nothing<<<1, 1>>>(), cudaGetLastError()));
    SAY(cudaGetDeviceCount(&number));
    SAY(cudaGetDevice(&number));
    SAY(cudaSetDevice(0));
    SAY(cudaGetDeviceProperties(&card, 0));
    SAY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    SAY(cudaRuntimeGetVersion(&number));
    SAY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    SAY(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SAY(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SAY(cudaDeviceGetStreamPriorityRange(&number, &number));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64));
    SAY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 32, 0));
    SAY(cudaMemGetInfo(&size, &size));
    SAY(cudaPointerGetAttributes(&what, d));
    SAY(cudaGetSymbolSize(&size, constant));
    SAY(cudaMemcpyToSymbol(constant, &host, 4));
    SAY(cudaMemcpy(&host, d, 4, cudaMemcpyDefault));
    SAY(cudaMemcpyAsync(pinned, d, 4, cudaMemcpyDefault, stream));
    SAY(cudaMemset(d, 0, 4));
    SAY(cudaHostRegister(&host, 4, 0));
    SAY(cudaStreamCreate(&second));
    SAY(cudaStreamQuery(stream));
    SAY(cudaStreamSynchronize(stream));
    SAY(cudaStreamWaitEvent(stream, event));
    SAY(cudaStreamDestroy(stream));
    SAY(cudaEventCreate(&third));
    SAY(cudaEventQuery(event));
    SAY(cudaEventElapsedTime(&ms, event, event));
    SAY(cudaEventRecord(event));
    SAY(cudaEventDestroy(event));
    SAY(cudaFree(nullptr));
    SAY(cudaFree(d));
    SAY(cudaFreeHost(pinned));
    SAY(cudaMalloc(&d, 4));
    SAY(cudaDeviceReset());
}
