/* Exits with 0 if a kernel that this nvcc builds can run here. */
static __global__ void nothing() {}

int main() {
    nothing<<<1, 1>>>();
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
