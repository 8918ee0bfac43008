/* Rung 2: four elements a thread.
 * Addition waits on memory, and memory is fastest with many bytes on their way at once. A float4
 * is one 16-byte load. cudaMalloc aligns its arrays well enough for that. */
#include "cuda_try.h"
#include "vector_add.h"

#define THREADS 256

static __global__ void tuned_kernel(const float *x, const float *y, float *z, size_t count) {
    size_t i = 4 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 4 <= count) {
        float4 a = *(const float4 *)&x[i], b = *(const float4 *)&y[i];
        *(float4 *)&z[i] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    } else {
        for (; i < count; i++) z[i] = x[i] + y[i];
    }
}

int tuned_add(const float *d_x, const float *d_y, float *d_z, size_t count) {
    tuned_kernel<<<(unsigned)blocks_for(count, 4 * THREADS), THREADS>>>(d_x, d_y, d_z, count);
    return LAUNCH_STATUS();
}
