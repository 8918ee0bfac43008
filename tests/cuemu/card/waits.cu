/* Which calls make the host wait for a kernel that was launched before them. */
#include <stdio.h>

__device__ int variable;
__global__ void slow() {
#ifndef __CUEMU__ /* where work is unfinished until something waits for it, however short it is */
    for (long long start = clock64(); clock64() - start < 40000000;) continue;
#endif
}

static cudaStream_t blocking, other, nonblocking;
static cudaEvent_t ended;

/* The first round loads whatever the call needs, which may wait. */
#define AFTER(stream, ...)                                                                         \
    for (int round = 0; round < 2; round++) {                                                      \
        slow<<<1, 1, 0, stream>>>();                                                               \
        cudaEventRecord(ended, stream);                                                            \
        __VA_ARGS__;                                                                               \
        bool has_waited = cudaEventQuery(ended) == cudaSuccess;                                    \
        if (round)                                                                                 \
            printf("in %s, %s: %s\n", #stream, #__VA_ARGS__, has_waited ? "waits" : "returns");    \
        cudaDeviceSynchronize();                                                                   \
    }

int main() {
    constexpr cudaMemcpyKind ANY = cudaMemcpyDefault;
    char *d, *pinned, *managed, *p, host[64] = {};
    cudaEvent_t event;
    cudaMalloc(&d, 64), cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
    cudaMemset(d, 0, 64);
    cudaStreamCreate(&blocking), cudaStreamCreate(&other), cudaEventCreate(&event);
    cudaEventCreate(&ended);
    cudaStreamCreateWithFlags(&nonblocking, cudaStreamNonBlocking);

    const char *const names[] = {"device", "pinned", "managed", "pageable"};
    char *const places[] = {d, pinned, managed, host};
    for (int to = 0; to < 4; to++) {
        for (int from = 0; from < 4; from++) {
            printf("To %s from %s\n", names[to], names[from]);
            AFTER(0, cudaMemcpy(places[to], places[from] + 8, 4, ANY))
            AFTER(0, cudaMemcpyAsync(places[to], places[from] + 8, 4, ANY))
        }
    }
    AFTER(0, cudaMemcpy(managed, d, 4, cudaMemcpyDeviceToHost))
    AFTER(0, cudaMemcpy(managed, d, 4, cudaMemcpyDeviceToDevice))
    AFTER(0, cudaMemcpy(d, host, 0, ANY))
    AFTER(0, cudaMemcpy2D(host, 8, d, 8, 4, 2, ANY))
    AFTER(0, cudaMemcpy2DAsync(pinned, 8, d, 8, 4, 2, ANY))
    AFTER(0, cudaMemcpyToSymbol(variable, host, 4))
    AFTER(0, cudaMemcpyToSymbolAsync(variable, host, 4))
    AFTER(0, cudaMemcpyFromSymbol(host, variable, 4))
    AFTER(0, cudaMemcpyFromSymbolAsync(pinned, variable, 4))
    AFTER(0, cudaMemset(d, 0, 4))
    AFTER(0, cudaMemset(pinned, 0, 4))
    AFTER(0, cudaMemset(managed, 0, 4))
    AFTER(0, cudaMemsetAsync(pinned, 0, 4))
    AFTER(0, cudaMemsetAsync(managed, 0, 4))
    AFTER(0, cudaFree(nullptr))
    AFTER(0, cudaMalloc(&p, 4))
    AFTER(0, cudaMallocHost(&p, 4))
    AFTER(0, cudaMallocManaged(&p, 4))
    AFTER(nonblocking, cudaMalloc(&p, 4), cudaFree(p))
    AFTER(nonblocking, cudaMallocManaged(&p, 4), cudaFree(p))
    AFTER(nonblocking, cudaMallocHost(&p, 4), cudaFreeHost(p))
    AFTER(nonblocking, cudaHostRegister(host, 64, 0), cudaHostUnregister(host))
    AFTER(0, cudaMallocAsync(&p, 4, 0), cudaFreeAsync(p, 0))
    AFTER(0, cudaLaunchHostFunc(
                 0, [](void *) {}, nullptr))
    AFTER(0, cudaEventRecord(event))
    AFTER(0, cudaEventRecord(event), cudaEventSynchronize(event))
    AFTER(0, cudaStreamSynchronize(blocking))
    AFTER(0, cudaEventRecord(event, blocking), cudaEventSynchronize(event))
    AFTER(0, cudaEventRecord(event, nonblocking), cudaEventSynchronize(event))
    AFTER(0, cudaMemcpyAsync(host, d, 4, ANY, blocking))
    AFTER(0, cudaMemcpyAsync(host, d, 4, ANY, nonblocking))
    AFTER(blocking, cudaStreamSynchronize(0))
    AFTER(blocking, cudaStreamSynchronize(other))
    AFTER(blocking, cudaMemcpy(host, d, 4, ANY))
    AFTER(blocking, cudaEventRecord(event), cudaEventSynchronize(event))
    AFTER(blocking, cudaMemsetAsync(d, 0, 4), cudaMemcpyAsync(host, d, 4, ANY, other))
    AFTER(nonblocking, cudaStreamSynchronize(0))
    AFTER(nonblocking, cudaMemcpy(host, d, 4, ANY))
    AFTER(nonblocking, cudaEventRecord(event, nonblocking), cudaStreamWaitEvent(other, event),
          cudaStreamSynchronize(other))
    AFTER(cudaStreamPerThread, cudaMemcpy(host, d, 4, ANY))
    AFTER(cudaStreamPerThread, cudaStreamSynchronize(other))
    return cudaGetLastError();
}
