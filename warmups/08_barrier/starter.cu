/* Warm-up 8: the barrier.
 *
 * Threads run in no fixed order. If one writes a value and another uses it, and nothing says
 * which comes first, that is a race: the result may change from run to run. __syncthreads() is a
 * barrier: no thread of a block passes it until all have arrived. Every thread must reach it, so
 * it cannot stand inside an `if` that only some of them enter.
 *
 * Task: in each of three rounds, every element gains the value that its left neighbour had
 * before that round. The left neighbour of the first element is the last. All the arithmetic is
 * there. Add the barriers, so that no thread reads a value too early, or overwrites one too
 * early. */

#define MOST 64 /* n is never more than this */

__global__ void pass_along(const float *a, float *out, int n) {
    __shared__ float ring[MOST];
    int i = threadIdx.x;
    ring[i] = a[i];
    for (int round = 0; round < 3; round++) {
        float left = ring[(i + n - 1) % n];
        ring[i] += left;
    }
    out[i] = ring[i];
}

extern "C" void solve(const float *d_a, float *d_out, int n) {
    pass_along<<<1, n>>>(d_a, d_out, n);
}
