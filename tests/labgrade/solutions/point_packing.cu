/* A table of distances, folded in halves. */
#include <cuda_runtime.h>

__global__ void score(float *scores, const float *points, int count) {
    __shared__ float table[1024];
    const float *own = points + 2 * (size_t)blockIdx.x * count;
    int i = threadIdx.y, j = threadIdx.x, t = i * count + j;
    float dx = own[2 * i] - own[2 * j], dy = own[2 * i + 1] - own[2 * j + 1];
    table[t] = i == j ? 2 : sqrtf(dx * dx + dy * dy);
    for (int left = count * count; left > 1; left = (left + 1) / 2) {
        __syncthreads();
        if (t < left / 2) table[t] = fminf(table[t], table[t + (left + 1) / 2]);
    }
    if (t == 0) scores[blockIdx.x] = table[0];
}

extern "C" int solve(float *d_scores, const float *d_points, int points, int configs) {
    score<<<configs, dim3(points, points)>>>(d_scores, d_points, points);
    return cudaGetLastError();
}
