/* barrier: thread 0 waits for a flag that thread 32 sets only after a barrier, which waits for
 * thread 0. */
__device__ int d_ready;

__global__ void handshake() {
#ifdef FIXED
    if (threadIdx.x == 32) atomicExch(&d_ready, 1);
#endif
    while (threadIdx.x == 0 && atomicAdd(&d_ready, 0) == 0) continue; // <-
    __syncthreads();
    if (threadIdx.x == 32) atomicExch(&d_ready, 1);
}

int main() {
    handshake<<<1, 64>>>();
    cudaDeviceSynchronize();
}
