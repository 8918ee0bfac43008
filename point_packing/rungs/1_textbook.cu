/* Rung 1: a block scores a configuration, with a thread for each pair of points.
 * kernel.cu scores one configuration. This scores many in one launch, and finds each minimum on the
 * GPU too. The host makes the moves, so every step copies all the points in and the scores out. */
#include "cuda_try.h"
#include "packing.h"

/* A float2 is a struct of two floats, x and y. */
static __global__ void score_kernel(float *scores, const float2 *all_points) {
    __shared__ float table[MOST_TABLE_POINTS * MOST_TABLE_POINTS];
    unsigned count = blockDim.x, i = threadIdx.y, j = threadIdx.x;
    unsigned tid = i * count + j; /* this thread's place in the table */
    const float2 *points = all_points + (size_t)blockIdx.x * count;
    float dx = points[i].x - points[j].x, dy = points[i].y - points[j].y;
    table[tid] = i == j ? INFINITY : sqrtf(fmaf(dx, dx, dy * dy));

    /* The gap is half the length, rounded up, so that P x P need not be a power of two. */
    for (unsigned length = count * count; length > 1;) {
        unsigned gap = (length + 1) / 2;
        __syncthreads(); /* no one reads an entry until its last change is in */
        if (tid + gap < length) table[tid] = fminf(table[tid], table[tid + gap]);
        length = gap;
    }
    if (tid == 0) scores[blockIdx.x] = table[0];
}

int textbook_scores(float *d_scores, const float *d_points, int points, int configs) {
    score_kernel<<<configs, dim3(points, points)>>>(d_scores, (const float2 *)d_points);
    return LAUNCH_STATUS();
}
