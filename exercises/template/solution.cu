constexpr int THREADS = 128;

__global__ void smooth(int n, const float *x, float *y) {
    // BEGIN SOLUTION: Load this block's part of x, wait, and store this thread's mean.
    __shared__ float part[THREADS + 2 * RADIUS];
    int first = blockIdx.x * THREADS, t = threadIdx.x;
    for (int k = t, from = first + t - RADIUS; k < THREADS + 2 * RADIUS;
         k += THREADS, from += THREADS)
        part[k] = from >= 0 && from < n ? x[from] : 0;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += part[t + k];
    if (first + t < n) y[first + t] = sum / (2 * RADIUS + 1);
    // END SOLUTION
}

/* The arrays are already on the device. Returns CUDA's status. */
extern "C" int solve(int n, const float *d_x, float *d_y) {
    smooth<<<(n + THREADS - 1) / THREADS, THREADS>>>(n, d_x, d_y);
    return cudaGetLastError();
}
