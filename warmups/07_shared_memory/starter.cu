/* Warm-up 7: shared memory.
 *
 * The memory from cudaMalloc is called global, and it is slow. Each block also has a little fast
 * memory, which all its threads share:
 *
 *     __shared__ float copy[MOST];
 *
 * When many threads need the same values, each thread fetches one of them into shared memory.
 * Then all call __syncthreads(), which waits until every thread of the block has got there.
 * After that they can all read the copy.
 *
 * Task: out[i] is how many elements of a are smaller than a[i]. This kernel is right, but its n
 * threads read global memory over n * n times. Make that n times. */

#define MOST 64 /* n is never more than this */

__global__ void count_smaller(const float *a, float *out, int n) {
    int i = threadIdx.x;
    /* Your lines: declare a shared array, and put this thread's element into it. */
    __syncthreads();

    int smaller = 0;
    for (int k = 0; k < n; k++)
        if (a[k] < a[i]) smaller++; /* Your change: read the shared array. */
    out[i] = smaller;
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    count_smaller<<<1, n>>>(d_a, d_out, n);
}
