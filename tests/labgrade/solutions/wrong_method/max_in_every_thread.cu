/* lab1_reduce 10: every thread of a warp goes through all the values. */
__global__ void largest(const float *in, float *out, size_t count) {
    float x = in[0];
    for (size_t i = 1; i < count; i++) x = fmaxf(x, in[i]);
    if (threadIdx.x == 0) *out = x;
}

extern "C" int solve(const float *d_in, void *d_out, size_t count) {
    largest<<<1, 32>>>(d_in, (float *)d_out, count);
    return cudaGetLastError();
}
