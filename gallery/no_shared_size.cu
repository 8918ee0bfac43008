/* out of bounds: extern shared memory has the size that the launch gives it, by default none. */
__managed__ int out[64];

__global__ void reverse() {
    extern __shared__ int values[];
    values[threadIdx.x] = (int)threadIdx.x; // <-
    __syncthreads();
    out[threadIdx.x] = values[63 - threadIdx.x];
}

int main() {
#ifdef FIXED
    reverse<<<1, 64, 64 * sizeof(int)>>>();
#else
    reverse<<<1, 64>>>();
#endif
    cudaDeviceSynchronize();
}
