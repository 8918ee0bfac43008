/* barrier: a barrier in each arm of a branch is two barriers, not one. */
__managed__ int out[64];

__global__ void swap_halves() {
    __shared__ int values[64];
    unsigned i = threadIdx.x;
#ifdef FIXED
    values[i] = i < 32 ? 1 : 2;
    __syncthreads();
#else
    if (i < 32) {
        values[i] = 1;
        __syncthreads(); // <-
    } else {
        values[i] = 2;
        __syncthreads(); // <-
    }
#endif
    out[i] = values[i ^ 32];
}

int main() {
    swap_halves<<<1, 64>>>();
    cudaDeviceSynchronize();
}
