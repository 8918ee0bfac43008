/* out of bounds: the index fits in an int, but the product on the way to it does not. */
__global__ void shrink(char *small, const char *large, int small_size, int large_size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
    size_t source = (size_t)i * large_size / small_size;
#else
    int source = i * large_size / small_size; // <-
#endif
    small[i] = large[source]; // <-
}

int main() {
    const int small_size = 2048, large_size = 1 << 21;
    char *d_small, *d_large;
    cudaMalloc(&d_small, small_size);
    cudaMalloc(&d_large, large_size);
    cudaMemset(d_large, 0, large_size);
    shrink<<<small_size / 128, 128>>>(d_small, d_large, small_size, large_size);
    cudaFree(d_small);
    cudaFree(d_large);
}
