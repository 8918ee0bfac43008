/* Your solution to the point packing. Build and check it with
 *
 *     make && bin/point_packing --points P --kernel starter
 *
 * Until you fill it in, the check reports that the scores were never written. */
#include <cuda_runtime.h>

/* Point i of configuration k has its x at points[2 * (k * count + i)], and its y after that.
 * scores[k] is the least distance between two different points of that configuration. */
__global__ void score(float *scores, const float *points, int count) {
    /* Block k has a thread for each pair: threadIdx.x and threadIdx.y. */
    (void)scores, (void)points, (void)count;
}

/* Scores `configs` configurations of 2 to 32 points, which are already on the device. Returns
 * CUDA's status. */
extern "C" int solve(float *d_scores, const float *d_points, int points, int configs) {
    score<<<configs, dim3(points, points)>>>(d_scores, d_points, points);
    return cudaGetLastError();
}
