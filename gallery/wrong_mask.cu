/* barrier: all 32 lanes call a shuffle whose mask names only 16. */
__managed__ int out[32];

__global__ void swap_pairs() {
#ifdef FIXED
    out[threadIdx.x] = __shfl_xor_sync(0xffffffff, (int)threadIdx.x, 1);
#else
    out[threadIdx.x] = __shfl_xor_sync(0x0000ffff, (int)threadIdx.x, 1); // <-
#endif
}

int main() {
    swap_pairs<<<1, 32>>>();
    cudaDeviceSynchronize();
}
