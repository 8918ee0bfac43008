/* Warm-up 1: one thread an element.
 *
 * An answer. The loop of C has become the launch, and the kernel is the loop's body. */

__global__ void square(const float *a, float *out) {
    int i = threadIdx.x;
    out[i] = a[i] * a[i];
}

/* The check calls this function, and extern "C" lets its C find it. A name that begins with d_
 * points into the memory of the device, which is the GPU. */
extern "C" void solve(const float *d_a, float *d_out, int n) {
    square<<<1, n>>>(d_a, d_out); /* one block of n threads */
}
