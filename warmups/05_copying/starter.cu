/* Warm-up 5: allocating and copying.
 *
 * The GPU, or device, has its own memory. A kernel cannot read the memory of the CPU, or host,
 * and the host cannot read the device's. So a program takes room on the device, copies its input
 * there, launches, copies the result back, and frees the room. All sizes are in bytes.
 *
 *     float *d_a;
 *     cudaMalloc(&d_a, bytes);
 *     cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);      or cudaMemcpyDeviceToHost
 *     cudaFree(d_a);
 *
 * Task: this time a and out are the host's arrays. Use the finished kernel to make out[i] =
 * -a[i]. */

#define THREADS 64

__global__ void negate(const float *a, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = -a[i];
}

extern "C" void solve(const float *a, float *out, int n) {
    /* Your lines: allocate two arrays on the device, and copy a into one of them. */

    negate<<<(n + THREADS - 1) / THREADS, THREADS>>>(a, out, n); /* Your change: pass those two. */

    /* Your lines: copy the result into out, and free both. */
}
