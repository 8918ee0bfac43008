/* barrier: half a warp waits in a shuffle for the other half, which waits at a barrier for it. */
__managed__ int out[32];

__global__ void broadcast() {
    int value = (int)threadIdx.x;
#ifdef FIXED
    if (threadIdx.x < 16) value = __shfl_sync(0x0000ffff, value, 3);
#else
    if (threadIdx.x < 16) value = __shfl_sync(0xffffffff, value, 3); // <-
#endif
    __syncthreads(); // <-
    out[threadIdx.x] = value;
}

int main() {
    broadcast<<<1, 32>>>();
    cudaDeviceSynchronize();
}
