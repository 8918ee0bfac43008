/* Variant 19 of labs 3 and 4, D = 3 A^2 B - 4 A, around a product that the including file makes. */
static void multiply(const float *d_a, const float *d_b, float *d_c, int w);

__global__ void finish(const float *a, float *d, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) d[i] = 3 * d[i] - 4 * a[i];
}

extern "C" int solve(const float *d_a, const float *d_b, float *d_d, int w) {
    float *d_ab;
    cudaMalloc(&d_ab, sizeof(float) * w * w);
    multiply(d_a, d_b, d_ab, w);
    multiply(d_a, d_ab, d_d, w);
    finish<<<1, 256>>>(d_a, d_d, w * w);
    cudaFree(d_ab);
    return cudaGetLastError();
}
