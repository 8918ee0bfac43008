/* Memory, streams, events and the errors they return. */
#include <stdint.h>

#include "../../expect.h"

static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(int2) == 8);
static_assert(sizeof(uchar4) == 4 && alignof(double2) == 16);

__global__ void rotate(float4 *values) {
    float4 v = values[threadIdx.x];
    values[threadIdx.x] = make_float4(v.y, v.z, v.w, v.x);
}

static bool fails_with(cudaError_t status, cudaError_t expected) {
    if (status != expected) fprintf(stderr, "got %s\n", cudaGetErrorName(status));
    return status == expected && cudaGetLastError() == expected;
}

static void test_streams_and_events() {
    float4 *pinned = nullptr;
    cudaStream_t first = nullptr, second = nullptr;
    cudaEvent_t start = nullptr, rotated = nullptr, unused = nullptr;
    DeviceArray<float4> values(1);
    SUCCEEDS(cudaMallocHost(&pinned, sizeof *pinned));
    SUCCEEDS(cudaStreamCreate(&first));
    SUCCEEDS(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    for (cudaEvent_t *event : {&start, &rotated, &unused}) SUCCEEDS(cudaEventCreate(event));

    *pinned = make_float4(1, 2, 3, 4);
    SUCCEEDS(cudaEventRecord(start, first));
    SUCCEEDS(cudaMemcpyAsync(values.data, pinned, sizeof *pinned, cudaMemcpyHostToDevice, first));
    rotate<<<1, 1, 0, first>>>(values.data);
    SUCCEEDS(cudaEventRecord(rotated, first));
    SUCCEEDS(cudaStreamWaitEvent(second, rotated));
    rotate<<<1, 1, 0, second>>>(values.data);
    SUCCEEDS(cudaMemcpyAsync(pinned, values.data, sizeof *pinned, cudaMemcpyDefault, second));
    SUCCEEDS(cudaStreamSynchronize(second));
    EXPECT(pinned->x == 3 && pinned->w == 2);

    float ms = -1;
    SUCCEEDS(cudaEventElapsedTime(&ms, start, rotated));
    EXPECT(ms > 0);
    EXPECT(fails_with(cudaEventElapsedTime(&ms, start, unused), cudaErrorInvalidResourceHandle));
    for (cudaEvent_t event : {start, rotated, unused}) SUCCEEDS(cudaEventDestroy(event));
    for (cudaStream_t stream : {first, second}) SUCCEEDS(cudaStreamDestroy(stream));
    SUCCEEDS(cudaFreeHost(pinned));
}

static void test_memory_errors() {
    char *d_bytes, host[64] = {};
    EXPECT(fails_with(cudaMalloc(&d_bytes, 1ULL << 50), cudaErrorMemoryAllocation));
    SUCCEEDS(cudaMalloc(&d_bytes, 32));
    EXPECT((uintptr_t)d_bytes % 256 == 0);
    EXPECT(
        fails_with(cudaMemcpy(d_bytes, host, 64, cudaMemcpyHostToDevice), cudaErrorInvalidValue));
    EXPECT(fails_with(cudaMemset(d_bytes, 0, 64), cudaErrorInvalidValue));
    EXPECT(fails_with(cudaFree(host), cudaErrorInvalidValue));
    SUCCEEDS(cudaFree(d_bytes));
    SUCCEEDS(cudaFree(nullptr));
    EXPECT(fails_with(cudaSetDevice(999), cudaErrorInvalidDevice));
}

int main() {
    test_streams_and_events();
    test_memory_errors();
}
