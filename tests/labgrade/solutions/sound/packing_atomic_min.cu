/* point_packing: a thread for each point, and atomicMin on the bits of a distance. */
__global__ void score(unsigned *scores, const float2 *points, int count) {
    const float2 *own = points + blockIdx.x * count;
    float least = 2;
    for (int j = 0; j < (int)threadIdx.x; j++)
        least = fminf(least, hypotf(own[j].x - own[threadIdx.x].x, own[j].y - own[threadIdx.x].y));
    atomicMin(&scores[blockIdx.x], __float_as_uint(least));
}

extern "C" int solve(float *d_scores, const float *d_points, int points, int configs) {
    cudaMemset(d_scores, 0x7F, configs * sizeof(float));
    score<<<configs, points>>>((unsigned *)d_scores, (const float2 *)d_points, points);
    return cudaGetLastError();
}
