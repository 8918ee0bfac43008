/* Warm-up 1: one thread an element.
 *
 * A GPU runs one function, a kernel, in many threads at once. `__global__` marks a kernel, and
 * `name<<<1, n>>>(arguments)` launches it in n threads. They all run the same lines with the
 * same arguments. Only threadIdx.x differs: it is 0 in the first thread, 1 in the next, and so
 * on. So where C has a loop over i, a kernel has no loop, and each thread does one i.
 *
 * Task: make out[i] the square of a[i]. */

__global__ void square(const float *a, float *out) {
    /* Your lines: which i is this thread's, and what goes into out[i]? */
}

/* The check calls this function, and extern "C" lets its C find it. A name that begins with d_
 * points into the memory of the device, which is the GPU. */
extern "C" void solve(const float *d_a, float *d_out, int n) {
    square<<<1, n>>>(d_a, d_out); /* one block of n threads */
}
