/* race: one launch divides the pivot row while other blocks subtract it from theirs. */
#include <stdio.h>

constexpr int N = 8;

__global__ void eliminate(float *a, float pivot, bool divides, bool subtracts) {
    unsigned row = blockIdx.x, col = threadIdx.x + 1;
    if (row == 0 && divides) a[col] /= pivot;                          // <-
    if (row > 0 && subtracts) a[row * N + col] -= a[row * N] * a[col]; // <-
}

int main() {
    float *a;
    cudaMallocManaged(&a, sizeof(float) * N * N);
    for (int i = 0; i < N * N; i++) a[i] = (float)(2 + i % 5);
    float pivot = a[0];
#ifdef FIXED
    eliminate<<<1, N - 1>>>(a, pivot, true, false);
    eliminate<<<N, N - 1>>>(a, pivot, false, true);
#else
    eliminate<<<N, N - 1>>>(a, pivot, true, true);
#endif
    cudaDeviceSynchronize();
    printf("the last element is %g\n", a[N * N - 1]);
    cudaFree(a);
}
