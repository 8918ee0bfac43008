/* out of bounds: a loop with <= runs one past a thread's own array. */
__managed__ int out[32];

__global__ void powers(int count) {
    int power[8];
    power[0] = 1;
#ifdef FIXED
    for (int i = 1; i < count; i++) power[i] = 2 * power[i - 1];
#else
    for (int i = 1; i <= count; i++) power[i] = 2 * power[i - 1]; // <-
#endif
    out[threadIdx.x] = power[threadIdx.x % count];
}

int main() {
    powers<<<1, 32>>>(8);
    cudaDeviceSynchronize();
}
