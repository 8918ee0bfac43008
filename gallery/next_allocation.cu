/* out of bounds: one element too far. On a GPU that is the start of the next allocation. */
constexpr int N = 128;

__global__ void shift(float *to, const float *from) {
    unsigned i = threadIdx.x;
#ifdef FIXED
    to[i] = i + 1 < N ? from[i + 1] : 0;
#else
    to[i] = from[i + 1]; // <-
#endif
}

int main() {
    float *d_from, *d_to;
    cudaMalloc(&d_from, N * sizeof(float));
    cudaMalloc(&d_to, N * sizeof(float));
    cudaMemset(d_from, 0, N * sizeof(float));
    cudaMemset(d_to, 0, N * sizeof(float));
    shift<<<1, N>>>(d_to, d_from);
    cudaFree(d_from), cudaFree(d_to);
}
