/* barrier: only the threads that have work reach the barrier. */
constexpr int N = 40;
__managed__ float row[N];

__global__ void normalise() {
    __shared__ float pivot;
    unsigned col = threadIdx.x;
    if (col == 0) pivot = row[0];
#ifdef FIXED
    __syncthreads();
    if (col < N) row[col] /= pivot;
#else
    if (col < N) {
        __syncthreads(); // <-
        row[col] /= pivot;
    }
#endif
}

int main() {
    for (float &value : row) value = 4;
    normalise<<<1, 64>>>();
    cudaDeviceSynchronize();
}
