/* A histogram on the GPU, with one thread for each value. */

#define THREADS 256 /* in each block */

__global__ void histogram_kernel(const float *values, int *bins, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&bins[(int)values[i]], 1); /* many threads may add to one bin */
}

extern "C" void launch_histogram(const float *d_values, int *d_bins, int count) {
    histogram_kernel<<<(count + THREADS - 1) / THREADS, THREADS>>>(d_values, d_bins, count);
}
