/* out of bounds: the pointer still holds the address after cudaFree, but the memory is gone. */
__global__ void fill(int *values) {
    values[threadIdx.x] = 1; // <-
}

int main() {
    int *d_values;
    cudaMalloc(&d_values, 32 * sizeof(int));
#ifdef FIXED
    fill<<<1, 32>>>(d_values);
    cudaFree(d_values);
#else
    cudaFree(d_values); // <-
    fill<<<1, 32>>>(d_values);
#endif
    cudaDeviceSynchronize();
}
