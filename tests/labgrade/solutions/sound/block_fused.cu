/* lab3_matmul 19: the whole function in one launch, from shared memory. */
__global__ void function(const float *a, const float *b, float *d, int w) {
    __shared__ float left[32][33], right[32][33];
    int x = threadIdx.x, y = threadIdx.y;
    float sum = b[y * w + x];
    left[y][x] = a[y * w + x];
    for (int round = 0; round < 2; round++) {
        right[y][x] = sum;
        __syncthreads();
        sum = 0;
        for (int k = 0; k < w; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    d[y * w + x] = 3 * sum - 4 * left[y][x];
}

extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int w) {
    function<<<1, dim3(w, w)>>>(d_a, d_b, d_d, w);
    return cudaGetLastError();
}
